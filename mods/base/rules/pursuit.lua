-- Few die while both sides stand. The killing begins when one turns its back.
local register_numbers = require("lib.numbers")

register_numbers("Rout", nil, {
  pursuit_damage = { 2.5, "What blows on a man who runs are multiplied by." },
})

acies.register_status("defenceless", {
  description = "Has thrown away its shield, and takes far more harm from blows.",
  hooks = {
    damage_taken = function(_, blow, damage)
      if blow.weapon_kind == "melee" then return damage * acies.setting("pursuit_damage") end
    end,
  },
})

acies.register_rule("pursuit", {
  description = "Men who run are cut down.",
  on = {
    turn_started = function(battle)
      battle:add_status(battle:actors({ flees = true }), "defenceless", 1)
    end,
  },
})
