local layout = require("lib.layout")

--- The spots of one square ring, a side at a time from each side's middle, so that gaps fall at the corners.
---@param spots acies.Spot[]
---@param low integer
---@param high integer
local function add_ring(spots, low, high)
  if low == high then spots[#spots + 1] = { right = low, back = low } end
  for i = 1, high - low do
    local along = low + math.ceil((high - low) / 2) + (i % 2 == 0 and 1 or -1) * math.floor(i / 2)
    local opposite, corner = low + high - along, along == high
    spots[#spots + 1] = { right = along, back = low, facing = corner and "NE" or "N" }
    spots[#spots + 1] = { right = opposite, back = high, facing = corner and "SW" or "S" }
    spots[#spots + 1] = { right = low, back = opposite, facing = corner and "NW" or "W" }
    spots[#spots + 1] = { right = high, back = along, facing = corner and "SE" or "E" }
  end
end

acies.register_formation("box", {
  description = "Faces every way, and shelters whoever cannot fight hand to hand.",
  min = 9, classes = { "mechanical", "military", "support", "hero" },
  traits = { "all_round" },
  bonus = { melee_armour = 0.8 }, penalty = { speed = 0.1 },
  marches_as = "closed_column",
  layout = function(roster)
    local count = layout.size(roster)
    local sheltered = count - roster.melee
    local side = math.max(math.ceil(math.sqrt(count)), math.ceil(math.sqrt(sheltered)) + 2)
    local rings, low = {}, -math.floor((side - 1) / 2)
    for inset = 0, math.floor((side - 1) / 2) do add_ring(rings, low + inset, low + side - 1 - inset) end

    -- Melee units fill it from the rim inward, and the rest from the heart outward.
    local spots = {}
    for i = 1, count do spots[i] = i <= roster.melee and rings[i] or rings[#rings + roster.melee + 1 - i] end
    return layout.deal(spots, roster, { "melee", "lead", "protected", "ranged" })
  end,
})
