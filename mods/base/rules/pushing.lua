-- Wherever two files meet head on, the heavier may drive the other back a tile. It goes place by place along the
-- front, so a line bends where it is thin, and a shape that is deep at its point goes through. Nobody
-- pushes with an enemy on his flank.
local front = require("lib.front")
local presses = require("lib.pressing")
local charge = require("rules.charge")

require("lib.numbers")({
  push_margin = { 1.5, "How many times heavier than another a file must be to push it at all." },
  push_chance = { 1, "The chance of a push in a turn, for each further time that a file is heavier." },
  push_stress = { 0.2, "The stress on each man of a file that is pushed back." },
})

-- For a file that has just run up, and one whose cohesion is all but gone.
local AT_A_RUN = 1.5
local WHEN_SHAKEN = 0.5

---@param unit acies.Unit
---@param depth number The ranks that count of his file.
---@return number
local function weight_of(unit, depth)
  local ranks = 1 + (depth - 1) * (1 - unit:meter("disorder"))
  local weight = ranks * unit:stat("hitpoints") * (1 - WHEN_SHAKEN * math.min(unit:meter("shock"), 1))
  return unit.run_up >= charge.RUN_UP and weight * AT_A_RUN or weight
end

--- The chance that a man's file drives back the enemy straight ahead of him this turn.
---@param battle acies.Battle
---@param contact acies.Grips
---@param numbers table<string, any>
---@return number
local function chance_to_push(battle, contact, numbers)
  local unit = contact.unit
  local enemy = contact.enemy
  local way = unit.front
  if battle:direction(unit, enemy) ~= way or battle:distance(unit, enemy) ~= 1 then return 0 end
  local ours = weight_of(unit, math.min(contact.depth, numbers.ranks))
  local theirs = weight_of(enemy, math.min(#enemy:file(battle:turned(way, 4)), numbers.ranks))
  local chance = (ours / theirs - numbers.margin) * numbers.chance
  if chance <= 0 or not presses(unit) or charge.is_stopped_by(battle, enemy, unit) then return 0 end
  return chance
end

---@param battle acies.Battle
---@param unit acies.Unit
---@param chance number
---@return boolean
local function is_lucky(battle, unit, chance)
  if chance == 0 then return false end
  -- With no dice, the golden ratio spreads the pushes evenly over the turns and the files.
  return (battle.dice and battle:random(100) / 100 or (battle.turn + unit.id) * 0.618 % 1) <= chance
end

--- The files that have open ground ahead go forward with those that pushed, but not past them.
---@param battle acies.Battle
---@param formation acies.Formation
---@param pushers acies.Unit[]
local function keep_up(battle, formation, pushers)
  local way = formation.facing
  local step = battle:step({ 0, 0 }, way)
  local function advance_of(unit) return unit.x * step.x + unit.y * step.y end
  local function line_of(unit) return unit.x * step.y - unit.y * step.x end
  local foremost = -math.huge
  local gone = {}
  for _, unit in ipairs(pushers) do
    foremost = math.max(foremost, advance_of(unit))
    gone[line_of(unit)] = true
  end
  for _, unit in ipairs(formation.members) do
    local is_free = not gone[line_of(unit)] and not battle:unit_at(battle:step(unit, way))
    if is_free and advance_of(unit) < foremost and unit.front == way then
      gone[line_of(unit)] = true
      battle:push_file(unit, way)
    end
  end
end

acies.register_rule("pushing", {
  description = "A file that is heavier than the one that it meets drives it back, which is a stress.",
  on = {
    turn_ended = function(battle)
      local numbers = {
        ranks = acies.setting("ranks_that_count"),
        margin = acies.setting("push_margin"),
        chance = acies.setting("push_chance"),
      }
      local pushers = {}
      local pushed = {}
      for _, contact in ipairs(battle:contacts()) do
        local unit = contact.unit
        local formation = contact.arc == "front" and not pushed[unit] and unit.formation
        local wins = formation and is_lucky(battle, unit, chance_to_push(battle, contact, numbers))
        if formation and wins and not front.is_outflanked(formation) then
          local way = unit.front
          local theirs = contact.enemy:file(battle:turned(way, 4))
          battle:add_meter(theirs, "driven_back", acies.setting("push_stress") --[[@as number]])
          if battle:push_file(contact.enemy, way) and battle:push_file(unit, way) then
            pushed[contact.enemy] = way
            if way == formation.facing then
              pushers[formation] = pushers[formation] or {}
              table.insert(pushers[formation], unit)
            end
          end
        end
      end
      for formation, units in pairs(pushers) do keep_up(battle, formation, units) end
      battle.storage.pushed = next(pushed) and pushed or nil
    end,
  },
})

acies.register_overlay("pushing", {
  description = "An arrow through each man who was pushed back at the end of the last turn.",
  colour = "#ffe9a8",
  draw = function(battle)
    local arrows = {}
    for unit, way in pairs(battle.storage.pushed or {}) do
      if unit.alive and not unit.flees then arrows[#arrows + 1] = { arrow = { battle:step(unit, way, -1), unit } } end
    end
    return arrows
  end,
})
