-- Each seed gives a map, an army that both sides get, and the end at which the first side starts.
local landscape = require("base:lib.landscape")

acies.register_setting("country", { choices = { "any", "open", "hills", "woods", "river", "broken" } })
acies.register_setting("bodies", { description = "At 0, two to four.", default = 0, min = 0, max = 8, step = 1 })
acies.register_setting("share", { description = "Of the first side's men.", default = 1, min = 0.5, max = 1 })

local COUNTRIES, CAMP, FRONTAGE = { "open", "hills", "woods", "river", "broken" }, 11, 13

-- The type of formation, and the least and most of each unit.
local FOOT = {
  { "closed_line", { swordsman = { 12, 24 } } },
  { "closed_line", { spearman = { 12, 22 } } },
  { "closed_line", { legionary = { 12, 20 } } },
  { "closed_line", { swordsman = { 12, 16 }, archer = { 4, 6 } } },
  { "wedge", { swordsman = { 12, 16 }, hero = { 1, 1 } } },
}
local OTHERS = {
  { "open_line", { archer = { 12, 14 } } },
  { "skirmish", { javelineer = { 12, 13 } } },
  { "closed_line", { cavalry = { 12, 13 } } },
  { "closed_line", { swordsman = { 12, 16 } }, true },
  unpack(FOOT),
}

local function draw(dice, country, width, height)
  local terrain, elevation = landscape.grid(width, height, "."), landscape.grid(width, height, 0)
  local function patches(count, grid, margin, radius, paint)
    for _ = 1, count do
      local at = { x = margin + dice:random(width - 2 * margin), y = dice:random(height) }
      landscape.patch(grid, dice, at, radius + dice:random(3), paint)
    end
  end
  if country == "hills" or country == "broken" then
    patches(5, elevation, 6, 5, function(old, depth) return math.max(old, math.ceil(3 * depth)) end)
  end
  if country == "woods" or country == "broken" then patches(7, terrain, CAMP + 5, 1, function() return "f" end) end
  if country == "broken" then patches(3, terrain, CAMP + 5, 0, function() return "#" end) end
  if country == "river" then
    local one, other = dice:random(height - 8), dice:random(height - 8)
    for y, x in ipairs(landscape.course(dice, height, math.floor(width / 2), 5)) do
      local symbol = (y >= one and y < one + 7 or y >= other and y < other + 5) and "m" or "~"
      terrain[y][x], terrain[y][x + 1] = symbol, symbol
    end
  end
  return landscape.rows(terrain), landscape.rows(elevation)
end

acies.register_scenario("arena", {
  build = function(dice)
    local country, count = acies.setting("country"), acies.setting("bodies")
    country = country == "any" and COUNTRIES[dice:random(#COUNTRIES)] or country
    count = count == 0 and 1 + dice:random(3) or count
    local width, height = 46 + dice:random(12), FRONTAGE * count + 8 + dice:random(8)
    local sides, swapped = { { name = "Ours", formations = {} }, { name = "Theirs", formations = {} } }, dice:random(2)
    local place = dice:random(count)
    for i = 1, count do
      local choices = i == 1 and FOOT or OTHERS
      local kind, ranges, loose = unpack(choices[dice:random(#choices)])
      local y = math.floor(height / 2 + ((i + place) % count - (count - 1) / 2) * FRONTAGE)
      local fill = dice:random(100) / 100
      for number, side in ipairs(sides) do
        local units, is_west = {}, number == swapped
        for unit, range in pairs(ranges) do
          local men = math.floor(range[1] + fill * (range[2] - range[1]))
          units[unit] = math.floor(men * (number == 1 and acies.setting("share") or 1) + 0.5)
        end
        side.formations[i] = {
          type = kind, units = units, loose = loose,
          at = { is_west and 7 or width - 8, y }, facing = is_west and "E" or "W",
        }
      end
    end
    local terrain, elevation = draw(dice, country, width, height)
    return { terrain = terrain, elevation = elevation, sides = sides }
  end,
})
