-- Men who stand next to the enemy tire, and the rest get their breath back slowly.
local register_numbers = require("lib.numbers")

register_numbers("Fatigue and relief", nil, {
  fatigue_rate = { 0.15, "The fatigue of a turn's fighting. At 1 a man is spent." },
  rest_rate = { 0.02, "The fatigue that a man sheds each turn." },
})

-- From this much fatigue on, the gauge says "tired".
local TIRED = 0.5

acies.register_meter("fatigue", { description = "A spent man strikes less hard.", penalty = { melee_damage = 0.6 } })

acies.register_rule("fatigue", {
  description = "Men who fight grow tired, and tired men strike less hard.",
  on = {
    turn_ended = function(battle)
      battle:add_meter({ meter = "fatigue" }, "fatigue", -acies.setting("rest_rate"))
      battle:add_meter(battle:units_in_contact(), "fatigue", acies.setting("fatigue_rate") --[[@as number]])
    end,
  },
})

acies.register_gauge("vigour", {
  description = "Fighting wears it down, and rest brings it back. Tired men strike less hard.",
  colour = "#6fb4e8",
  value = function(_, actor)
    local fatigue = actor:meter("fatigue")
    if actor.flees or (fatigue == 0 and actor.kind == "unit") then return nil end
    return { share = 1 - fatigue, label = fatigue >= TIRED and "tired" or nil }
  end,
})
