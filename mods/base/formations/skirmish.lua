local layout = require("lib.layout")

acies.register_formation("skirmish", {
  description = "A thin screen that runs up, shoots and falls back.",
  min = 9, classes = { "ranged" }, stance = "skirmish",
  bonus = { speed = 0.2, attack_rate = 0.45, sight = 0.25 }, penalty = { melee_armour = 0.3 },
  layout = function(roster)
    local count = layout.size(roster)
    local two_ranks = layout.rows(count, math.ceil(count / 2))
    return layout.deal(layout.staggered(two_ranks), roster)
  end,
})
