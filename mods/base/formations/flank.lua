local layout = require("lib.layout")

-- The nearest that a wing comes to the centre line.
local GAP = 2

acies.register_formation("flank", {
  description = "Two wings with an open centre, to close on both sides of a narrow enemy.",
  min = 8, classes = { "military", "hero" },
  bonus = { speed = 0.25, accuracy = 0.1 }, penalty = { pierce_armour = 0.1 },
  marches_as = "closed_column",
  layout = function(roster)
    local count = layout.size(roster)
    local wing = math.ceil(count / (count <= 32 and 4 or 6))
    local spots = {}
    for i = 0, count - 1 do
      local place, side = math.floor(i / 2), i % 2 == 0 and -1 or 1
      spots[i + 1] = { right = side * (GAP + place % wing), back = math.floor(place / wing) }
    end
    return layout.deal(spots, roster)
  end,
})
