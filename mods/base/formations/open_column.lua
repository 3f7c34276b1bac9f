local layout = require("lib.layout")

acies.register_formation("open_column", {
  description = "Three abreast and well apart, for a road that is under fire.",
  min = 9, classes = { "military", "support", "hero" },
  bonus = { pierce_armour = 3 }, penalty = { melee_armour = 0.2 },
  layout = function(roster)
    local spots = layout.staggered(layout.column(roster))
    return layout.deal(layout.centred(spots), roster)
  end,
})
