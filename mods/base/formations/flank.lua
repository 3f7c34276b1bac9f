local layout = require("lib.layout")

-- The nearest that a wing comes to the centre line.
local GAP = 2
-- Up to this many men, each wing is two ranks deep. With more, it is three.
local MOST_IN_TWO_RANKS = 32

acies.register_formation("flank", {
  description = "Two wings with an open centre, to close on both sides of a narrow enemy.",
  min = 8, classes = { "military", "hero" },
  bonus = { speed = 0.25, accuracy = 0.1 }, penalty = { pierce_armour = 0.1 },
  marches_as = "closed_column",
  layout = function(roster)
    local count = layout.size(roster)
    local depth = count <= MOST_IN_TWO_RANKS and 2 or 3
    local wing_width = math.ceil(count / (2 * depth))

    -- The men go to the left wing and the right wing in turn.
    local spots = {}
    for i = 0, count - 1 do
      local side = i % 2 == 0 and -1 or 1
      local place = math.floor(i / 2)
      spots[i + 1] = { right = side * (GAP + place % wing_width), back = math.floor(place / wing_width) }
    end
    return layout.deal(spots, roster)
  end,
})
