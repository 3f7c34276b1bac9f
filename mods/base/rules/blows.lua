-- Wounds wear a body down, and worst those that formed troops give it on a flank or the rear.
local cohesion = require("lib.cohesion")
local front = require("lib.front")
local reserves = require("rules.reserves")
local sightings = require("lib.sightings")
local stored = require("lib.stored")

-- The shock of losing all health to blows in front.
local FORMED, LOOSE = 1.4, 1.45
local BY_MISSILES = 0.5
local OUTFLANKED = { flank = 1.5, rear = 1.75 }
-- For a loose unit, each friend who falls this near.
local FALLEN_FRIEND, NEAR = 0.16, 2

--- How many times over a melee blow on a formation counts.
---@param battle acies.Battle
---@param formation acies.Formation
---@param attacker acies.Formation
---@param arc acies.Arc?
---@return number
local function weight(battle, formation, attacker, arc)
  if not (OUTFLANKED[arc] and front.outflanks(attacker, formation)) then return 1 end
  stored(battle, "outflanked")[formation] = battle.turn
  return OUTFLANKED[arc]
end

-- Base's only handler of this event, since each one is called for every wound of a battle.
acies.on("unit_damaged", function(battle, event)
  local unit, source = event.unit, event.source
  local formation, weapon = unit.formation, event.weapon_kind or source and source.weapon
  local attacker = formation and source and weapon ~= "missile" and source.formation
  if source and weapon == "missile" then sightings.note_shot(battle, unit.side, source) end
  if unit.alive and (formation or source) then
    local shock = event.amount / unit:stat("hitpoints") * (formation and FORMED / formation.size or LOOSE)
    if formation and weapon == "missile" then shock = shock * BY_MISSILES end
    if formation and attacker then shock = shock * weight(battle, formation, attacker, event.arc) end
    cohesion.shake(battle, formation or unit, shock)
  end
  if formation and attacker and weapon then reserves.note_blow(battle, attacker, formation) end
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
