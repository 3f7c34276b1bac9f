-- A shot over a friend's head is less accurate, since the shooter cannot see well.
local register_numbers = require("lib.numbers")

register_numbers("Ground, charges and missiles", nil, {
  overhead_accuracy = { 0.55, "The share of his accuracy that a shooter keeps with a friend in the way." },
})

acies.register_rule("overhead", {
  description = "Shooting is weaker over friends' heads.",
  hooks = {
    overhead = function(_, _, share) return share * acies.setting("overhead_accuracy") end,
  },
})
