-- Pieces for drawing a map in a scenario's `build`. Other mods get them with `require("base:lib.landscape")`.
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
    for x = 1, width do grid[y][x] = fill end
  end
  return grid
end

--- As a scenario's `terrain` and `elevation` take it.
---@param grid acies.Grid
---@return string[]
function landscape.rows(grid)
  local rows = {}
  for y, row in ipairs(grid) do rows[y] = table.concat(row) end
  return rows
end

--- Repaints an uneven patch. `paint` gets what a tile has, and how far inside it is: 1 at the centre, 0 at the rim.
---@param grid acies.Grid
---@param dice acies.Dice
---@param centre acies.Tile
---@param radius number
---@param paint fun(old: any, depth: number): string|integer
function landscape.patch(grid, dice, centre, radius, paint)
  local wide, high, lean = radius * (7 + dice:random(5)) / 10, radius * (7 + dice:random(5)) / 10, dice:random(9) - 5
  for y, row in ipairs(grid) do
    for x, old in ipairs(row) do
      local dy = (y - 1 - centre.y) / high
      local dx = (x - 1 - centre.x) / wide + dy * lean / 8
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
  local columns, x, drift = {}, middle + dice:random(2 * stray + 1) - stray - 1, 0
  for y = 1, height do
    if dice:random(3) == 1 then drift = dice:random(3) - 2 end
    x = math.max(middle - stray, math.min(x + drift * (y % 2), middle + stray))
    columns[y] = x
  end
  return columns
end

return landscape
