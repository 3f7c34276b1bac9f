local layout = require("lib.layout")

acies.register_formation("closed_column", {
  description = "Three abreast: the quickest way to get somewhere, and a poor way to fight.",
  min = 9, classes = { "military", "support", "hero" },
  bonus = { speed = 0.5 }, penalty = { melee_armour = 0.35 },
  layout = function(roster)
    return layout.deal(layout.centred(layout.column(roster)), roster)
  end,
})
