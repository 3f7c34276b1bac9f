-- Forming up or breaking ranks is no cure: shock goes with the men.
local cohesion = require("lib.cohesion")

-- The share of its shock that men keep when their formation becomes too small in a fight.
local LEFT_TO_SURVIVORS = 0.5
-- The same, where it closes up into a `prior` that has the trait "remnant".
local LEFT_TO_REMNANT = 0.65

acies.on("unit_left", function(battle, event)
  local unit, shock = event.unit, cohesion.shock(battle, event.formation)
  if shock == 0 or not unit.alive or unit:has_status("broken") then return end
  if battle.phase == "attack" then shock = shock * LEFT_TO_SURVIVORS end
  if cohesion.nerve(unit) > 0 then cohesion.set_shock(battle, unit, shock) else cohesion.show(battle, unit, 0) end
end)

acies.on("formation_changed", function(battle, event)
  local formation = event.formation
  if battle.phase ~= "attack" or not formation:has_trait("remnant") or formation.type == event.old_type then return end
  cohesion.hearten(battle, formation, (1 - LEFT_TO_REMNANT) * cohesion.shock(battle, formation))
end)

acies.on("formation_formed", function(battle, event)
  local formation, total = event.formation, 0
  if not battle.storage.shocks or cohesion.nerve(formation) == 0 then return end
  for _, unit in ipairs(formation.members) do total = total + cohesion.shock(battle, unit) end
  if total > 0 then cohesion.set_shock(battle, formation, total / formation.size) end
end)

acies.on("unit_joined", function(battle, event)
  local unit, formation = event.unit, event.formation
  if not battle.storage.shocks or unit.formation ~= formation then return end
  if unit:has_status("broken") then
    formation:leave(unit)
  elseif cohesion.nerve(formation) > 0 then
    local before = cohesion.shock(battle, formation)
    cohesion.set_shock(battle, formation, before + math.max(cohesion.shock(battle, unit) - before, 0) / formation.size)
  else
    cohesion.show(battle, unit, 0)
  end
end)
