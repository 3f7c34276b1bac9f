-- Troops under these stances give no ground willingly, and take none.
local STANDING = { ["base:stand_ground"] = true, ["base:passive"] = true }

--- Whether a man's formation would follow an enemy who goes back.
---@param unit acies.Unit
---@return boolean
return function(unit)
  local formation = unit.formation
  if not formation or unit.weapon ~= "melee" or not formation.can_attack or STANDING[formation.stance] then
    return false
  end
  local order = formation.current_order
  return not order or order.attack_area ~= nil
end
