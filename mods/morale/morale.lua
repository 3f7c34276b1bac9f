-- In base a formation breaks as one body. Here each man also has his own courage, so ranks fray man by man, and
-- least near a leader. A unit routs when its shock equals its courage, and rallies when it has none.
local WOUND, REAR_BLOW, FALLEN_FRIEND, RECOVERY = 8, 1, 2, 2
local NEARBY, WHEN_LED = 2, 0.5

acies.register_stat("courage", { description = "The shock that it takes to rout it.", default = 10 })
acies.override("unit", "base:hero", { courage = 25 })

acies.register_status("routed", { description = "Flees, and will not fight.", penalty = { attack_rate = 1 } })

acies.register_gauge("courage", {
  colour = "#c792ea",
  value = function(battle, actor)
    local shock = battle.storage.shock and battle.storage.shock[actor]
    return shock and 1 - shock / math.max(actor:stat("courage"), 1)
  end,
})

acies.register_stance("flee", {
  description = "Runs from the nearest enemy.",
  move = function(battle, actor)
    local enemy = actor:nearest_enemy()
    if not enemy or actor.kind == "formation" then return nil end
    ---@cast actor acies.Unit
    local away = battle:step(actor, battle:direction(enemy, actor) or actor.facing, 20)
    return (actor:best_move({ approach = 1, toward = away, engaged = -2 }))
  end,
})

--- One of this mod's stored tables. It is made on first use, as the mod may be switched on in mid-battle.
---@param battle acies.Battle
---@param name "shock"|"stances"
---@return table<acies.Unit, any>
local function stored(battle, name)
  if not battle.storage[name] then battle.storage[name] = {} end
  return battle.storage[name]
end

---@param battle acies.Battle
---@param unit acies.Unit
---@return boolean
local function is_led(battle, unit)
  for _, friend in ipairs(battle:units_near(unit, NEARBY, unit.side)) do
    if friend ~= unit and friend.category == "lead" and not friend:has_status("routed") then return true end
  end
  return false
end

---@param battle acies.Battle
---@param unit acies.Unit
---@param amount number
local function shake(battle, unit, amount)
  if not unit.alive then return end
  if is_led(battle, unit) then amount = amount * WHEN_LED end
  local shock, courage = stored(battle, "shock"), unit:stat("courage")
  shock[unit] = math.min((shock[unit] or 0) + amount, courage)
  if shock[unit] < courage or unit:has_status("routed") then return end
  if unit.formation then unit.formation:leave(unit) end
  stored(battle, "stances")[unit] = unit.stance
  unit:order(nil)
  battle:set_stance(unit, "flee")
  battle:add_status(unit, "routed")
  battle:log(tostring(unit) .. " routs", unit)
end

acies.on("unit_damaged", function(battle, event)
  local share = event.amount / event.unit:stat("hitpoints")
  shake(battle, event.unit, WOUND * share + (event.arc == "rear" and REAR_BLOW or 0))
end)

acies.on("unit_died", function(battle, event)
  for _, friend in ipairs(battle:units_near(event.unit, NEARBY, event.unit.side)) do
    shake(battle, friend, FALLEN_FRIEND)
  end
end)

acies.on("turn_ended", function(battle)
  local shock, standing, fleeing = stored(battle, "shock"), {}, {}
  for _, unit in ipairs(battle:units()) do
    if shock[unit] and #battle:enemies_near(unit, NEARBY, unit.side) == 0 then
      shock[unit] = shock[unit] > RECOVERY and shock[unit] - RECOVERY or nil
    end
    if not shock[unit] and unit:has_status("routed") then
      battle:remove_status(unit, "routed")
      battle:set_stance(unit, stored(battle, "stances")[unit])
    end
    local sides = unit:has_status("routed") and fleeing or standing
    sides[unit.side] = true
  end
  -- `victory` is asked after every command, so the counting is done here, once a turn.
  local victor = next(standing)
  local function has_enemy_in(sides)
    for side in pairs(sides) do
      if victor and not battle:allied(side, victor) then return true end
    end
  end
  battle.storage.victor = victor and has_enemy_in(fleeing) and not has_enemy_in(standing) and victor or nil
end)

acies.hook("victory", function(battle, _, verdict)
  return verdict or battle.storage.victor
end)
