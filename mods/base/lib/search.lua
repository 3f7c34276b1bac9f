-- Where to go when no enemy is in sight: to where one was last known to be, else straight across the map, then from
-- cell to cell until all of it has been swept, and then again, looking into the woods on the way.
local maths = require("lib.maths")
local register_numbers = require("lib.numbers")
local sightings = require("lib.sightings")
local stored = require("lib.stored")

local search = {}

local numbers = register_numbers("Searching", "search", {
  last_turn_to_cross = { 2, "Only those who begin to search by this turn go straight across the map.", whole = true },
  cell_margin = { 2, "The map is swept in cells that are this much wider than the searcher's sight.", max = 100 },
  thicket_width = { 3, "Woods are searched in squares this wide.", whole = true, min = 1, max = 20 },
  thicket_range = { 7, "A searcher looks into woods that are at most this far away.", whole = true, max = 20 },
  sight_to_arrive = {
    6, "A searcher has arrived when his sight is this many times the distance to his goal.", min = 1,
  },
  turns_per_tile = { 2, "A searcher allows this many turns for each tile of the way before he gives up.", max = 100 },
  spare_turns = {
    10, "A searcher allows this many more turns before he gives up on a goal.", whole = true, max = 1000,
  },
})

-- An actor that goes straight across looks for a goal at these intervals.
local CROSSING_INTERVAL = 4
-- On a large map the cells are widened, so that there are at most this many across it.
local MOST_CELLS_ACROSS = 16
-- A visit to a cell counts for more than the square of any distance.
local VISIT_COST = 1e7
local TRIES_IN_A_CELL = 9

--- The map, divided into cells that are numbered from 0, row by row.
---@class acies.SearchGrid
---@field columns integer
---@field rows integer
---@field cell_width number
---@field cell_height number

---@param actor acies.Actor
---@return number
local function sight_of(actor)
  local viewer = actor.commander or actor
  return viewer:stat("sight")
end

--- The farthest place toward the far side of the map that the actor can get to.
---@param battle acies.Battle
---@param actor acies.Actor
---@return acies.Tile?
local function across(battle, actor)
  local middle = { x = math.floor(battle.width / 2), y = math.floor(battle.height / 2) }
  local facing = actor.facing
  local ahead = battle:step(actor, facing)
  local toward_middle = (ahead.x - actor.x) * (middle.x - actor.x) + (ahead.y - actor.y) * (middle.y - actor.y)
  if toward_middle <= 0 then
    facing = battle:direction(actor, middle) or facing
  end

  for steps = math.max(battle.width, battle.height), CROSSING_INTERVAL, -CROSSING_INTERVAL do
    local place = battle:step(actor, facing, steps)
    if battle:connected(actor, place) then return place end
  end
  return nil
end

---@param battle acies.Battle
---@param actor acies.Actor
---@return acies.SearchGrid
local function grid_for(battle, actor)
  local size = sight_of(actor) + numbers.cell_margin
  local columns = math.min(math.ceil(battle.width / size), MOST_CELLS_ACROSS)
  local rows = math.min(math.ceil(battle.height / size), MOST_CELLS_ACROSS)
  return { columns = columns, rows = rows, cell_width = battle.width / columns, cell_height = battle.height / rows }
end

--- The nearest of the cells that have been visited least often. The dice break ties.
---@param battle acies.Battle
---@param actor acies.Actor
---@param grid acies.SearchGrid
---@param visits table<integer, integer>
---@return integer
local function least_visited_cell(battle, actor, grid, visits)
  local x = actor.x
  local y = actor.y
  local best = 0
  local least_cost = math.huge
  for cell = 0, grid.columns * grid.rows - 1 do
    local dx = (cell % grid.columns + 0.5) * grid.cell_width - x
    local dy = (math.floor(cell / grid.columns) + 0.5) * grid.cell_height - y
    local cost = (visits[cell] or 0) * VISIT_COST + dx * dx + dy * dy
    if cost < least_cost or (cost == least_cost and battle:random(2) == 1) then
      best = cell
      least_cost = cost
    end
  end
  return best
end

--- The middle of a cell on the first try. Later tries pick any tile, and so in time look behind every wood.
---@param battle acies.Battle
---@param grid acies.SearchGrid
---@param cell integer
---@param is_first_try boolean
---@return acies.Tile
local function tile_in_cell(battle, grid, cell, is_first_try)
  local share_across = 0.5
  local share_down = 0.5
  if not is_first_try then
    share_across = (battle:random(100) - 1) / 100
    share_down = (battle:random(100) - 1) / 100
  end

  local column = cell % grid.columns
  local row = math.floor(cell / grid.columns)
  return {
    x = math.floor((column + share_across) * grid.cell_width),
    y = math.floor((row + share_down) * grid.cell_height),
  }
end

--- A place in the nearest of the cells that the side has been sent to least often.
---@param battle acies.Battle
---@param actor acies.Actor
---@return acies.Tile? place
---@return boolean? again Whether the side has been there before.
local function next_cell(battle, actor)
  local grid = grid_for(battle, actor)

  -- Those of a side who see about as far share the work.
  local party = actor.side .. " " .. grid.columns .. " " .. grid.rows
  local parties = stored(battle, "swept")
  parties[party] = parties[party] or {}
  local swept = parties[party]

  -- A plain table is quicker to read than storage.
  local visits = {}
  for cell, count in pairs(swept) do
    visits[cell] = count
  end
  local cell = least_visited_cell(battle, actor, grid, visits)
  local earlier_visits = visits[cell] or 0
  swept[cell] = earlier_visits + 1

  for try = 1, TRIES_IN_A_CELL do
    local place = tile_in_cell(battle, grid, cell, earlier_visits == 0 and try == 1)
    if battle:connected(actor, place) then return place, earlier_visits > 0 end
  end
  return nil
end

--- Whether a tile blocks sight, or is off the map.
---@param battle acies.Battle
---@param x integer
---@param y integer
---@return boolean
local function hides(battle, x, y)
  local terrain = battle:terrain({ x, y })
  return not terrain or terrain.hides
end

---@param battle acies.Battle
---@param x integer
---@param y integer
---@return boolean
local function is_hidden_all_round(battle, x, y)
  return hides(battle, x - 1, y) and hides(battle, x + 1, y) and hides(battle, x, y - 1) and hides(battle, x, y + 1)
end

--- A place nearby that is hidden on all four sides, in a thicket that the side has not yet looked into.
---@param battle acies.Battle
---@param actor acies.Actor
---@return acies.Tile?
local function next_thicket(battle, actor)
  local from_x = actor.x
  local from_y = actor.y
  local searched = stored(battle, "thickets")
  local best = nil
  local best_key = nil
  local least_distance = math.huge
  local range = numbers.thicket_range
  local width = numbers.thicket_width

  -- The scan starts from a random corner, so that ties favour no direction.
  local step = maths.random_sign(battle)
  for y = from_y - step * range, from_y + step * range, step do
    for x = from_x - step * range, from_x + step * range, step do
      local distance = (x - from_x) ^ 2 + (y - from_y) ^ 2
      if distance < least_distance and is_hidden_all_round(battle, x, y) then
        local place = { x = x, y = y }
        local key = actor.side .. " " .. math.floor(x / width) .. " " .. math.floor(y / width)
        if not searched[key] and battle:connected(actor, place) then
          best = place
          best_key = key
          least_distance = distance
        end
      end
    end
  end

  if best_key then searched[best_key] = true end
  return best
end

--- Picks the goal that follows `last_goal`, or the first one.
---@param battle acies.Battle
---@param actor acies.Actor
---@param last_goal { again: boolean? }?
---@return acies.Tile? place
---@return boolean? again Whether the side is going over ground that it has swept before.
local function next_goal(battle, actor, last_goal)
  if last_goal and last_goal.again then
    local thicket = next_thicket(battle, actor)
    if thicket then return thicket, true end
  elseif not last_goal and battle.turn <= numbers.last_turn_to_cross then
    local far_side = across(battle, actor)
    if far_side then return far_side end
  end
  return next_cell(battle, actor)
end

--- The place that an actor should make for now.
---@param battle acies.Battle
---@param actor acies.Actor
---@return acies.Place
function search.goal(battle, actor)
  local sighting = sightings.last(battle, actor.side)
  if sighting and battle:connected(actor, sighting) then return sighting end

  local goals = stored(battle, "search_goals")
  local goal = goals[actor]
  if goal then
    local place = { x = goal.x, y = goal.y }
    local is_near = battle:distance(actor, place) <= sight_of(actor) / numbers.sight_to_arrive
    local has_arrived = is_near and battle:clear_line(actor, place)
    if not has_arrived and battle.turn <= goal.give_up then return place end
  end

  local place, again = next_goal(battle, actor, goal)
  place = place or { x = actor.x, y = actor.y }
  local give_up = battle.turn + numbers.turns_per_tile * battle:distance(actor, place) + numbers.spare_turns
  goals[actor] = { x = place.x, y = place.y, give_up = give_up, again = again }
  return place
end

return search
