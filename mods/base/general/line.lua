-- Drawing the army up: a role and a station for every body, from a plan's few choices.
local geometry = require("general.geometry")
local register_numbers = require("lib.numbers")

local line = {}

local numbers = register_numbers("General's stations", "stations", {
  least_gap = { 1, "Neighbours have at least this many empty files between them.", max = 50 },
  wing_gap = { 7, "Neighbours with a wing between them have at least this many empty files for it.", max = 50 },
  widest_gap = { 9, "Neighbours have at most this many empty files between them.", max = 50 },
  wing_behind = { 2, "Horse on the wings waits this far behind the front.", max = 50 },
  guard_behind = { 3, "Horse that guards a flank waits this far behind the front.", max = 50 },
  reserve_behind = { 6, "A reserve waits this far behind the front.", max = 50 },
  shooters_behind = { 0, "Shooters who are not a screen wait this far behind the front.", max = 50 },
  baggage_behind = { 7, "The unarmed keep this far behind the front.", max = 50 },
  screen_ahead = { 3, "Shooters who screen the front stand this far before it.", max = 50 },
  refused_slope = { 0.4, "A refused end hangs back this far for each tile from the middle.", max = 5 },
  most_shift = { 6, "A body moves at most this far across to be opposite an enemy.", max = 100 },
  most_in_one_line = {
    4, "With more bodies of foot than this, those that stand behind others are a second line.", whole = true,
  },
  line_spacing = { 4, "A body is behind another whose middle is at least this far ahead of its own.", min = 1 },
  ahead_cost = { 0.5, "In pairing off, each tile ahead counts as this many tiles to the side.", max = 100 },
  shooter_penalty = { 4, "In pairing off, shooters count as this many tiles farther to the side.", max = 100 },
  end_margin = { 2, "A body that is narrower than its enemy keeps this many files inside his end.", max = 50 },
})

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

---@param field acies.Field
---@param body acies.Body
---@param facing acies.Facing
---@return boolean
local function is_behind_another(field, body, facing)
  local line_spacing = numbers.line_spacing
  for _, other in ipairs(field.own) do
    local ahead, right = geometry.relative(body, facing, other)
    if other.branch == "foot" and ahead >= line_spacing and math.abs(right) < other.half_width then
      return true
    end
  end
  return false
end

--- The body of foot to keep in reserve: the rearmost, and of those the smallest.
---@param field acies.Field
---@param foot acies.Body[]
---@param facing acies.Facing
---@return acies.Body?
local function pick_reserve(field, foot, facing)
  if #foot < 2 then return nil end

  local reserve = geometry.best(foot, function(body)
    local ahead = geometry.relative(field.ours, facing, body)
    return -ahead - body.worth / field.ours.worth
  end)
  return reserve
end

--- A role for each body that is not a wing of another.
---@param field acies.Field
---@param orders acies.Orders
---@param facing acies.Facing
---@param wings table<acies.Body, acies.Wing>
---@return acies.Station[]
local function assign_roles(field, orders, facing, wings)
  local foot = {}
  for _, body in ipairs(field.own) do
    if body.branch == "foot" and not wings[body] then foot[#foot + 1] = body end
  end
  local reserve = orders.reserve and pick_reserve(field, foot, facing)
  local has_second_line = #foot > numbers.most_in_one_line

  local stations = {}
  for _, body in ipairs(field.own) do
    local role = "line"
    if body.branch == "baggage" then
      role = "follow"
    elseif body.branch == "shot" then
      role = "shoot"
    elseif body.branch == "horse" then
      if #foot > 0 then role = orders.horse or "wing" end
    elseif body == reserve or (has_second_line and is_behind_another(field, body, facing)) then
      role = "reserve"
    end
    if not wings[body] then
      stations[#stations + 1] = { body = body, role = role, facing = facing, orders = orders, place = orders.place }
    end
  end
  return stations
end

--- The sides on which each body has a wing.
---@param wings table<acies.Body, acies.Wing>
---@return table<acies.Body, table<integer, boolean>>
local function hands_with_wings(wings)
  local hands = {}
  for _, wing in pairs(wings) do
    hands[wing.main] = hands[wing.main] or {}
    hands[wing.main][wing.hand] = true
  end
  return hands
end

--- Whether either of two neighbours has a wing in the gap between them.
---@param hands table<acies.Body, table<integer, boolean>>
---@param left acies.Body
---@param right acies.Body
---@return boolean
local function has_wing_between(hands, left, right)
  if hands[left] and hands[left][geometry.RIGHT] then return true end
  return hands[right] ~= nil and hands[right][geometry.LEFT] == true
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
      local least_gap = has_wing_between(hands, before.body, station.body) and numbers.wing_gap or numbers.least_gap
      local gap = math.max(rights[station] - rights[before] - widths, least_gap)
      spread[station] = spread[before] + widths + math.min(gap, numbers.widest_gap)
    end
    total = total + (spread[station] - rights[station]) * station.body.worth
    worth = worth + station.body.worth
  end

  -- Shift the whole front, so that its centre of weight stays where it is.
  for _, station in ipairs(front) do
    spread[station] = spread[station] - total / worth
  end
  return spread
end

--- A body of the line and an enemy whom it could take on.
---@class acies.Match
---@field station acies.Station
---@field enemy acies.Body
---@field right number How far to the right of the station he is.
---@field cost number

--- Every match for the bodies of the line, the best first.
---@param field acies.Field
---@param front acies.Station[]
---@return acies.Match[]
local function possible_matches(field, front)
  local most_shift = numbers.most_shift
  local shooter_penalty = numbers.shooter_penalty
  local ahead_cost = numbers.ahead_cost
  local matches = {}
  for i, station in ipairs(front) do
    if station.role == "line" then
      for j, enemy in ipairs(field.enemies) do
        local ahead, right = geometry.relative(station.place, station.facing, enemy)
        if enemy.formation and ahead > 0 and math.abs(right) <= most_shift + enemy.half_width then
          local penalty = enemy.branch == "shot" and shooter_penalty or 0
          local tie_break = (i + j / 1e3) / 1e6
          local cost = math.abs(right) + ahead * ahead_cost + penalty + tie_break
          matches[#matches + 1] = { station = station, enemy = enemy, right = right, cost = cost }
        end
      end
    end
  end
  table.sort(matches, function(one, other) return one.cost < other.cost end)
  return matches
end

--- Gives each body of the line the enemy who is most nearly before its station, and moves the station opposite him.
---@param field acies.Field
---@param front acies.Station[]
local function pair_off(field, front)
  local taken = {}
  for _, match in ipairs(possible_matches(field, front)) do
    local station = match.station
    if not station.opposite and not taken[match.enemy] then
      station.opposite = match.enemy
      taken[match.enemy] = true

      -- A narrower body need only be somewhere before him.
      local slack = math.max(match.enemy.half_width - station.body.half_width - numbers.end_margin, 0)
      local shift = math.max(math.abs(match.right) - slack, 0)
      local hand = match.right < 0 and geometry.LEFT or geometry.RIGHT
      station.place = geometry.offset(station.place, station.facing, 0, shift * hand)
    end
  end
end

---@param station acies.Station
---@return boolean
local function is_screen(station)
  return station.role == "shoot" and station.orders.screen == true
end

--- Whether a station is one of those that stand side by side, and not before or behind them.
---@param station acies.Station
---@return boolean
local function is_in_front(station)
  return station.role ~= "reserve" and station.role ~= "follow" and not is_screen(station)
end

--- How far behind the front each role waits.
---@return table<string, number>
local function distances_behind()
  return {
    line = 0,
    wing = numbers.wing_behind,
    guard = numbers.guard_behind,
    reserve = numbers.reserve_behind,
    shoot = numbers.shooters_behind,
    follow = numbers.baggage_behind,
  }
end

--- A station for each body that is not a wing of another.
---@param situation acies.Situation
---@param orders acies.Orders
---@param wings table<acies.Body, acies.Wing>
---@return acies.Station[]
function line.stations(situation, orders, wings)
  local field = situation.field
  local facing = situation.facing
  local stations = assign_roles(field, orders, facing, wings)

  local rights = {}
  local front = {}
  for i, station in ipairs(stations) do
    local _, right = geometry.relative(situation.here, facing, station.body.formation or station.body)
    local tie_break = i / 1e6
    rights[station] = right + tie_break
    if is_in_front(station) then front[#front + 1] = station end
  end
  table.sort(front, function(one, other) return rights[one] < rights[other] end)
  for i, station in ipairs(front) do
    station.is_inner = i > 1 and i < #front
  end

  local spread = spaced(front, rights, hands_with_wings(wings))
  local behind_by_role = distances_behind()
  for _, station in ipairs(stations) do
    local right = spread[station] or rights[station]
    local behind = is_screen(station) and -numbers.screen_ahead or behind_by_role[station.role]
    if orders.refused then
      behind = behind + math.max(right * orders.refused, 0) * numbers.refused_slope
    end
    station.place = geometry.offset(orders.place, facing, -behind, right)
  end

  pair_off(field, front)
  return stations
end

return line
