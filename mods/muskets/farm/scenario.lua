local armies = require("farm.armies")
local map = require("farm.map")

local HOLD, RELIEF, DUSK = 5, 5, 30

--- The side that alone has foot in the yard. Green's count for Red.
---@param battle acies.Battle
---@return string?
local function holder(battle)
  local red, blue = false, false
  for _, unit in ipairs(battle:units_near(map.FARM, 2)) do
    if unit:has_class("foot") then
      if battle:allied(unit.side, "Red") then red = true else blue = true end
    end
  end
  if red ~= blue then return red and "Red" or "Blue" end
end

--- Brings on Green.
---@param battle acies.Battle
local function relieve(battle)
  if battle.turn < RELIEF or battle:muster("Green").fielded > 0 then return end
  if battle:deploy("Green", armies.battalion("The Landwehr", { 16, 19 }, "N")) then
    battle:message("Green has come up from the south!")
  end
end

--- Counts the turns for which the yard has been held, and ends the day.
---@param battle acies.Battle
local function judge(battle)
  local store, side = battle.storage, holder(battle)
  if side and side ~= store.owner then
    store.owner, store.held = side, 0
    battle:message(side .. " has taken the farm.")
  end
  store.held = side and store.held + 1 or 0
  if store.held >= HOLD or battle.turn >= DUSK then battle:finish(store.owner or "draw") end
end

acies.register_scenario("farm", {
  name = "The farm",
  description = "Two armies race for a farm. Red is the weaker until its ally arrives.",
  objective = ("Hold the yard with foot for %d turns running, or be last to take it by turn %d."):format(HOLD, DUSK),
  build = function(dice)
    local terrain, elevation = map.draw(dice)
    return { terrain = terrain, elevation = elevation, sides = armies.sides() }
  end,
  on = {
    battle_started = function(battle)
      battle.storage.goal = map.FARM
      battle:mark(map.FARM, { label = "The farm", turns = DUSK + 1 })
      battle:message(("Green is expected on turn %d."):format(RELIEF))
    end,
    turn_started = relieve,
    turn_ended = judge,
  },
})
