-- Pieces for building layouts. Other mods get them with `require("base:lib.layout")`.
local layout = {}

---@class acies.Spot
---@field right integer
---@field back integer
---@field facing? acies.Facing

--- How many slots a roster needs, given that only one lead can be seated.
---@param roster acies.Roster
---@return integer
function layout.size(roster)
  return roster.count - roster.lead + math.min(roster.lead, 1)
end

--- The `right` of the nth place in a row that fills centre outward: 0, -1, 1, -2, 2 and so on.
---@param n integer
---@return integer
function layout.outward(n)
  return n % 2 == 0 and -math.floor(n / 2) or math.floor(n / 2)
end

--- `count` spots in rows, the first row being `front` wide and the rest `width`.
---@param count integer
---@param width integer
---@param front? integer
---@return acies.Spot[]
function layout.rows(count, width, front)
  local spots, back, place = {}, 0, 0
  for i = 1, count do
    if place == (back == 0 and front or width) then back, place = back + 1, 0 end
    place = place + 1
    spots[i] = { right = layout.outward(place), back = back }
  end
  return spots
end

--- Spreads spots like the black squares of a chessboard, so that no two share an edge.
---@param spots acies.Spot[]
---@return acies.Spot[]
function layout.staggered(spots)
  for _, spot in ipairs(spots) do spot.right = 2 * spot.right + spot.back % 2 end
  return spots
end

--- Moves the anchor from the front row to the middle one, so that a deep body turns about its centre.
---@param spots acies.Spot[]
---@return acies.Spot[]
function layout.centred(spots)
  local half = math.floor(spots[#spots].back / 2)
  for _, spot in ipairs(spots) do spot.back = spot.back - half end
  return spots
end

--- Makes slots of spots, by dealing them out in order: by default lead, melee, ranged, protected.
---@param spots acies.Spot[]
---@param roster acies.Roster
---@param order? acies.Category[]
---@return acies.SlotDefinition[]
function layout.deal(spots, roster, order)
  local slots = {}
  for _, category in ipairs(order or { "lead", "melee", "ranged", "protected" }) do
    for _ = 1, category == "lead" and math.min(roster.lead, 1) or roster[category] do
      local spot = spots[#slots + 1]
      slots[#slots + 1] = { right = spot.right, back = spot.back, facing = spot.facing, accepts = { category } }
    end
  end
  return slots
end

--- A line about `depth` deep, with nobody but the lead and melee units in front if there are any.
---@param roster acies.Roster
---@param depth integer
---@return acies.Spot[]
function layout.line(roster, depth)
  local count = layout.size(roster)
  local fighters = count - roster.ranged - roster.protected
  local width = math.ceil(count / depth)
  if fighters == 0 or fighters >= width then return layout.rows(count, width) end
  return layout.rows(count, math.ceil((count - fighters) / math.max(depth - 1, 2)), fighters)
end

--- Spots three abreast.
---@param roster acies.Roster
---@return acies.Spot[]
function layout.column(roster)
  return layout.rows(layout.size(roster), 3)
end

--- A whole layout: a packed block as nearly square as may be.
---@param roster acies.Roster
---@return acies.SlotDefinition[]
function layout.square(roster)
  local count = layout.size(roster)
  return layout.deal(layout.centred(layout.rows(count, math.ceil(math.sqrt(count)))), roster)
end

return layout
