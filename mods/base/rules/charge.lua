-- Horse that arrives at speed hits hard, unless it meets set spears in front.
-- A unit type opts in with `hooks = require("base:rules.charge").hooks`, and spears with the trait "sets_spear".
local charge = {}

-- The tiles that make a charge, and what it multiplies damage by.
charge.RUN_UP = 3
local IMPACT, ON_SPEARS = 2.2, 0.5

--- Spears are set when their bearers stand in formation, or have stood still.
---@param unit acies.Unit
---@return boolean
function charge.is_set(unit)
  return unit:has_trait("sets_spear") and (unit.in_place or unit.walked == 0) and not unit:has_status("broken")
end

---@type acies.Hooks
charge.hooks = {
  damage_dealt = function(_, blow, damage)
    if blow.steps < charge.RUN_UP or blow.weapon_kind ~= "melee" then return nil end
    return damage * (blow.arc == "front" and charge.is_set(blow.target) and ON_SPEARS or IMPACT)
  end,
}

return charge
