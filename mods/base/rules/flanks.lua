-- A blow that a man's place in the ranks does not face is a greater stress. So a flank attack counts in proportion to
-- the harm that it does, and a shape that faces every way has no flank.
local facings = require("lib.facings")
local register_numbers = require("lib.numbers")

register_numbers("Stress", nil, {
  flank_stress = { 14, "The further stress of losing all of a man's health to blows on a flank." },
  rear_stress = { 16, "The further stress of losing all of a man's health to blows from behind." },
  lapping_flankers = { 0.32, "The share of that stress from men who only lap round the end of a line." },
  loose_flankers = { 0.02, "The share of that stress which a formation feels from men who come one by one." },
})

local STRESS_SETTING_OF_ARC = { flank = "flank_stress", rear = "rear_stress" }

--- At a corner, or where a front has become ragged, an enemy can be beside one man and still be faced by the next.
---@param battle acies.Battle
---@param attacker acies.Unit
---@param target acies.Unit
---@return boolean
local function is_faced(battle, attacker, target)
  for _, front in ipairs({ target.front, facings.turned(attacker.front, facings.HALF_TURN) }) do
    local other = battle:unit_at(battle:step(attacker, front, -1))
    if other and other.front == front and battle:allied(other.side, target.side) then
      return true
    end
  end
  return false
end

--- The share of the stress that a blow causes. It is 1 when the attacker stands in ranks that face his target.
---@param battle acies.Battle
---@param attacker acies.Unit
---@param target acies.Unit
---@return number
local function share_of_stress(battle, attacker, target)
  if attacker.in_place and battle:arc(attacker, target) == "front" then return 1 end
  if target.formation and not attacker.formation then
    return acies.setting("loose_flankers") --[[@as number]]
  end
  return acies.setting("lapping_flankers") --[[@as number]]
end

acies.register_rule("flanks", {
  description = "Blows on a flank or the rear are a greater stress.",
  on = {
    unit_damaged = function(battle, event)
      local setting = STRESS_SETTING_OF_ARC[event.arc]
      if not setting or event.weapon_kind ~= "melee" then return end

      local unit = event.unit
      local attacker = event.source
      if not unit.alive or unit.flees or is_faced(battle, attacker, unit) then return end

      local share = share_of_stress(battle, attacker, unit)
      local stress = share * acies.setting(setting) * event.amount / unit:stat("hitpoints")
      battle:add_meter(unit, "outflanked", stress)
    end,
  },
})
