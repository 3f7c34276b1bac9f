-- A man who is worn changes places with a fresher one of his own kind from the file behind him.
require("lib.numbers")({
  relief_at = { 0.25, "How much more worn than another a man must be for that one to relieve him." },
})

--- Fatigue and wounds count alike.
---@param unit acies.Unit
---@return number
local function wear(unit)
  return unit:meter("fatigue") + 1 - unit.health
end

---@param unit acies.Unit
---@param fighting table<acies.Unit, boolean>
---@param margin number
---@return acies.Unit?
local function relief_for(unit, fighting, margin)
  local least = wear(unit) - margin
  if least <= 0 then return nil end
  local freshest = nil
  for _, other in ipairs(unit:file()) do
    if not fighting[other] and other.formation == unit.formation and other.type == unit.type then
      local worn = wear(other)
      if worn < least then
        freshest = other
        least = worn
      end
    end
  end
  return freshest
end

acies.register_rule("relief", {
  description = "Fresher men from the ranks behind take the places of the tired and the wounded.",
  on = {
    turn_ended = function(battle)
      local contacts = battle:contacts()
      local margin = acies.setting("relief_at") --[[@as number]]
      local fighting = {}
      for _, contact in ipairs(contacts) do fighting[contact.unit] = true end
      for _, contact in ipairs(contacts) do
        local formation = contact.depth > 1 and contact.unit.formation
        local relief = formation and relief_for(contact.unit, fighting, margin)
        if formation and relief and formation:swap(contact.unit, relief) then fighting[relief] = true end
      end
    end,
  },
})
