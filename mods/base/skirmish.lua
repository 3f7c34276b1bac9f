-- A new battle for every seed: woods, hills and a river between two armies of about the same cost.
local landscape = require("lib.landscape")
local maths = require("lib.maths")

-- Columns at each end that are kept clear for the armies.
local CAMP = 10
-- How far each army stands from its edge of the map, and how far its shooters and its wing stand from its centre.
local FROM_EDGE = 6
local FROM_CENTRE = 11
-- How far the river wanders from the middle of the map.
local RIVER_STRAY = 4
-- Above 1, a hill reaches its full height short of its centre, and so has a flat top.
local HILL_STEEPNESS = 1.3

-- Each army takes one body from each list. All in a list cost about the same.
local CENTRES = {
  { type = "closed_line", units = { swordsman = 18 } },
  { type = "closed_line", units = { legionary = 15 } },
  { type = "closed_line", units = { swordsman = 15, hero = 1 } },
  { type = "closed_line", units = { spearman = 12, swordsman = 6 } },
}
local SHOOTERS = {
  { type = "open_line", units = { archer = 11 } },
  { type = "skirmish", units = { javelineer = 10 } },
}
local WINGS = {
  { type = "closed_line", units = { cavalry = 9 } },
  { type = "wedge", units = { swordsman = 15, hero = 1 } },
  { type = "closed_line", units = { swordsman = 14, archer = 6 } },
}

--- Open ground stands in for a terrain that another mod has removed.
---@param terrain string
---@param symbol string
---@return string
local function symbol_of(terrain, symbol)
  return acies.exists("terrain", terrain) and symbol or "."
end

--- A random tile that is at least `margin` columns from each end of the map.
---@param dice acies.Dice
---@param grid acies.Grid
---@param margin integer
---@return acies.Tile
local function random_tile(dice, grid, margin)
  local x = margin + dice:random(#grid[1] - 2 * margin) - 1
  local y = dice:random(#grid) - 1
  return { x = x, y = y }
end

--- Raises three or four hills, each two or three levels high.
---@param dice acies.Dice
---@param elevation acies.Grid
local function add_hills(dice, elevation)
  for _ = 1, 2 + dice:random(2) do
    local top = 1 + dice:random(2)
    local centre = random_tile(dice, elevation, CAMP - 2)
    local radius = 2 * top + dice:random(3)
    landscape.patch(elevation, dice, centre, radius, function(old, depth)
      local level = math.min(math.ceil(HILL_STEEPNESS * top * depth), top)
      return math.max(old, level)
    end)
  end
end

--- Plants four to six woods.
---@param dice acies.Dice
---@param terrain acies.Grid
local function add_woods(dice, terrain)
  local forest = symbol_of("forest", "f")
  for _ = 1, 3 + dice:random(3) do
    local centre = random_tile(dice, terrain, CAMP + 4)
    local radius = 1.5 + dice:random(4) / 2
    landscape.patch(terrain, dice, centre, radius, function() return forest end)
  end
end

--- The rows in which the river can be crossed. Each third of it has a ford of five or six rows.
---@param dice acies.Dice
---@param height integer
---@return table<integer, boolean>
local function ford_rows(dice, height)
  local fords = {}
  local third = math.floor(height / 3)
  for part = 0, 2 do
    local first = part * third + dice:random(third - 5)
    local last = first + 3 + dice:random(2)
    for y = first, last do
      fords[y] = true
    end
  end
  return fords
end

--- Runs a river two tiles wide down the middle of the map, in a valley that rises a level for every two tiles.
---@param dice acies.Dice
---@param terrain acies.Grid
---@param elevation acies.Grid
local function add_river(dice, terrain, elevation)
  local width = #terrain[1]
  local height = #terrain
  local fords = ford_rows(dice, height)
  for y, column in ipairs(landscape.course(dice, height, math.floor(width / 2), RIVER_STRAY)) do
    local river = fords[y] and symbol_of("mud", "m") or symbol_of("water", "~")
    terrain[y][column] = river
    terrain[y][column + 1] = river

    for x = 1, width do
      local valley = math.floor(math.abs(x - column - 0.5) / 2)
      elevation[y][x] = math.min(elevation[y][x] --[[@as integer]], valley)
    end
  end
end

--- Another mod may have removed some of base's troops or formations.
---@param body acies.ScenarioFormation
---@return boolean
local function is_available(body)
  if not acies.exists("formation", body.type --[[@as string]]) then return false end
  for unit in pairs(body.units) do
    if not acies.exists("unit", unit) then return false end
  end
  return true
end

--- Picks one of the bodies that are available. Nil if none is.
---@param dice acies.Dice
---@param choices acies.ScenarioFormation[]
---@return acies.ScenarioFormation?
local function pick(dice, choices)
  local available = {}
  for _, body in ipairs(choices) do
    if is_available(body) then available[#available + 1] = body end
  end
  if #available == 0 then return nil end
  return available[dice:random(#available)]
end

---@param dice acies.Dice
---@param x integer
---@param height integer
---@param facing acies.Facing
---@return acies.ScenarioFormation[]
local function army(dice, x, height, facing)
  local middle = math.floor(height / 2)
  local to_wing = maths.random_sign(dice) * FROM_CENTRE
  local parts = {
    { choices = CENTRES, y = middle },
    { choices = SHOOTERS, y = middle - to_wing },
    { choices = WINGS, y = middle + to_wing },
  }

  local bodies = {}
  for _, part in ipairs(parts) do
    local body = pick(dice, part.choices)
    if body then
      bodies[#bodies + 1] = { type = body.type, units = body.units, at = { x, part.y }, facing = facing }
    end
  end
  return bodies
end

acies.register_scenario("skirmish", {
  description = "Woods, hills and a river with three fords. Each seed gives another field and other armies.",
  objective = "Break the enemy's army.",
  group = "Battles", order = 2,
  build = function(dice)
    local width = 46 + dice:random(10)
    local height = 34 + dice:random(4)
    local terrain = landscape.grid(width, height, ".")
    local elevation = landscape.grid(width, height, 0)
    add_hills(dice, elevation)
    add_woods(dice, terrain)
    add_river(dice, terrain, elevation)

    return {
      terrain = landscape.rows(terrain), elevation = landscape.rows(elevation),
      sides = {
        { name = "West", player = "Human", formations = army(dice, FROM_EDGE, height, "E") },
        { name = "East", formations = army(dice, width - 1 - FROM_EDGE, height, "W") },
      },
    }
  end,
})
