-- Wounds are a stress on the man who takes them, and a death on the friends beside him.
local register_numbers = require("lib.numbers")

-- It registers the meters of stress.
require("lib.cohesion")

register_numbers("Stress", nil, {
  wound_stress = { 2.7, "The stress of losing all of a man's health to blows." },
  missile_stress = { 1.5, "The stress of losing all of a man's health to missiles." },
  death_stress = { 0.3, "The stress of a death, which the friends nearby share." },
})

-- Friends who are this near to a man share the stress of his death.
local NEARBY = 2
-- It is divided by at least this many, so that one man never feels the whole of it.
local FEWEST_SHARING = 3

acies.register_rule("wounds", {
  description = "Wounds and deaths are a stress.",
  on = {
    unit_damaged = function(battle, event)
      local unit = event.unit
      if unit.flees then return end

      local setting = event.weapon_kind == "missile" and "missile_stress" or "wound_stress"
      local stress = acies.setting(setting) * event.amount / unit:stat("hitpoints")
      if unit.alive then
        battle:add_meter(unit, "wounds", stress)
        return
      end

      -- When a man falls, his friends also take on the stress of the wounds that he had this turn.
      local friends = battle:units_near(unit, NEARBY, { allied_with = unit.side })
      local total = stress + unit:meter("wounds") + acies.setting("death_stress")
      battle:add_meter(friends, "wounds", total / math.max(#friends, FEWEST_SHARING))
    end,
  },
})
