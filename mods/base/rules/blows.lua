-- Wounds wear a body down, and worst those that formed troops give it on a flank or the rear.
local cohesion = require("lib.cohesion")
local front = require("lib.front")

-- The shock of losing all health to blows in front.
local FORMED, LOOSE = 1.4, 1.45
local BY_MISSILES = 0.5
local OUTFLANKED = { flank = 1.5, rear = 1.75 }
-- For a loose unit, each friend who falls this near.
local FALLEN_FRIEND, NEAR = 0.16, 2

--- How many times over a blow on a formation counts.
---@param battle acies.Battle
---@param formation acies.Formation
---@param source acies.Unit
---@param arc acies.Arc?
---@return number
local function weight(battle, formation, source, arc)
  if source.weapon == "missile" then return BY_MISSILES end
  local attacker = OUTFLANKED[arc] and source.formation
  if not (attacker and front.outflanks(attacker, formation)) then return 1 end
  cohesion.stored(battle, "outflanked")[formation] = battle.turn
  return OUTFLANKED[arc]
end

acies.on("unit_damaged", function(battle, event)
  local unit, source = event.unit, event.source
  if not unit.alive then return end
  local formation = unit.formation
  if not (formation or source) then return end
  local shock = event.amount / unit:stat("hitpoints") * (formation and FORMED / formation.size or LOOSE)
  if formation and source then shock = shock * weight(battle, formation, source, event.arc) end
  cohesion.shake(battle, formation or unit, shock)
end)

acies.on("unit_died", function(battle, event)
  local formation = event.formation
  if formation and formation.alive then
    cohesion.shake(battle, formation, 0.2 * FORMED / formation.size)
    return
  end
  for _, friend in ipairs(battle:units_near(event.unit, NEAR, event.unit.side)) do
    cohesion.shake(battle, friend, FALLEN_FRIEND)
  end
end)
