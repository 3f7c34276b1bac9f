-- A new battle for every seed: woods, hills and a river between two armies of about the same cost.
local landscape = require("lib.landscape")

-- Columns at each end that are kept clear for the armies.
local CAMP = 10

-- Each army takes one body from each list. All in a list cost the same.
local CENTRES = {
  { type = "closed_line", units = { swordsman = 18 } },
  { type = "closed_line", units = { legionary = 15 } },
  { type = "closed_line", units = { swordsman = 14, hero = 1 } },
  { type = "closed_line", units = { spearman = 12, swordsman = 6 } },
}
local SHOOTERS = {
  { type = "open_line", units = { archer = 10 } },
  { type = "skirmish", units = { javelineer = 10 } },
}
local WINGS = {
  { type = "closed_line", units = { cavalry = 9 } },
  { type = "wedge", units = { swordsman = 14, hero = 1 } },
  { type = "closed_line", units = { swordsman = 12, archer = 6 } },
}

--- Open ground stands in for a terrain that another mod has removed.
---@param terrain string
---@param symbol string
---@return string
local function symbol_of(terrain, symbol)
  return acies.exists("terrain", terrain) and symbol or "."
end

---@param dice acies.Dice
---@param width integer
---@param height integer
---@return acies.Grid terrain, acies.Grid elevation
local function country(dice, width, height)
  local terrain, elevation = landscape.grid(width, height, "."), landscape.grid(width, height, 0)
  local function somewhere(margin)
    return { x = margin + dice:random(width - 2 * margin) - 1, y = dice:random(height) - 1 }
  end
  for _ = 1, 2 + dice:random(2) do
    local top = 1 + dice:random(2)
    landscape.patch(elevation, dice, somewhere(CAMP - 2), 2 * top + dice:random(3), function(old, depth)
      return math.max(old, math.min(math.ceil(1.3 * top * depth), top))
    end)
  end
  for _ = 1, 3 + dice:random(3) do
    local function wooded() return symbol_of("forest", "f") end
    landscape.patch(terrain, dice, somewhere(CAMP + 4), 1.5 + dice:random(4) / 2, wooded)
  end

  -- A ford in each third of the river.
  local fords, third = {}, math.floor(height / 3)
  for part = 0, 2 do
    local first = part * third + dice:random(third - 5)
    for y = first, first + 3 + dice:random(2) do fords[y] = true end
  end
  for y, column in ipairs(landscape.course(dice, height, math.floor(width / 2), 4)) do
    local river = fords[y] and symbol_of("mud", "m") or symbol_of("water", "~")
    terrain[y][column], terrain[y][column + 1] = river, river
    for x = 1, width do
      elevation[y][x] = math.min(elevation[y][x] --[[@as integer]], math.floor(math.abs(x - column - 0.5) / 2))
    end
  end
  return terrain, elevation
end

--- Another mod may have removed some of base's troops or formations.
---@param choices acies.ScenarioFormation[]
---@return acies.ScenarioFormation[]
local function available(choices)
  local found = {}
  for _, body in ipairs(choices) do
    local is_there = acies.exists("formation", body.type --[[@as string]])
    for unit in pairs(body.units) do is_there = is_there and acies.exists("unit", unit) end
    if is_there then found[#found + 1] = body end
  end
  return found
end

---@param dice acies.Dice
---@param x integer
---@param height integer
---@param facing acies.Facing
---@return acies.ScenarioFormation[]
local function army(dice, x, height, facing)
  local middle, wing, bodies = math.floor(height / 2), dice:random(2) * 2 - 3, {}
  for i, choices in ipairs({ available(CENTRES), available(SHOOTERS), available(WINGS) }) do
    if #choices > 0 then
      local body = choices[dice:random(#choices)]
      local y = middle + ({ 0, -11, 11 })[i] * wing
      bodies[#bodies + 1] = { type = body.type, units = body.units, at = { x, y }, facing = facing }
    end
  end
  return bodies
end

acies.register_scenario("skirmish", {
  description = "Woods, hills and a river with three fords. Each seed gives another field and other armies.",
  objective = "Break the enemy's army.",
  build = function(dice)
    local width, height = 46 + dice:random(10), 34 + dice:random(4)
    local terrain, elevation = country(dice, width, height)
    return {
      terrain = landscape.rows(terrain), elevation = landscape.rows(elevation),
      sides = {
        { name = "West", player = "Human", formations = army(dice, 6, height, "E") },
        { name = "East", formations = army(dice, width - 7, height, "W") },
      },
    }
  end,
})
