local layout = require("lib.layout")

-- Two deep puts the most men in the fight. Past this many, a third rank fills the holes and guards the back.
local MOST_IN_TWO_RANKS = 20

acies.register_formation("closed_line", {
  description = "Shoulder to shoulder, with the strongest in front and the shooters behind.",
  min = 9, classes = { "mechanical", "military", "hero" },
  bonus = { melee_damage = 0.4, pierce_damage = 0.45 },
  penalty = { speed = 0.1, pierce_armour = 0.2 },
  support = 0.18, marches_as = "closed_column",
  layout = function(roster)
    local depth = roster.count <= MOST_IN_TWO_RANKS and 2 or 3
    return layout.deal(layout.line(roster, depth), roster)
  end,
})
