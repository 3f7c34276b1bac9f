local layout = require("lib.layout")

-- In sorting spots, a measure that is multiplied by this comes first, and one that is divided by it only breaks ties.
local PRIORITY = 1000
-- A step toward the point exposes a man slightly more than a step toward the side.
local FORWARD_EXPOSURE = 1.1

--- A triangle of spots, with rows of 1, 3, 5 and so on.
---@param count integer
---@return acies.Spot[]
local function triangle(count)
  local spots = {}
  for i = 1, count do
    local row = math.ceil(math.sqrt(i)) - 1
    spots[i] = { right = layout.outward(i - row * row), back = row }
  end
  return spots
end

--- How far a spot is from the middle of the back row, which is the safest place.
---@param spot acies.Spot
---@param last_row integer
---@return number
local function exposure(spot, last_row)
  return math.abs(spot.right) + FORWARD_EXPOSURE * (last_row - spot.back) - spot.right / PRIORITY
end

--- Orders spots from the slanting edges inward, and along each edge from the point backward.
---@param spot acies.Spot
---@return number
local function fill_order(spot)
  local from_edge = spot.back - math.abs(spot.right)
  return PRIORITY * from_edge + spot.back + spot.right / PRIORITY
end

acies.register_formation("wedge", {
  name = "Flying Wedge",
  description = "Drives through a thin line, with the best man at the point. Depth stops it, and so do spears.",
  min = 9, classes = { "mechanical", "military", "medic", "hero" }, factions = { "galatian", "turdetani" },
  traits = { "breaks_through" },
  bonus = { speed = 0.25, melee_armour = 0.5 }, penalty = { pierce_armour = 0.4 },
  marches_as = "closed_column",
  -- The anchor is the point, which keeps it a true wedge when it faces along a diagonal.
  layout = function(roster)
    local count = layout.size(roster)
    local spots = triangle(count)
    local last_row = math.ceil(math.sqrt(count)) - 1

    -- The protected are dealt last, so the least exposed spots go to the end of the list.
    table.sort(spots, function(a, b) return exposure(a, last_row) > exposure(b, last_row) end)

    -- Everybody else fills the wedge from its edges inward.
    local outer = { unpack(spots, 1, count - roster.protected) }
    table.sort(outer, function(a, b) return fill_order(a) < fill_order(b) end)
    for i, spot in ipairs(outer) do
      spots[i] = spot
    end
    return layout.deal(spots, roster)
  end,
})
