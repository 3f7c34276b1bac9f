-- Pieces for drawing a map in a scenario's `build`. Other mods get them with `require("base:lib.landscape")`.
local maths = require("lib.maths")

local landscape = {}

--- Rows from the top, each a list of symbols or digits. Both count from 1, so tile (x, y) is `grid[y + 1][x + 1]`.
---@alias acies.Grid (string|integer)[][]

---@param width integer
---@param height integer
---@param fill string|integer
---@return acies.Grid
function landscape.grid(width, height, fill)
  local grid = {}
  for y = 1, height do
    grid[y] = {}
    for x = 1, width do
      grid[y][x] = fill
    end
  end
  return grid
end

--- Joins a grid into the strings that a scenario's `terrain` and `elevation` take.
---@param grid acies.Grid
---@return string[]
function landscape.rows(grid)
  local rows = {}
  for y, row in ipairs(grid) do
    rows[y] = table.concat(row)
  end
  return rows
end

--- A random length, from 80% to 120% of `radius`.
---@param dice acies.Dice
---@param radius number
---@return number
local function varied(dice, radius)
  return radius * (7 + dice:random(5)) / 10
end

--- A random whole number from `-most` to `most`.
---@param dice acies.Dice
---@param most integer
---@return integer
local function random_offset(dice, most)
  return dice:random(2 * most + 1) - most - 1
end

--- Repaints an uneven patch. `paint` gets what a tile has, and how far inside it is: 1 at the centre, 0 at the rim.
---@param grid acies.Grid
---@param dice acies.Dice
---@param centre acies.Tile
---@param radius number
---@param paint fun(old: any, depth: number): string|integer
function landscape.patch(grid, dice, centre, radius, paint)
  -- The patch is an ellipse that leans a little to one side.
  local half_width = varied(dice, radius)
  local half_height = varied(dice, radius)
  local lean = random_offset(dice, 4) / 8

  for y, row in ipairs(grid) do
    for x, old in ipairs(row) do
      local dy = (y - 1 - centre.y) / half_height
      local dx = (x - 1 - centre.x) / half_width + dy * lean
      local depth = 1 - math.sqrt(dx * dx + dy * dy)
      if depth > 0 then row[x] = paint(old, depth) end
    end
  end
end

--- The column of a stream in each row. It wanders no more than `stray` from `middle`.
---@param dice acies.Dice
---@param height integer
---@param middle integer
---@param stray integer
---@return integer[]
function landscape.course(dice, height, middle, stray)
  local columns = {}
  local x = middle + random_offset(dice, stray)
  local drift = 0
  for y = 1, height do
    -- It picks a new direction in one row out of three, and moves over only in every other row.
    if dice:random(3) == 1 then drift = random_offset(dice, 1) end
    if y % 2 == 1 then x = x + drift end
    x = maths.clamp(x, middle - stray, middle + stray)
    columns[y] = x
  end
  return columns
end

return landscape
