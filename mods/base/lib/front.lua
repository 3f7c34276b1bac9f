-- A formation's front as a body. Other mods get these with `require("base:lib.front")`.
local front = {}

local EIGHTHS = { N = 0, NE = 1, E = 2, SE = 3, S = 4, SW = 5, W = 6, NW = 7 }

-- For a formation's `support`: its men cover each other in front, and hardly at all elsewhere.
front.SUPPORT = { front = 0.19, flank = 0.17, rear = 0.15 }

--- The angle between two facings in eighths of a circle, from 0 to 4.
---@param one acies.Facing
---@param other acies.Facing
---@return integer
function front.angle(one, other)
  local clockwise = (EIGHTHS[one] - EIGHTHS[other]) % 8
  return math.min(clockwise, 8 - clockwise)
end

--- Whether one formation comes at another from a flank or the rear, and does not merely lap round its front.
---@param attacker acies.Formation
---@param target acies.Formation
---@return boolean
function front.outflanks(attacker, target)
  return front.angle(attacker.facing, target.facing) <= 2 and not target:has_trait("all_round")
end

--- Whether an enemy is at grips with a formation's front, so that it cannot turn.
---@param battle acies.Battle
---@param formation acies.Formation
---@return boolean
function front.is_held(battle, formation)
  local facing = formation.facing
  for _, unit in ipairs(formation:engaged()) do
    for _, enemy in ipairs(unit:engagers()) do
      local body = enemy.formation
      if front.angle(battle:direction(unit, enemy) or facing, facing) <= 1
        and not (body and front.angle(body.facing, facing) <= 2) then
        return true
      end
    end
  end
  return false
end

--- The facing that meets the front, a flank or the rear of an enemy formation squarely.
---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Formation
---@return acies.Facing
function front.square_to(battle, formation, enemy)
  local from, to, best, most = formation:centre(), enemy:centre(), formation.facing, -math.huge
  for _, turn in ipairs({ 4, 2, -2, 0 }) do
    local facing = battle:turned(enemy.facing, turn)
    local way = battle:step({ 0, 0 }, facing)
    -- Wheeling costs time and order, so the present facing counts for more.
    local score = ((to.x - from.x) * way.x + (to.y - from.y) * way.y) * (facing == formation.facing and 2.5 or 1)
    if score > most then best, most = facing, score end
  end
  return best
end

--- How a formation should face the nearest enemy. Nil leaves that to its route.
---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Unit
---@param distance integer
---@return acies.Facing?
function front.toward(battle, formation, enemy, distance)
  local body = enemy.formation
  if not body or not enemy.in_place and distance > 1 then
    -- A crowd has no front to square up to, and wheeling after one man only opens the ranks.
    local bearing = battle:direction(formation, enemy)
    local near = distance <= 2 * formation:steps() + 2
    return near and bearing and front.angle(bearing, formation.facing) <= 1 and formation.facing or nil
  end
  if distance <= 1 then
    local stays = formation:has_trait("all_round") or formation.commander:has_status("driving")
    local bearing = battle:direction(formation:centre(), body:centre()) or formation.facing
    local is_square = front.angle(body.facing, formation.facing) == 4 and front.angle(bearing, formation.facing) <= 2
    if stays or is_square or front.is_held(battle, formation) then return nil end
  elseif distance > 2 * formation:steps() + 2 then
    return nil
  end
  return front.square_to(battle, formation, body)
end

return front
