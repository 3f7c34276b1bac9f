local layout = require("lib.layout")

acies.register_formation("open_line", {
  description = "A line with room between the men, against arrows and stones.",
  min = 9, classes = { "mechanical", "military", "hero" },
  bonus = { pierce_armour = 3, crush_armour = 3 },
  penalty = { speed = 0.1, melee_armour = 0.5 },
  marches_as = "open_column",
  params = { files = layout.FILES },
  layout = function(roster, params)
    local spots = layout.line(roster, 3, params.files --[[@as integer]])
    return layout.deal(layout.staggered(spots), roster)
  end,
})
