-- A body whose cohesion is gone scatters and runs. Left alone it rallies, and the second time it leaves the field.
local cohesion = require("lib.cohesion")
local stored = require("lib.stored")

local rout = {}

require("lib.numbers")({
  rally_turns = { 4, "The turns for which most of a broken body must be safe before it rallies." },
  rally_distance = { 6, "A man who runs is safe with no enemy this near." },
  triumph = { 0.25, "The shock that a body sheds when an enemy as large as itself breaks before it." },
  rout_turns = { 15, "The turns after which men who have found no safety scatter, and leave the field." },
  rallied_shock = { 0.6, "The shock with which men rally." },
})

-- How far a man runs who is in danger, with what he tries if that is barred, and how far one walks who is safe.
local FLIGHT = { 10, 5, 2 }
local WALK = { 2 }
local ESCAPE_TURNS = { 0, 1, -1, 2, -2 }
-- Men who have run farther apart than about this rally one by one.
local GATHERING = 8
-- How far beyond the safe distance a man still knows which way the enemy is.
local LOOKS_BACK = 8

---@class acies.Rout
---@field units acies.Unit[]
---@field type? string
---@field name? string
---@field stance? string
---@field calm integer The turns for which it has been safe.
---@field turn? integer When it broke.

--- Breaks a body, whatever its cohesion. Its men begin to run at the end of the turn.
---@param battle acies.Battle
---@param body acies.Actor
function rout.break_up(battle, body)
  local units = body.members or { body }
  local runners = {}
  for _, unit in ipairs(units) do
    if not unit:has_trait("fearless") then runners[#runners + 1] = unit end
  end
  stored(battle, "routs")[body] = {
    units = runners, calm = 0, turn = battle.turn,
    type = body.members and body.type, name = body.name, stance = body.own_stance,
  }
  if body.kind == "formation" then
    battle:log(tostring(body) .. " breaks", units[1])
    body:disband()
  end
  battle:set_meter(units, "step", 0)
  for _, unit in ipairs(runners) do
    battle:remove_status(unit, "shaken")
    battle:remove_status(unit, "wavering")
    battle:add_status(unit, "broken")
  end
end

--- Those who were fighting a body take heart when it breaks, by its share of their own number.
---@param battle acies.Battle
---@param body acies.Actor
local function hearten_its_enemies(battle, body)
  local victors = {}
  for _, contact in ipairs(body:contacts()) do victors[contact.enemy.formation or contact.enemy] = true end
  local men = 0
  for victor in pairs(victors) do men = men + (victor.size or 1) end
  for victor in pairs(victors) do
    cohesion.hearten(battle, victor, acies.setting("triumph") * math.min((body.size or 1) / men, 1))
  end
end

---@param body acies.Actor
---@return boolean
local function is_spent(body)
  return cohesion.step(body:meter("shock")) == 3 and not cohesion.is_fearless(body)
end

--- The most shaken breaks first, which may be enough to steady its enemy. Equals draw lots.
---@param battle acies.Battle
local function break_the_spent(battle)
  local spent = {}
  local rank = {}
  for _, body in ipairs(cohesion.bodies(battle)) do
    if is_spent(body) then
      spent[#spent + 1] = body
      rank[body] = body:meter("shock") + battle:random(1000) / 1e6
    end
  end
  table.sort(spent, function(one, other) return rank[one] > rank[other] end)
  for _, body in ipairs(spent) do
    if is_spent(body) then
      hearten_its_enemies(battle, body)
      rout.break_up(battle, body)
    end
  end
end

--- The most of some units who are near enough to one of their number to form up again.
---@param battle acies.Battle
---@param units acies.Unit[]
---@return acies.Unit[]
local function largest_group(battle, units)
  local largest = {}
  for i = 1, #units, math.ceil(#units / 5) do
    local group = {}
    for _, unit in ipairs(units) do
      if battle:distance(unit, units[i]) <= GATHERING + math.sqrt(#units) then group[#group + 1] = unit end
    end
    if #group > #largest then largest = group end
  end
  return largest
end

---@param battle acies.Battle
---@param record acies.Rout
---@param units acies.Unit[]
local function rally(battle, record, units)
  local rallied = stored(battle, "rallied")
  battle:set_meter(units, "shock", acies.setting("rallied_shock") --[[@as number]])
  for _, stress in ipairs(cohesion.STRESSES) do battle:set_meter(units, stress.meter, 0) end
  for _, unit in ipairs(units) do
    battle:remove_status(unit, "broken")
    unit:order(nil)
    rallied[unit] = true
  end
  if not record.type then return end
  local gathered = largest_group(battle, units)
  local enemy = gathered[1]:nearest_enemy()
  local facing = enemy and battle:direction(gathered[1], enemy)
  local formation = battle:form(record.type, gathered, { name = record.name, facing = facing })
  for _, unit in ipairs(units) do
    if record.stance and not unit.formation then battle:set_stance(unit, record.stance) end
  end
  if not formation then return end
  battle:set_stance(formation, record.stance)
  battle:log(tostring(formation) .. " rallies", formation)
end

--- Sends a unit to the place that is most nearly straight away from the enemy, of those that he has a way to.
---@param battle acies.Battle
---@param unit acies.Unit
---@param away acies.Facing
---@param distances integer[]
local function send_away(battle, unit, away, distances)
  for _, distance in ipairs(distances) do
    for _, turn in ipairs(ESCAPE_TURNS) do
      local goal = battle:step(unit, battle:turned(away, turn), distance)
      goal.x = math.max(0, math.min(goal.x, battle.width - 1))
      goal.y = math.max(0, math.min(goal.y, battle.height - 1))
      if unit:order({ move = goal }) then return end
    end
  end
  unit:order({ move = unit })
end

--- Sends a unit away from the enemy, or off the edge of the map. Returns whether it is safe.
---@param battle acies.Battle
---@param unit acies.Unit
---@param safe_distance number
---@return boolean
local function run(battle, unit, safe_distance)
  local enemy, distance = unit:nearest_enemy(false, nil, math.ceil(safe_distance) + LOOKS_BACK)
  local away = enemy and battle:direction(enemy, unit) or unit.facing
  if not enemy or enemy.flees or distance > safe_distance then
    send_away(battle, unit, away, WALK)
    return true
  end
  local next_step = battle:step(unit, away)
  if next_step.x < 0 or next_step.y < 0 or next_step.x >= battle.width or next_step.y >= battle.height then
    battle:remove(unit)
  else
    send_away(battle, unit, away, FLIGHT)
  end
  return false
end

--- Returns whether the rout is over.
---@param battle acies.Battle
---@param record acies.Rout
---@return boolean
local function run_on(battle, record)
  local safe_distance = acies.setting("rally_distance") --[[@as number]]
  local units = {}
  local safe = 0
  for _, unit in ipairs(record.units) do
    if unit.alive and run(battle, unit, safe_distance) then safe = safe + 1 end
    if unit.alive then units[#units + 1] = unit end
  end
  record.calm = 2 * safe > #units and record.calm + 1 or 0
  if #units == 0 then return true end
  record.turn = record.turn or battle.turn
  local is_hopeless = record.calm == 0 and battle.turn >= record.turn + acies.setting("rout_turns")
  if record.calm < acies.setting("rally_turns") and not is_hopeless then return false end
  local rallied = stored(battle, "rallied")
  local willing = {}
  for _, unit in ipairs(units) do
    if is_hopeless or rallied[unit] then battle:remove(unit) else willing[#willing + 1] = unit end
  end
  if #willing > 0 then rally(battle, record, willing) end
  return true
end

acies.register_rule("rout", {
  description = "A body with no cohesion left disbands and runs. It may rally once.",
  on = {
    turn_ended = function(battle)
      break_the_spent(battle)
      local routs = battle.storage.routs
      for body, record in pairs(routs or {}) do
        if run_on(battle, record) then routs[body] = nil end
      end
    end,
    unit_joined = function(_, event)
      if event.unit.formation == event.formation and event.unit:has_status("broken") then
        event.formation:leave(event.unit)
      end
    end,
  },
})

return rout
