-- Whoever runs straight into the enemy strikes harder, by his speed and by his weight against theirs.
local register_numbers = require("lib.numbers")

local charge = {}

register_numbers("Ground, charges and missiles", nil, {
  impact = { 0.4, "What a charge adds to a blow, for each time that it has a foot soldier's momentum." },
  most_impact = { 3, "The most that a charge multiplies a blow by." },
  impact_on_spears = { 0.5, "What a horse's blow is multiplied by when it charges set spears." },
})

-- A charge needs a straight run of this many tiles.
charge.RUN_UP = 3

-- A man of equal weight who comes at this speed has a momentum of 1. Below `LEAST_MOMENTUM`, a charge adds nothing.
local WALKING_PACE = 4
local LEAST_MOMENTUM = 0.7
-- A weapon with more range than this reaches past the neighbouring tiles.
local ARMS_LENGTH = 1.5

--- Whether a unit can strike from the second rank.
---@param unit acies.Unit
---@return boolean
function charge.has_long_weapon(unit)
  return unit.weapon == "melee" and unit:stat("range") > ARMS_LENGTH
end

--- Spears are set when their bearers stand in formation, or have stood still.
---@param unit acies.Unit
---@return boolean
function charge.is_set(unit)
  local has_spear = charge.has_long_weapon(unit) or unit:has_trait("sets_spear")
  if not has_spear or unit.flees then return false end

  local is_standing = unit.in_place or unit.walked == 0
  return is_standing and unit:meter("disorder") < 1
end

--- Horses will not run onto the points of set spears.
---@param battle acies.Battle
---@param target acies.Unit
---@param attacker acies.Unit
---@return boolean
function charge.is_stopped_by(battle, target, attacker)
  return attacker:has_class("mounted") and charge.is_set(target) and battle:arc(target, attacker) == "front"
end

--- What a blow does at the end of a charge. Nil leaves it as it is.
---@param battle acies.Battle
---@param blow acies.Blow
---@param damage number
---@return number?
local function charge_damage(battle, blow, damage)
  if blow.weapon_kind ~= "melee" then return nil end

  local attacker = blow.attacker
  local target = blow.target
  if charge.is_stopped_by(battle, target, attacker) then
    return damage * acies.setting("impact_on_spears")
  end
  if blow.arc == "front" and charge.is_set(target) then return nil end

  local momentum = attacker:stat("speed") / WALKING_PACE * attacker:stat("hitpoints") / target:stat("hitpoints")
  local good_order = 1 - attacker:meter("disorder")
  local gain = acies.setting("impact") * math.max(momentum - LEAST_MOMENTUM, 0) * good_order
  local most_impact = acies.setting("most_impact") --[[@as number]]
  return damage * math.min(1 + gain, most_impact)
end

acies.register_status("charging", {
  description = "Has run into the enemy this turn.",
  charges = true,
  hooks = { damage_dealt = charge_damage },
})

acies.register_rule("charge", {
  description = "Troops who run up three tiles strike harder, by their speed and weight. Set spears stop them.",
  on = {
    move_ended = function(battle, event)
      local actor = event.actor
      if actor.run_up < charge.RUN_UP then return end
      for _, contact in ipairs(actor:contacts()) do
        if contact.unit.run_up >= charge.RUN_UP then
          battle:add_status(contact.unit, "charging", 1)
        end
      end
    end,
  },
})

return charge
