local layout = require("lib.layout")

acies.register_formation("wedge", {
  name = "Flying Wedge",
  description = "Drives through a thin line, with the best man at the point. Depth stops it, and so do spears.",
  min = 9, classes = { "mechanical", "military", "medic", "hero" }, factions = { "galatian", "turdetani" },
  traits = { "breaks_through" },
  bonus = { speed = 0.25, melee_armour = 0.5 }, penalty = { pierce_armour = 0.4 },
  marches_as = "closed_column",
  -- The anchor is the point, which keeps it a true wedge when it faces along a diagonal.
  layout = function(roster)
    local spots, count = {}, layout.size(roster)
    local last_row = math.ceil(math.sqrt(count)) - 1
    for i = 1, count do
      local row = math.ceil(math.sqrt(i)) - 1
      spots[i] = { right = layout.outward(i - row * row), back = row }
    end

    -- The protected take the spots nearest the middle of the back, and the rest fill it from the edges inward.
    local function exposure(spot) return math.abs(spot.right) + 1.1 * (last_row - spot.back) - spot.right / 1000 end
    table.sort(spots, function(a, b) return exposure(a) > exposure(b) end)
    local outer = { unpack(spots, 1, count - roster.protected) }
    local function depth(spot) return 1000 * (spot.back - math.abs(spot.right)) + spot.back + spot.right / 1000 end
    table.sort(outer, function(a, b) return depth(a) < depth(b) end)
    for i, spot in ipairs(outer) do spots[i] = spot end
    return layout.deal(spots, roster)
  end,
})
