local map = { FARM = { 17, 11 } }

local WIDTH = 35
local HEIGHT = 23
-- A ridge this wide runs along each army's edge, for its guns.
local RIDGE_WIDTH = 7

--- A rectangle of one terrain.
---@class muskets.Feature
---@field symbol string
---@field left integer
---@field top integer
---@field right integer
---@field bottom integer

-- The yard, two barns and two hedges.
---@type muskets.Feature[]
local FEATURES = {
  { symbol = "y", left = 15, top = 9, right = 19, bottom = 13 },
  { symbol = "#", left = 17, top = 8, right = 18, bottom = 8 },
  { symbol = "#", left = 16, top = 14, right = 17, bottom = 14 },
  { symbol = "h", left = 11, top = 4, right = 15, bottom = 4 },
  { symbol = "h", left = 19, top = 18, right = 23, bottom = 18 },
}

--- A bog four tiles square.
---@param left integer
---@param top integer
---@return muskets.Feature
local function bog(left, top)
  return { symbol = "b", left = left, top = top, right = left + 3, bottom = top + 3 }
end

--- The terrain of a tile. Where features overlap, the later one is on top.
---@param features muskets.Feature[]
---@param x integer
---@param y integer
---@return string
local function symbol_at(features, x, y)
  local symbol = "."
  for _, feature in ipairs(features) do
    local is_inside = x >= feature.left and x <= feature.right and y >= feature.top and y <= feature.bottom
    if is_inside then symbol = feature.symbol end
  end
  return symbol
end

--- The ground about the farm. The bogs lie differently for each seed.
---@param dice acies.Dice
---@return string[] terrain
---@return string[] elevation
function map.draw(dice)
  local north_bog = bog(18 + dice:random(5), 2)
  local south_bog = bog(8 + dice:random(5), 17)
  local features = { north_bog, south_bog, unpack(FEATURES) }

  local terrain = {}
  local elevation = {}
  for y = 0, HEIGHT - 1 do
    local symbols = {}
    local levels = {}
    for x = 0, WIDTH - 1 do
      local from_edge = math.min(x, WIDTH - 1 - x)
      symbols[x + 1] = symbol_at(features, x, y)
      levels[x + 1] = from_edge < RIDGE_WIDTH and 1 or 0
    end
    terrain[y + 1] = table.concat(symbols)
    elevation[y + 1] = table.concat(levels)
  end
  return terrain, elevation
end

return map
