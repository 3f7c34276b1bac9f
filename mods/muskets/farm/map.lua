local map = { FARM = { 17, 11 } }

local WIDTH, HEIGHT = 35, 23

-- Each is a symbol and a rectangle: left, top, right, bottom.
local FEATURES = {
  { "y", 15, 9, 19, 13 },
  { "#", 17, 8, 18, 8 },
  { "#", 16, 14, 17, 14 },
  { "h", 11, 4, 15, 4 },
  { "h", 19, 18, 23, 18 },
}

--- The ground about the farm. The bogs lie differently for each seed.
---@param dice acies.Dice
---@return string[] terrain
---@return string[] elevation
function map.draw(dice)
  local north, south = 18 + dice:random(5), 8 + dice:random(5)
  local features = { { "b", north, 2, north + 3, 5 }, { "b", south, 17, south + 3, 20 }, unpack(FEATURES) }
  local terrain, elevation = {}, {}
  for y = 0, HEIGHT - 1 do
    local row, levels = {}, {}
    for x = 0, WIDTH - 1 do
      row[x + 1] = "."
      for _, it in ipairs(features) do
        if x >= it[2] and y >= it[3] and x <= it[4] and y <= it[5] then row[x + 1] = it[1] end
      end
      -- A ridge along each army's edge, for its guns.
      levels[x + 1] = math.min(x, WIDTH - 1 - x) < 7 and 1 or 0
    end
    terrain[y + 1], elevation[y + 1] = table.concat(row), table.concat(levels)
  end
  return terrain, elevation
end

return map
