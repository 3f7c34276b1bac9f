-- A man who is worn changes places with a fresher one of his own kind from the file behind him.
local register_numbers = require("lib.numbers")

register_numbers("Fatigue and relief", nil, {
  relief_at = { 0.25, "How much more worn than another a man must be for that one to relieve him." },
})

--- How worn a man is. Fatigue and wounds count alike.
---@param unit acies.Unit
---@return number
local function wear(unit)
  return unit:meter("fatigue") + 1 - unit.health
end

--- The freshest man in a unit's file who could take its place, if he is fresher by at least `margin`.
---@param unit acies.Unit
---@param formation acies.Formation
---@param fighting table<acies.Unit, boolean>
---@param margin number
---@return acies.Unit?
local function relief_for(unit, formation, fighting, margin)
  local least = wear(unit) - margin
  if least <= 0 then return nil end

  local unit_type = unit.type
  local freshest = nil
  for _, other in ipairs(unit:file()) do
    if not fighting[other] and other.type == unit_type then
      local worn = wear(other)
      if worn < least and other.formation == formation then
        freshest = other
        least = worn
      end
    end
  end
  return freshest
end

---@param battle acies.Battle
local function relieve_the_worn(battle)
  local fighters = battle:units_in_contact()
  local margin = acies.setting("relief_at") --[[@as number]]
  local fighting = {}
  for _, unit in ipairs(fighters) do
    fighting[unit] = true
  end

  for _, unit in ipairs(fighters) do
    local formation = unit.formation
    local relief = formation and relief_for(unit, formation, fighting, margin)
    if formation and relief and formation:swap(unit, relief) then
      fighting[relief] = true
    end
  end
end

acies.register_rule("relief", {
  description = "Fresher men from the ranks behind take the places of the tired and the wounded.",
  on = { turn_ended = relieve_the_worn },
})
