-- Wherever two files meet head on, the heavier may drive the other back a tile. It goes place by place along the
-- front, so a line bends where it is thin, and a shape that is deep at its point goes through. Nobody
-- pushes with an enemy on his flank.
local charge = require("rules.charge")
local facings = require("lib.facings")
local front = require("lib.front")
local register_numbers = require("lib.numbers")

register_numbers("Pushing", nil, {
  push_margin = { 1.5, "How many times heavier than another a file must be to push it at all." },
  push_chance = { 1, "The chance of a push in a turn, for each further time that a file is heavier." },
  push_stress = { 0.2, "The stress on each man of a file that is pushed back." },
})

-- A file that has just run up counts as this many times heavier.
local CHARGE_WEIGHT = 1.5
-- The share of its weight that a file has lost when its cohesion is all gone.
local WEIGHT_LOST_TO_SHOCK = 0.5
local GOLDEN_RATIO = 0.618

--- How hard the file behind a man pushes.
---@param unit acies.Unit
---@param depth integer
---@param most_ranks number
---@return number
local function weight_of(unit, depth, most_ranks)
  local rear_ranks = math.min(depth, most_ranks) - 1
  local ranks = 1 + rear_ranks * (1 - unit:meter("disorder"))
  local steadiness = 1 - WEIGHT_LOST_TO_SHOCK * math.min(unit:meter("shock"), 1)
  local weight = ranks * unit:stat("hitpoints") * steadiness
  if unit.run_up >= charge.RUN_UP then return weight * CHARGE_WEIGHT end
  return weight
end

--- A file goes no farther once half of it has left the men at its shoulders behind.
---@param battle acies.Battle
---@param unit acies.Unit
---@return boolean
local function is_in_touch(battle, unit)
  local file = unit:file()
  local in_touch = 0
  for _, man in ipairs(file) do
    for _, other in ipairs(battle:units_near(man, 1, unit.side)) do
      if battle:arc(man, other) == "flank" then
        in_touch = in_touch + 1
        break
      end
    end
  end
  return 2 * in_touch >= #file
end

---@param battle acies.Battle
---@param unit acies.Unit
---@param chance number
---@return boolean
local function is_lucky(battle, unit, chance)
  if battle.dice then return battle:random(100) / 100 <= chance end

  -- With no dice, the golden ratio spreads the pushes evenly over the turns and the files.
  return ((battle.turn + unit.id) * GOLDEN_RATIO) % 1 <= chance
end

--- The contacts in which a man's file gets the better of the file straight ahead of him this turn.
---@param battle acies.Battle
---@return acies.Grips[]
local function winners_of(battle)
  local most_ranks = acies.setting("ranks_that_count") --[[@as number]]
  local margin = acies.setting("push_margin")
  local chance = acies.setting("push_chance")

  local contacts = battle:contacts()
  local contact_of = {}
  local weights = {}
  for _, contact in ipairs(contacts) do
    contact_of[contact.unit] = contact
    weights[contact.unit] = weight_of(contact.unit, contact.depth, most_ranks)
  end

  local winners = {}
  for _, contact in ipairs(contacts) do
    local unit = contact.unit
    local enemy = contact.enemy
    if contact.arc == "front" then
      local is_head_on = contact_of[enemy].enemy == unit and contact_of[enemy].arc == "front"
      local enemy_weight = weights[enemy]
      if not is_head_on then
        local enemy_file = enemy:file(facings.turned(unit.front, facings.HALF_TURN))
        enemy_weight = weight_of(enemy, #enemy_file, most_ranks)
      end

      local edge = weights[unit] / enemy_weight - margin
      if edge > 0 and battle:direction(unit, enemy) == unit.front and is_lucky(battle, unit, edge * chance) then
        winners[#winners + 1] = contact
      end
    end
  end
  return winners
end

--- How far a unit is along a direction, and a number for the file that it stands in.
---@param unit acies.Unit
---@param step acies.Tile One step in that direction.
---@return integer advance, integer file
local function position_along(unit, step)
  local x = unit.x
  local y = unit.y
  return x * step.x + y * step.y, x * step.y - y * step.x
end

--- The files that have open ground ahead go forward with those that pushed, but not past them.
---@param battle acies.Battle
---@param formation acies.Formation
---@param pushers acies.Unit[]
local function advance_free_files(battle, formation, pushers)
  local facing = formation.facing
  local step = facings.STEP[facing]
  local foremost = -math.huge
  local has_advanced = {}
  for _, unit in ipairs(pushers) do
    local advance, file = position_along(unit, step)
    foremost = math.max(foremost, advance)
    has_advanced[file] = true
  end

  for _, unit in ipairs(formation.members) do
    local advance, file = position_along(unit, step)
    local is_left_behind = not has_advanced[file] and advance < foremost
    if is_left_behind and unit.front == facing and not battle:unit_at(battle:step(unit, facing)) then
      has_advanced[file] = true
      battle:push_file(unit, facing)
    end
  end
end

--- Whether a formation pushes this turn. The first answer is kept, since each push changes who is in contact.
---@param formation acies.Formation
---@param answers table<acies.Formation, boolean>
---@return boolean
local function is_pushing(formation, answers)
  if answers[formation] == nil then
    answers[formation] = formation.advancing and formation.can_attack and not front.is_outflanked(formation)
  end
  return answers[formation]
end

--- Lays stress on the enemy's file, and drives it back a tile if there is room. Returns whether both files moved.
---@param battle acies.Battle
---@param unit acies.Unit
---@param enemy acies.Unit
---@param facing acies.Facing
---@return boolean
local function drive_back(battle, unit, enemy, facing)
  -- An earlier push of this turn may have parted them.
  if battle:unit_at(battle:step(unit, facing)) ~= enemy then return false end
  if unit.weapon ~= "melee" or charge.is_stopped_by(battle, enemy, unit) then return false end

  local enemy_file = enemy:file(facings.turned(facing, facings.HALF_TURN))
  battle:add_meter(enemy_file, "driven_back", acies.setting("push_stress") --[[@as number]])

  if not is_in_touch(battle, unit) then return false end
  if not battle:push_file(enemy, facing) then return false end
  return battle:push_file(unit, facing) == true
end

---@param battle acies.Battle
local function push(battle)
  local answers = {}
  local pushers = {}
  local pushed = {}
  for _, contact in ipairs(winners_of(battle)) do
    local unit = contact.unit
    local formation = unit.formation
    if formation and is_pushing(formation, answers) and not pushed[unit] then
      local facing = unit.front
      if drive_back(battle, unit, contact.enemy, facing) then
        pushed[contact.enemy] = facing
        if facing == formation.facing then
          pushers[formation] = pushers[formation] or {}
          table.insert(pushers[formation], unit)
        end
      end
    end
  end

  for formation, units in pairs(pushers) do
    advance_free_files(battle, formation, units)
  end
  battle.storage.pushed = next(pushed) and pushed or nil
end

acies.register_rule("pushing", {
  description = "A file that is heavier than the one that it meets drives it back, which is a stress.",
  on = { turn_ended = push },
})

acies.register_overlay("pushing", {
  description = "An arrow through each man who was pushed back at the end of the last turn.",
  colour = "#ff4fd8",
  draw = function(battle)
    local arrows = {}
    for unit, facing in pairs(battle.storage.pushed or {}) do
      if unit.alive and not unit.flees then
        arrows[#arrows + 1] = { arrow = { battle:step(unit, facing, -1), unit } }
      end
    end
    return arrows
  end,
})
