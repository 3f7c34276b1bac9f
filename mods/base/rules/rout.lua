-- A body that breaks scatters and runs, which shakes the friends who see it. Left alone, it rallies once.
local cohesion = require("lib.cohesion")
local stored = require("lib.stored")
local rout = {}

-- The shock to a body of the same size this near, and to each loose friend this near to one who runs.
local PANIC, PANIC_RANGE = 0.2, 12
local LOOSE_PANIC, LOOSE_RANGE = 0.14, 5
-- It rallies after so many turns with no enemy this near to most of its men, and is then this worn.
local CALM_TURNS, SAFE_DISTANCE, RALLIED_SHOCK = 3, 6, 0.6

---@class acies.Rout
---@field units acies.Unit[]
---@field type? string
---@field name? string
---@field stance? string
---@field calm integer

---@param battle acies.Battle
---@param body acies.Actor
---@param runners_near table<acies.Unit, integer> Counted up for each loose friend.
local function break_up(battle, body, runners_near)
  local units, side = body.members or { body }, body.side
  local routs = stored(battle, "routs")
  routs[body] = {
    units = { unpack(units) }, calm = 0, type = body.members and body.type, name = body.name, stance = body.stance,
  }
  if body.kind == "formation" then
    battle:log(tostring(body) .. " breaks", units[1])
    local centre = body:centre()
    body:disband()
    for _, friend in ipairs(battle:formations()) do
      if battle:allied(friend.side, side) and battle:distance(friend:centre(), centre) <= PANIC_RANGE then
        cohesion.shake(battle, friend, PANIC * math.min(#units / friend.size, 1))
      end
    end
  else
    for _, friend in ipairs(battle:units_near(body, LOOSE_RANGE, side)) do
      runners_near[friend] = (runners_near[friend] or 0) + 1
    end
  end
  for _, unit in ipairs(units) do cohesion.show(battle, unit, 3) end
end

---@param battle acies.Battle
---@param record acies.Rout
---@param units acies.Unit[]
local function rally(battle, record, units)
  local rallied = stored(battle, "rallied")
  for _, unit in ipairs(units) do
    battle:remove_status(unit, "broken")
    unit:order(nil)
    cohesion.set_shock(battle, unit, RALLIED_SHOCK)
    cohesion.show(battle, unit, cohesion.step(RALLIED_SHOCK))
    rallied[unit] = true
  end
  if not record.type then return end
  local enemy = units[1]:nearest_enemy()
  local facing = enemy and battle:direction(units[1], enemy)
  local formation = battle:form(record.type, units, { name = record.name, facing = facing })
  if not formation then return end
  battle:set_stance(formation, record.stance)
  battle:log(tostring(formation) .. " rallies", formation)
end

--- Sends a unit away from the enemy. Returns whether it is safe, or nil if it has left the field.
---@param battle acies.Battle
---@param unit acies.Unit
---@return boolean?
local function run(battle, unit)
  local enemy, distance = unit:nearest_enemy(false, "broken")
  local safe = not enemy or distance > SAFE_DISTANCE
  local away = enemy and battle:direction(enemy, unit) or unit.facing
  if not safe and not battle:terrain(battle:step(unit, away)) then
    battle:remove(unit)
    return nil
  end
  for _, turn in ipairs({ 0, 1, -1, 2, -2 }) do
    local goal = battle:step(unit, battle:turned(away, turn), safe and 2 or 12)
    goal.x, goal.y = math.max(0, math.min(goal.x, battle.width - 1)), math.max(0, math.min(goal.y, battle.height - 1))
    if unit:order({ move = goal }) then return safe end
  end
  unit:order({ move = unit })
  return safe
end

--- Breaks these bodies, and has all who are broken run on or rally.
---@param battle acies.Battle
---@param breaking acies.Actor[]
function rout.carry_on(battle, breaking)
  local runners_near = {}
  for _, body in ipairs(breaking) do break_up(battle, body, runners_near) end
  for friend, count in pairs(runners_near) do cohesion.shake(battle, friend, count * LOOSE_PANIC) end
  local routs, rallied = battle.storage.routs, battle.storage.rallied or {}
  for body, record in pairs(routs or {}) do
    local units, safe = {}, 0
    for _, unit in ipairs(record.units) do
      if unit.alive and run(battle, unit) then safe = safe + 1 end
      if unit.alive then units[#units + 1] = unit end
    end
    record.calm = 2 * safe > #units and record.calm + 1 or 0
    if #units == 0 then
      routs[body] = nil
    elseif record.calm >= CALM_TURNS and not rallied[units[1]] then
      rally(battle, record, units)
      routs[body] = nil
    end
  end
end

return rout
