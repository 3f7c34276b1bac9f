local armies = require("farm.armies")
local map = require("farm.map")

-- The turns for which the yard must be held, the turn on which Green arrives, and the last turn of the day.
local HOLD = 5
local RELIEF = 5
local DUSK = 30
local YARD_RADIUS = 2

--- The side that alone has foot in the yard. Green's count for Red.
---@param battle acies.Battle
---@return string?
local function holder(battle)
  local has_red = false
  local has_blue = false
  for _, unit in ipairs(battle:units_near(map.FARM, YARD_RADIUS)) do
    if unit:has_class("foot") then
      if battle:allied(unit.side, "Red") then
        has_red = true
      else
        has_blue = true
      end
    end
  end

  if has_red == has_blue then return nil end
  return has_red and "Red" or "Blue"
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
  local storage = battle.storage
  local side = holder(battle)
  if side and side ~= storage.owner then
    storage.owner = side
    storage.held = 0
    battle:message(side .. " has taken the farm.")
  end

  storage.held = side and storage.held + 1 or 0
  if storage.held >= HOLD or battle.turn >= DUSK then
    battle:finish(storage.owner or "draw")
  end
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
