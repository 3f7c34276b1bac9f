-- What the battles' `build` functions share. The side that won stands in the south, and faces north.
local landscape = require("base:lib.landscape")

local field = {}

---@param facing acies.Facing
---@return function
local function lines_facing(facing)
  ---@param name string
  ---@param x integer
  ---@param y integer
  ---@param units table<string, integer>
  ---@param depth integer
  ---@return acies.ScenarioFormation
  return function(name, x, y, units, depth)
    return {
      name = name, type = "closed_line", at = { x, y }, facing = facing, units = units, params = { depth = depth },
    }
  end
end

--- A Closed Line so many ranks deep, with the middle of its front on a tile.
field.south = lines_facing("N")
field.north = lines_facing("S")

--- A scenario's `objective`, which tells the player when the setting `what_if` is on.
---@param question string
---@return string?
function field.what_if(question)
  return acies.setting("what_if") and question or nil
end

--- A map, as a scenario's `terrain` or `elevation` takes it.
---@param width integer
---@param height integer
---@param tile fun(x: integer, y: integer): string|integer
---@return string[]
function field.map(width, height, tile)
  local grid = landscape.grid(width, height, ".")
  for y, row in ipairs(grid) do
    for x = 1, width do
      row[x] = tile(x - 1, y - 1)
    end
  end
  return landscape.rows(grid)
end

--- An uneven edge for a shore or a wood: 0, 1 or 2, changing slowly along a row or a column.
---@param along integer
---@return integer
function field.wobble(along)
  return math.abs(math.floor(along / 3) % 4 - 2)
end

return field
