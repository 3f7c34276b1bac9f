-- Where to go when no enemy is in sight: to where one was last known to be, else straight across the map, then from
-- cell to cell until all of it has been swept, and then again, looking into the woods on the way.
local sightings = require("lib.sightings")
local stored = require("lib.stored")
local search = {}

local MOST_CELLS_ACROSS = 16
-- Woods are searched in squares this wide, which is what a unit among trees can see.
local THICKET = 3
local NEARBY = 7

---@param actor acies.Actor
---@return number
local function sight_of(actor)
  return (actor.kind == "formation" and actor.commander or actor):stat("sight")
end

--- As far as the ground allows toward the far side of the map.
---@param battle acies.Battle
---@param actor acies.Actor
---@return acies.Tile?
local function across(battle, actor)
  local middle = { x = math.floor(battle.width / 2), y = math.floor(battle.height / 2) }
  local way, ahead = actor.facing, battle:step(actor, actor.facing)
  if (ahead.x - actor.x) * (middle.x - actor.x) + (ahead.y - actor.y) * (middle.y - actor.y) <= 0 then
    way = battle:direction(actor, middle) or way
  end
  for steps = math.max(battle.width, battle.height), 4, -4 do
    local place = battle:step(actor, way, steps)
    if battle:connected(actor, place) then return place end
  end
end

--- A place in the nearest of the cells that the side has been sent to least often.
---@param battle acies.Battle
---@param actor acies.Actor
---@return acies.Tile? place
---@return boolean? again Whether the side has been there before.
local function next_cell(battle, actor)
  local width, height, x, y = battle.width, battle.height, actor.x, actor.y
  local size = sight_of(actor) + 2
  local columns = math.min(math.ceil(width / size), MOST_CELLS_ACROSS)
  local rows = math.min(math.ceil(height / size), MOST_CELLS_ACROSS)

  -- Those of a side who see about as far share the work.
  local party = actor.side .. " " .. columns .. " " .. rows
  local parties = stored(battle, "swept")
  parties[party] = parties[party] or {}
  local swept, visits = parties[party], {}
  for cell, count in pairs(swept) do visits[cell] = count end

  local wide, high = width / columns, height / rows
  local best, least = 0, math.huge
  for cell = 0, columns * rows - 1 do
    local dx, dy = (cell % columns + 0.5) * wide - x, (math.floor(cell / columns) + 0.5) * high - y
    local cost = (visits[cell] or 0) * 1e7 + dx * dx + dy * dy
    if cost < least or (cost == least and battle:random(2) == 1) then best, least = cell, cost end
  end
  swept[best] = (visits[best] or 0) + 1

  -- The middle on the first visit. Later ones pick any tile, and so in time look behind every wood.
  for try = swept[best], swept[best] + 8 do
    local function along(index, span)
      return math.floor((index + (try == 1 and 0.5 or (battle:random(100) - 1) / 100)) * span)
    end
    local place = { x = along(best % columns, wide), y = along(math.floor(best / columns), high) }
    if battle:connected(actor, place) then return place, visits[best] ~= nil end
  end
end

--- A place nearby that is hidden on all four sides, in a thicket that the side has not yet looked into.
---@param battle acies.Battle
---@param actor acies.Actor
---@return acies.Tile?
local function next_thicket(battle, actor)
  local function hides(x, y)
    local terrain = battle:terrain({ x, y })
    return not terrain or terrain.hides
  end
  local side, from_x, from_y = actor.side, actor.x, actor.y
  local searched, best, best_key, least = stored(battle, "thickets"), nil, nil, math.huge
  local way = battle:random(2) * 2 - 3
  for y = from_y - way * NEARBY, from_y + way * NEARBY, way do
    for x = from_x - way * NEARBY, from_x + way * NEARBY, way do
      local distance = (x - from_x) ^ 2 + (y - from_y) ^ 2
      if distance < least and hides(x - 1, y) and hides(x + 1, y) and hides(x, y - 1) and hides(x, y + 1) then
        local place, key = { x = x, y = y }, side .. " " .. math.floor(x / THICKET) .. " " .. math.floor(y / THICKET)
        if not searched[key] and battle:connected(actor, place) then best, best_key, least = place, key, distance end
      end
    end
  end
  if best_key then searched[best_key] = true end
  return best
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
    local found = battle:distance(actor, place) <= sight_of(actor) / 6 and battle:clear_line(actor, place)
    if not found and battle.turn <= goal.give_up then return place end
  end
  local again = goal and goal.again
  local place = again and next_thicket(battle, actor) or not goal and battle.turn <= 2 and across(battle, actor)
  if not place then place, again = next_cell(battle, actor) end
  place = place or { x = actor.x, y = actor.y }
  local give_up = battle.turn + 2 * battle:distance(actor, place) + 10
  goals[actor] = { x = place.x, y = place.y, give_up = give_up, again = again }
  return place
end

return search
