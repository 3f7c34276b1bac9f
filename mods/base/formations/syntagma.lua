local front = require("lib.front")
local layout = require("lib.layout")

acies.register_formation("syntagma", {
  description = "A deep square of spears. When it thins, it becomes a phalanx.",
  min = 24, classes = { "foot_spear" }, factions = { "temenid" },
  traits = { "cohesive" }, arcs = "slot", support = front.SUPPORT,
  bonus = { armour = 1 }, penalty = { speed = 0.3 },
  prior = "phalanx",
  layout = layout.square,
})
