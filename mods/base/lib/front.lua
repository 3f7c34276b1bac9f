-- Questions about a formation's front as a whole. Other mods get these with `require("base:lib.front")`.
local facings = require("lib.facings")
local register_numbers = require("lib.numbers")

local front = {}

local numbers = register_numbers("All stances", "facing", {
  present_weight = {
    2.5, "In squaring up to an enemy, the facing that a formation has counts this many times as much.", max = 100,
  },
  near_turns = { 2, "A formation squares up to an enemy who is about this many turns away.", max = 100 },
  near_margin = {
    2, "A formation squares up to an enemy this many tiles before those turns call for it.", whole = true,
  },
})

local QUARTER_TURN = facings.QUARTER_TURN
local HALF_TURN = facings.HALF_TURN
local EIGHTHS = facings.EIGHTHS
-- The turns from an enemy's facing that meet his front, each of his flanks, and his rear.
local APPROACHES = { HALF_TURN, QUARTER_TURN, -QUARTER_TURN, 0 }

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
  return front.angle(attacker.facing, target.facing) <= QUARTER_TURN
end

--- Whether another formation is in contact with its flank or its rear.
---@param formation acies.Formation
---@return boolean
function front.is_outflanked(formation)
  for _, contact in ipairs(formation:contacts({ "flank", "rear" })) do
    local attacker = contact.enemy.formation
    if attacker and front.outflanks(attacker, formation) then return true end
  end
  return false
end

--- Measures the room to get round or through an enemy. `overhang` is how far the formation reaches past an end of his
--- front, at the end where that is more. `gaps` is the number of empty files in his front.
---@param formation acies.Formation
---@param enemy acies.Formation
---@return integer overhang, integer gaps
function front.openings(formation, enemy)
  local left, right = formation:frontage()
  local enemy_left, enemy_right, enemy_files = enemy:frontage(formation.facing)
  local overhang = math.max(enemy_left - left, right - enemy_right, 0)
  local gaps = enemy_right - enemy_left + 1 - enemy_files
  return overhang, gaps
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
  for _, contact in ipairs(formation:contacts({ "front" })) do
    local body = contact.enemy.formation
    local is_flanking = body and front.angle(body.facing, contact.unit.front) <= QUARTER_TURN
    if not is_flanking then return true end
  end
  return false
end

--- The facing that meets the front, a flank or the rear of an enemy formation squarely.
---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Formation
---@return acies.Facing
function front.square_to(battle, formation, enemy)
  local from = formation:centre()
  local to = enemy:centre()
  local best = formation.facing
  local best_score = -math.huge
  for _, turn in ipairs(APPROACHES) do
    local facing = battle:turned(enemy.facing, turn)
    local step = facings.STEP[facing]
    local score = (to.x - from.x) * step.x + (to.y - from.y) * step.y
    if facing == formation.facing then score = score * numbers.present_weight end
    if score > best_score then
      best = facing
      best_score = score
    end
  end
  return best
end

--- Whether a formation could be upon an enemy at this distance soon enough to square up to him now.
---@param formation acies.Formation
---@param distance integer
---@return boolean
local function is_near(formation, distance)
  return distance <= numbers.near_turns * formation:steps() + numbers.near_margin
end

--- Whether a formation faces an enemy formation head on.
---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Formation
---@return boolean
local function is_head_on(battle, formation, enemy)
  if front.angle(enemy.facing, formation.facing) ~= HALF_TURN then return false end
  local bearing = battle:direction(formation:centre(), enemy:centre()) or formation.facing
  return front.angle(bearing, formation.facing) <= QUARTER_TURN
end

--- A crowd has no front to square up to, and wheeling after one man only opens the ranks. So a formation keeps its
--- facing if the man is near and roughly ahead.
---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Unit
---@param distance integer
---@return acies.Facing?
local function toward_loose_unit(battle, formation, enemy, distance)
  if not is_near(formation, distance) then return nil end
  local bearing = battle:direction(formation, enemy)
  if bearing and front.angle(bearing, formation.facing) <= 1 then return formation.facing end
  return nil
end

--- How a formation should face the nearest enemy. Nil leaves that to its route.
---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Unit
---@param distance integer
---@return acies.Facing?
function front.toward(battle, formation, enemy, distance)
  local body = enemy.formation
  local is_straggler = distance > 1 and not enemy.in_place
  if not body or is_straggler then return toward_loose_unit(battle, formation, enemy, distance) end

  if distance <= 1 then
    if is_head_on(battle, formation, body) or front.is_held(battle, formation) then return nil end
  elseif not is_near(formation, distance) then
    return nil
  end
  return front.square_to(battle, formation, body)
end

return front
