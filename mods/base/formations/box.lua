local layout = require("lib.layout")

--- Adds the spots of one square ring. Each side fills from its middle outward, so that gaps fall at the corners.
---@param spots acies.Spot[]
---@param low integer
---@param high integer
local function add_ring(spots, low, high)
  if low == high then spots[#spots + 1] = { right = low, back = low } end

  local middle = low + math.ceil((high - low) / 2)
  for i = 1, high - low do
    local along = middle - layout.outward(i)
    local opposite = low + high - along
    local is_corner = along == high
    spots[#spots + 1] = { right = along, back = low, facing = is_corner and "NE" or "N" }
    spots[#spots + 1] = { right = opposite, back = high, facing = is_corner and "SW" or "S" }
    spots[#spots + 1] = { right = low, back = opposite, facing = is_corner and "NW" or "W" }
    spots[#spots + 1] = { right = high, back = along, facing = is_corner and "SE" or "E" }
  end
end

--- The spots of a solid square, ring by ring from the rim inward.
---@param side integer
---@return acies.Spot[]
local function square_of_rings(side)
  local half = math.floor((side - 1) / 2)
  local low = -half
  local high = low + side - 1
  local spots = {}
  for inset = 0, half do
    add_ring(spots, low + inset, high - inset)
  end
  return spots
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
    -- The square holds everybody, and has room for a whole ring round those who shelter.
    local side = math.max(math.ceil(math.sqrt(count)), math.ceil(math.sqrt(sheltered)) + 2)
    local rings = square_of_rings(side)

    -- Melee units fill it from the rim inward, and the rest from the centre outward.
    local spots = {}
    for i = 1, roster.melee do
      spots[i] = rings[i]
    end
    for i = 1, sheltered do
      spots[roster.melee + i] = rings[#rings + 1 - i]
    end
    return layout.deal(spots, roster, { "melee", "lead", "protected", "ranged" })
  end,
})
