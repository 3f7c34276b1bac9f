-- A blow that a man's place in the ranks does not face is a greater stress. So a flank attack tells in proportion to
-- the harm that it does, and a shape that faces every way has no flank.
require("lib.numbers")({
  flank_stress = { 14, "The further stress of losing all of a man's health to blows on a flank." },
  rear_stress = { 16, "The further stress of losing all of a man's health to blows from behind." },
  lapping_flankers = { 0.32, "The share of that stress from men who only lap round the end of a line." },
  loose_flankers = { 0.02, "The share of that stress which a formation feels from men who come one by one." },
})

local SETTINGS = { flank = "flank_stress", rear = "rear_stress" }

--- At a corner, or where a front has become ragged, an enemy can be beside one man and still be faced by the next.
---@param battle acies.Battle
---@param attacker acies.Unit
---@param target acies.Unit
---@return boolean
local function is_faced(battle, attacker, target)
  for _, front in ipairs({ target.front, battle:turned(attacker.front, 4) }) do
    local other = battle:unit_at(battle:step(attacker, front, -1))
    if other and other.front == front and battle:allied(other.side, target.side) then return true end
  end
  return false
end

--- It tells in full when it comes in ranks that face the man whom they strike.
---@param battle acies.Battle
---@param attacker acies.Unit
---@param target acies.Unit
---@return number
local function force_of(battle, attacker, target)
  if attacker.in_place and battle:arc(attacker, target) == "front" then return 1 end
  local is_loose_on_formed = target.formation and not attacker.formation
  return acies.setting(is_loose_on_formed and "loose_flankers" or "lapping_flankers") --[[@as number]]
end

acies.register_rule("flanks", {
  description = "Blows on a flank or the rear are a greater stress.",
  on = {
    unit_damaged = function(battle, event)
      local setting = SETTINGS[event.arc]
      if not setting or event.weapon_kind ~= "melee" then return end
      local unit = event.unit
      local attacker = event.source
      if not unit.alive or unit.flees or is_faced(battle, attacker, unit) then return end
      local force = force_of(battle, attacker, unit)
      battle:add_meter(unit, "outflanked", force * acies.setting(setting) * event.amount / unit:stat("hitpoints"))
    end,
  },
})
