-- Wherever two files meet head on, the heavier may drive the other back a tile. It goes place by place along the
-- front, so a line bends where it is thin, and a shape that is deep at its point goes through. Nobody
-- pushes with an enemy on his flank.
local front = require("lib.front")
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
---@param depth integer
---@param most_ranks number
---@return number
local function weight_of(unit, depth, most_ranks)
  local ranks = 1 + (math.min(depth, most_ranks) - 1) * (1 - unit:meter("disorder"))
  local weight = ranks * unit:stat("hitpoints") * (1 - WHEN_SHAKEN * math.min(unit:meter("shock"), 1))
  return unit.run_up >= charge.RUN_UP and weight * AT_A_RUN or weight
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
  -- With no dice, the golden ratio spreads the pushes evenly over the turns and the files.
  return (battle.dice and battle:random(100) / 100 or (battle.turn + unit.id) * 0.618 % 1) <= chance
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
      local theirs = is_head_on and weights[enemy]
        or weight_of(enemy, #enemy:file(battle:turned(unit.front, 4)), most_ranks)
      local edge = weights[unit] / theirs - margin
      if edge > 0 and battle:direction(unit, enemy) == unit.front and is_lucky(battle, unit, edge * chance) then
        winners[#winners + 1] = contact
      end
    end
  end
  return winners
end

--- The files that have open ground ahead go forward with those that pushed, but not past them.
---@param battle acies.Battle
---@param formation acies.Formation
---@param pushers acies.Unit[]
local function keep_up(battle, formation, pushers)
  local way = formation.facing
  local step = battle:step({ 0, 0 }, way)
  ---@param unit acies.Unit
  ---@return integer advance, integer line
  local function place_of(unit)
    local x = unit.x
    local y = unit.y
    return x * step.x + y * step.y, x * step.y - y * step.x
  end
  local foremost = -math.huge
  local gone = {}
  for _, unit in ipairs(pushers) do
    local advance, line = place_of(unit)
    foremost = math.max(foremost, advance)
    gone[line] = true
  end
  for _, unit in ipairs(formation.members) do
    local advance, line = place_of(unit)
    if not gone[line] and advance < foremost and unit.front == way and not battle:unit_at(battle:step(unit, way)) then
      gone[line] = true
      battle:push_file(unit, way)
    end
  end
end

---@param battle acies.Battle
local function push(battle)
  local can_push = {}
  local pushers = {}
  local pushed = {}
  for _, contact in ipairs(winners_of(battle)) do
    local unit = contact.unit
    local enemy = contact.enemy
    local formation = unit.formation
    if formation and can_push[formation] == nil then
      can_push[formation] = formation.advancing and formation.can_attack and not front.is_outflanked(formation)
    end
    local way = unit.front
    local is_still_there = not pushed[unit] and battle:unit_at(battle:step(unit, way)) == enemy
    if can_push[formation] and is_still_there and unit.weapon == "melee"
      and not charge.is_stopped_by(battle, enemy, unit) then
      battle:add_meter(enemy:file(battle:turned(way, 4)), "driven_back", acies.setting("push_stress") --[[@as number]])
      if is_in_touch(battle, unit) and battle:push_file(enemy, way) and battle:push_file(unit, way) then
        pushed[enemy] = way
        if formation and way == formation.facing then
          pushers[formation] = pushers[formation] or {}
          table.insert(pushers[formation], unit)
        end
      end
    end
  end
  for formation, units in pairs(pushers) do keep_up(battle, formation, units) end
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
    for unit, way in pairs(battle.storage.pushed or {}) do
      if unit.alive and not unit.flees then arrows[#arrows + 1] = { arrow = { battle:step(unit, way, -1), unit } } end
    end
    return arrows
  end,
})
