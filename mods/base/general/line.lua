-- Drawing the army up: a role and a station for every body, from a plan's few choices.
local geometry = require("general.geometry")

local line = {}

--- What a plan decides.
---@class acies.Orders
---@field place acies.Tile The middle of the front.
---@field reach? number The line goes in once the enemy is this near. Default when it can get there in a turn.
---@field stays? boolean Whether bodies keep to the ground, and do not move across to be opposite an enemy.
---@field horse? "wing"|"guard"|"line" The role of horse. Default "wing".
---@field screen? boolean Whether shooters stand before the line.
---@field refused? integer The end that hangs back: 1 for the right, -1 for the left.
---@field yields? boolean Whether the middle gives ground, so that the ends close on those who follow it.
---@field reserve? boolean Whether one body waits behind the line.
---@field files? integer The most files that there is room for.

---@class acies.Station
---@field body acies.Body
---@field role string
---@field place acies.Tile
---@field facing acies.Facing
---@field orders acies.Orders
---@field opposite? acies.Body The enemy that it is to take on.
---@field is_inner? boolean Whether it has others of the line on both sides.

-- The empty files between neighbours: the fewest, what a wing between them needs, and the most.
local LEAST_GAP = 1
local WING_GAP = 7
local WIDEST_GAP = 9
-- How far behind the front each role waits.
local BEHIND = { line = 0, wing = 2, guard = 3, reserve = 6, shoot = 0, follow = 7 }
local SCREEN_AHEAD = 3
local REFUSED_SLOPE = 0.4
-- How far a body moves across to be opposite an enemy.
local MOST_SHIFT = 6
-- In an army with more bodies of foot than this, those that stand behind others are a second line.
local MOST_IN_ONE_LINE = 4

---@param field acies.Field
---@param body acies.Body
---@param facing acies.Facing
---@return boolean
local function is_behind_another(field, body, facing)
  for _, other in ipairs(field.own) do
    local ahead, right = geometry.relative(body, facing, other)
    if other.arm == "foot" and ahead >= 4 and math.abs(right) < other.half_width then return true end
  end
  return false
end

--- A role for each body that is not a wing of another.
---@param field acies.Field
---@param orders acies.Orders
---@param facing acies.Facing
---@param wings table<acies.Body, acies.Wing>
---@return acies.Station[]
local function cast(field, orders, facing, wings)
  local foot = {}
  for _, body in ipairs(field.own) do
    if body.arm == "foot" and not wings[body] then foot[#foot + 1] = body end
  end
  local spare = orders.reserve and #foot > 1 and geometry.best(foot, function(body)
    return -geometry.relative(field.ours, facing, body) - body.worth / field.ours.worth
  end)
  local stations = {}
  for _, body in ipairs(field.own) do
    local role = "line"
    if body.arm == "baggage" then
      role = "follow"
    elseif body.arm == "shot" then
      role = "shoot"
    elseif body.arm == "horse" then
      role = #foot > 0 and (orders.horse or "wing") or "line"
    elseif body == spare or #foot > MOST_IN_ONE_LINE and is_behind_another(field, body, facing) then
      role = "reserve"
    end
    if not wings[body] then
      stations[#stations + 1] = { body = body, role = role, facing = facing, orders = orders, place = orders.place }
    end
  end
  return stations
end

--- How far to the right of the army's middle each station of the front is. They keep their order, and their gaps
--- within limits.
---@param front acies.Station[] From left to right.
---@param rights table<acies.Station, number> Where they are now.
---@param hands table<acies.Body, table<integer, boolean>> The sides on which each body has a wing.
---@return table<acies.Station, number>
local function spaced(front, rights, hands)
  local spread = {}
  local total = 0
  local worth = 0
  for i, station in ipairs(front) do
    local before = front[i - 1]
    spread[station] = 0
    if before then
      local widths = before.body.half_width + station.body.half_width
      local has_wing = (hands[before.body] or {})[1] or (hands[station.body] or {})[-1]
      local gap = math.max(rights[station] - rights[before] - widths, has_wing and WING_GAP or LEAST_GAP)
      spread[station] = spread[before] + widths + math.min(gap, WIDEST_GAP)
    end
    total = total + (spread[station] - rights[station]) * station.body.worth
    worth = worth + station.body.worth
  end
  for _, station in ipairs(front) do spread[station] = spread[station] - total / worth end
  return spread
end

--- Gives each body of the line the enemy who is most nearly before its station, and moves the station opposite him.
---@param field acies.Field
---@param front acies.Station[]
local function pair_off(field, front)
  local matches = {}
  for i, station in ipairs(front) do
    for j, enemy in ipairs(station.role == "line" and field.enemies or {}) do
      local ahead, right = geometry.relative(station.place, station.facing, enemy)
      if enemy.formation and ahead > 0 and math.abs(right) <= MOST_SHIFT + enemy.half_width then
        local cost = math.abs(right) + ahead / 2 + (enemy.arm == "shot" and 4 or 0) + (i + j / 1e3) / 1e6
        matches[#matches + 1] = { station = station, enemy = enemy, right = right, cost = cost }
      end
    end
  end
  table.sort(matches, function(one, other) return one.cost < other.cost end)
  local taken = {}
  for _, pair in ipairs(matches) do
    local station = pair.station
    if not station.opposite and not taken[pair.enemy] then
      station.opposite = pair.enemy
      taken[pair.enemy] = true
      -- A narrower body need only be somewhere before him.
      local slack = math.max(pair.enemy.half_width - station.body.half_width - 2, 0)
      local shift = math.max(math.abs(pair.right) - slack, 0) * (pair.right < 0 and -1 or 1)
      station.place = geometry.offset(station.place, station.facing, 0, shift)
    end
  end
end

--- A station for each body that is not a wing of another.
---@param at acies.Situation
---@param orders acies.Orders
---@param wings table<acies.Body, acies.Wing>
---@return acies.Station[]
function line.stations(at, orders, wings)
  local field = at.field
  local facing = at.facing
  local stations = cast(field, orders, facing, wings)
  local rights = {}
  local front = {}
  for i, station in ipairs(stations) do
    local _, right = geometry.relative(at.here, facing, station.body.formation or station.body)
    rights[station] = right + i / 1e6
    local is_screen = station.role == "shoot" and orders.screen
    if station.role ~= "reserve" and station.role ~= "follow" and not is_screen then front[#front + 1] = station end
  end
  table.sort(front, function(one, other) return rights[one] < rights[other] end)
  local hands = {}
  for _, wing in pairs(wings) do
    hands[wing.main] = hands[wing.main] or {}
    hands[wing.main][wing.hand] = true
  end
  local spread = spaced(front, rights, hands)
  for i, station in ipairs(front) do station.is_inner = i > 1 and i < #front end
  for _, station in ipairs(stations) do
    local right = spread[station] or rights[station]
    local behind = station.role == "shoot" and orders.screen and -SCREEN_AHEAD or BEHIND[station.role]
    behind = behind + math.max(right * (orders.refused or 0), 0) * REFUSED_SLOPE
    station.place = geometry.offset(orders.place, facing, -behind, right)
  end
  pair_off(field, front)
  return stations
end

return line
