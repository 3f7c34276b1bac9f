-- Ground that is slow to cross spoils close order. Long weapons and horses suffer most, and missile troops not at all.
local charge = require("rules.charge")
local register_numbers = require("lib.numbers")

register_numbers("Ground, charges and missiles", nil, {
  foot_disorder = { 0.3, "The disorder of formed foot on bad ground. That of long weapons and horse is 1." },
})

acies.register_meter("disorder", {
  description = "On bad ground its rear ranks neither reach, steady nor push, and it cannot charge.",
  penalty = { melee_damage = 0.25, melee_armour = 0.5, range = 0.5 },
})

---@param unit acies.Unit
---@return number
local function disorder_of(unit)
  if unit.ground_cost <= 1 or unit.weapon ~= "melee" then return 0 end
  if unit:has_class("mounted") or charge.has_long_weapon(unit) then return 1 end
  -- Disorder shortens a long weapon's reach, so one that is in disorder already no longer looks long.
  if unit:meter("disorder") == 1 then return 1 end
  if not unit.formation then return 0 end
  return acies.setting("foot_disorder") --[[@as number]]
end

acies.register_rule("disorder", {
  description = "Bad ground disorders formed troops, and pikes and horse most of all.",
  on = {
    move_ended = function(battle, event)
      local actor = event.actor
      if actor.ground_cost <= 1 and actor:meter("disorder") == 0 then return end
      for _, unit in ipairs(actor.members or { actor }) do
        battle:set_meter(unit, "disorder", disorder_of(unit))
      end
    end,
  },
})
