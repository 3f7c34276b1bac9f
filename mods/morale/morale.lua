-- In base a formation breaks as one body. Here each man also has his own courage, so ranks fray man by man, and
-- least near a leader. A unit routs when its shock equals its courage, and rallies when it has none.

-- The shock of losing all of a man's health, of a blow from behind, and of a friend's death nearby.
local WOUND = 8
local REAR_BLOW = 1
local FALLEN_FRIEND = 2
-- The shock that a man sheds in a turn with no enemy nearby.
local RECOVERY = 2
local NEARBY = 2
-- What shock is multiplied by with a leader nearby.
local WHEN_LED = 0.5
-- How far off a man who flees sets his goal.
local FLIGHT = 20

acies.register_stat("courage", { description = "The shock that it takes to rout it.", default = 10 })
acies.override("unit", "base:hero", { courage = 25 })

acies.register_status("routed", { description = "Flees, and will not fight.", penalty = { attack_rate = 1 } })

acies.register_gauge("courage", {
  colour = "#c792ea",
  value = function(battle, actor)
    local shock = battle.storage.shock and battle.storage.shock[actor]
    if not shock then return nil end
    return 1 - shock / math.max(actor:stat("courage"), 1)
  end,
})

acies.register_stance("flee", {
  description = "Runs from the nearest enemy.",
  move = function(battle, actor)
    local enemy = actor:nearest_enemy()
    if not enemy or actor.kind == "formation" then return nil end

    ---@cast actor acies.Unit
    local away = battle:direction(enemy, actor) or actor.facing
    return (actor:best_move({ approach = 1, toward = battle:step(actor, away, FLIGHT), engaged = -2 }))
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
    if friend ~= unit and friend.category == "lead" and not friend:has_status("routed") then
      return true
    end
  end
  return false
end

--- Takes a unit out of its ranks and sets it running. Its stance is kept for when it rallies.
---@param battle acies.Battle
---@param unit acies.Unit
local function rout(battle, unit)
  if unit.formation then unit.formation:leave(unit) end
  local stances = stored(battle, "stances")
  stances[unit] = unit.stance

  unit:order(nil)
  battle:set_stance(unit, "flee")
  battle:add_status(unit, "routed")
  battle:log(tostring(unit) .. " routs", unit)
end

---@param battle acies.Battle
---@param unit acies.Unit
---@param amount number
local function shake(battle, unit, amount)
  if not unit.alive then return end
  if is_led(battle, unit) then amount = amount * WHEN_LED end

  local shock = stored(battle, "shock")
  local courage = unit:stat("courage")
  shock[unit] = math.min((shock[unit] or 0) + amount, courage)
  if shock[unit] >= courage and not unit:has_status("routed") then
    rout(battle, unit)
  end
end

acies.on("unit_damaged", function(battle, event)
  local share = event.amount / event.unit:stat("hitpoints")
  local amount = WOUND * share
  if event.arc == "rear" then amount = amount + REAR_BLOW end
  shake(battle, event.unit, amount)
end)

acies.on("unit_died", function(battle, event)
  for _, friend in ipairs(battle:units_near(event.unit, NEARBY, event.unit.side)) do
    shake(battle, friend, FALLEN_FRIEND)
  end
end)

--- A unit with no enemy nearby sheds some shock, and rallies once it has none.
---@param battle acies.Battle
---@param unit acies.Unit
---@param shock table<acies.Unit, number>
local function recover(battle, unit, shock)
  if shock[unit] and #battle:enemies_near(unit, NEARBY, unit.side) == 0 then
    local left = shock[unit] - RECOVERY
    shock[unit] = left > 0 and left or nil
  end

  if not shock[unit] and unit:has_status("routed") then
    battle:remove_status(unit, "routed")
    battle:set_stance(unit, stored(battle, "stances")[unit])
  end
end

---@param battle acies.Battle
---@param side string
---@param sides table<string, boolean>
---@return boolean
local function has_enemy_among(battle, side, sides)
  for other in pairs(sides) do
    if not battle:allied(other, side) then return true end
  end
  return false
end

--- A side has won when it still has enemies on the field, and all of them are routed.
---@param battle acies.Battle
---@param standing table<string, boolean> The sides that have a unit who is not routed.
---@param fleeing table<string, boolean> The sides that have one who is.
---@return string?
local function victor_of(battle, standing, fleeing)
  local side = next(standing)
  if not side or has_enemy_among(battle, side, standing) then return nil end
  return has_enemy_among(battle, side, fleeing) and side or nil
end

acies.on("turn_ended", function(battle)
  local shock = stored(battle, "shock")
  local standing = {}
  local fleeing = {}
  for _, unit in ipairs(battle:units()) do
    recover(battle, unit, shock)
    if unit:has_status("routed") then
      fleeing[unit.side] = true
    else
      standing[unit.side] = true
    end
  end

  -- `victory` is asked after every command, so the counting is done here, once a turn.
  battle.storage.victor = victor_of(battle, standing, fleeing)
end)

acies.hook("victory", function(battle, _, verdict)
  return verdict or battle.storage.victor
end)
