local ranks = require("formations.ranks")

acies.register_formation("column", {
  description = "Quick on the march and strong with the bayonet, but few can fire.",
  classes = { "foot" }, min = 3,
  layout = function(roster) return ranks(roster, 3) end,
  bonus = { speed = 0.5, melee_damage = 0.5 }, penalty = { shot_damage = 0.6 },
  support = { front = 0.1 }, turn_rate = 2,
})
