-- Pieces for building layouts. Other mods get them with `require("base:lib.layout")`.
local layout = {}

local USUAL_ORDER = { "lead", "melee", "ranged", "protected" }
local COLUMN_WIDTH = 3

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
  local distance = math.floor(n / 2)
  return n % 2 == 0 and -distance or distance
end

--- `count` spots in rows, the first row being `front` wide and the rest `width`.
---@param count integer
---@param width integer
---@param front? integer
---@return acies.Spot[]
function layout.rows(count, width, front)
  local spots = {}
  local back = 0
  local place = 0
  local row_width = front or width
  for i = 1, count do
    if place == row_width then
      back = back + 1
      place = 0
      row_width = width
    end
    place = place + 1
    spots[i] = { right = layout.outward(place), back = back }
  end
  return spots
end

--- Spreads spots like the black squares of a chessboard, so that no two share an edge.
---@param spots acies.Spot[]
---@return acies.Spot[]
function layout.staggered(spots)
  for _, spot in ipairs(spots) do
    spot.right = 2 * spot.right + spot.back % 2
  end
  return spots
end

--- Moves the anchor from the front row to the middle one, so that a deep body turns about its centre.
---@param spots acies.Spot[]
---@return acies.Spot[]
function layout.centred(spots)
  local half = math.floor(spots[#spots].back / 2)
  for _, spot in ipairs(spots) do
    spot.back = spot.back - half
  end
  return spots
end

--- Makes slots of spots, by dealing them out in order: by default lead, melee, ranged, protected.
---@param spots acies.Spot[]
---@param roster acies.Roster
---@param order? acies.Category[]
---@return acies.SlotDefinition[]
function layout.deal(spots, roster, order)
  local slots = {}
  for _, category in ipairs(order or USUAL_ORDER) do
    local count = category == "lead" and math.min(roster.lead, 1) or roster[category]
    for _ = 1, count do
      local spot = spots[#slots + 1]
      slots[#slots + 1] = { right = spot.right, back = spot.back, facing = spot.facing, accepts = { category } }
    end
  end
  return slots
end

--- A line about `depth` deep, with nobody but the lead and melee units in front if there are any.
---@param roster acies.Roster
---@param depth integer
---@param files? integer If this is above 0, the line is so many men wide, whatever its depth.
---@return acies.Spot[]
function layout.line(roster, depth, files)
  local count = layout.size(roster)
  if files and files > 0 then return layout.rows(count, files) end

  local fighters = count - roster.ranged - roster.protected
  local width = math.ceil(count / depth)
  if fighters == 0 or fighters >= width then return layout.rows(count, width) end

  -- There are too few fighters to fill the front rank, so it is narrower than the ranks behind it.
  local ranks_behind = math.max(depth - 1, 2)
  local width_behind = math.ceil((count - fighters) / ranks_behind)
  return layout.rows(count, width_behind, fighters)
end

--- The parameter of a line whose front the player can draw to any width.
---@type acies.Param
layout.FILES = {
  description = "The men in its front rank, unless it has been given a depth. At 0 it takes its usual width.",
  default = 0, min = 0, step = 1,
}

--- Spots three abreast.
---@param roster acies.Roster
---@return acies.Spot[]
function layout.column(roster)
  return layout.rows(layout.size(roster), COLUMN_WIDTH)
end

--- A whole layout: a packed block that is as nearly square as possible.
---@param roster acies.Roster
---@return acies.SlotDefinition[]
function layout.square(roster)
  local count = layout.size(roster)
  local width = math.ceil(math.sqrt(count))
  local spots = layout.centred(layout.rows(count, width))
  return layout.deal(spots, roster)
end

return layout
