local layout = require("lib.layout")

acies.register_formation("testudo", {
  description = "Shields locked on every side and overhead. It crawls, and cannot strike.",
  min = 9, classes = { "foot_sword" }, factions = { "roman" },
  bonus = { armour = 20 }, penalty = { speed = 0.5 },
  can_attack = false, cannot_become = { "flank" },
  layout = layout.square,
})
