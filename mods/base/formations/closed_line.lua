local layout = require("lib.layout")

-- Two deep puts the most men in the fight. Past this many, a third rank fills the holes and guards the back.
local MOST_IN_TWO_RANKS = 18

acies.register_formation("closed_line", {
  description = "Shoulder to shoulder, with the strongest in front and the shooters behind them.",
  min = 9, classes = { "mechanical", "military", "hero" },
  bonus = { melee_armour = 0.7, pierce_damage = 0.3 },
  penalty = { speed = 0.1, pierce_armour = 0.1 },
  marches_as = "closed_column", prior = "short_line",
  params = {
    depth = {
      description = "Ranks. At 0 `files` decides, or else it has two or three.",
      default = 0, min = 0, max = 8, step = 1,
    },
    files = layout.FILES,
  },
  layout = function(roster, params)
    local depth = params.depth
    local files = 0
    if depth <= 0 then
      depth = roster.count <= MOST_IN_TWO_RANKS and 2 or 3
      files = params.files --[[@as integer]]
    end
    local spots = layout.line(roster, depth --[[@as integer]], files)
    return layout.deal(spots, roster)
  end,
})
