local layout = require("lib.layout")

acies.register_formation("syntagma", {
  description = "A deep square of spears. When it thins, it becomes a phalanx.",
  min = 24, classes = { "foot_spear" }, factions = { "temenid" },
  bonus = { armour = 1 }, penalty = { speed = 0.3 },
  prior = "phalanx",
  layout = layout.square,
})
