-- A formation's front as a body. Other mods get these with `require("base:lib.front")`.
local front = {}

local EIGHTHS = { N = 0, NE = 1, E = 2, SE = 3, S = 4, SW = 5, W = 6, NW = 7 }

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
  return front.angle(attacker.facing, target.facing) <= 2
end

--- Whether another formation is at grips with its flank or its rear.
---@param formation acies.Formation
---@return boolean
function front.is_outflanked(formation)
  for _, contact in ipairs(formation:contacts()) do
    local attacker = contact.arc ~= "front" and contact.enemy.formation
    if attacker and front.outflanks(attacker, formation) then return true end
  end
  return false
end

--- The tiles by which a formation reaches past an end of the enemy's, on the side where that is more, and the empty
--- files in the enemy's front.
---@param formation acies.Formation
---@param enemy acies.Formation
---@return integer overhang, integer gaps
function front.openings(formation, enemy)
  local left, right = formation:frontage()
  local enemy_left, enemy_right, enemy_files = enemy:frontage(formation.facing)
  return math.max(enemy_left - left, right - enemy_right, 0), enemy_right - enemy_left + 1 - enemy_files
end

--- Whether any of its men stands next to an enemy who does not flee.
---@param formation acies.Formation
---@return boolean
function front.is_fighting(formation)
  local enemy = formation:nearest_enemy(false, nil, 1)
  return enemy ~= nil and not enemy.flees
end

--- Whether an enemy stands before men who face him, so that the formation cannot turn, or has no need to.
---@param _ acies.Battle
---@param formation acies.Formation
---@return boolean
function front.is_held(_, formation)
  for _, contact in ipairs(formation:contacts()) do
    local body = contact.enemy.formation
    if contact.arc == "front" and not (body and front.angle(body.facing, contact.unit.front) <= 2) then return true end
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
    local bearing = battle:direction(formation:centre(), body:centre()) or formation.facing
    local is_square = front.angle(body.facing, formation.facing) == 4 and front.angle(bearing, formation.facing) <= 2
    if is_square or front.is_held(battle, formation) then return nil end
  elseif distance > 2 * formation:steps() + 2 then
    return nil
  end
  return front.square_to(battle, formation, body)
end

return front
