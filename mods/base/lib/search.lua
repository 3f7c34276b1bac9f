-- Where to go when no enemy is in sight: first straight across the map, then from cell to cell until all of it
-- has been swept, and then again.
local search = {}

local CELL = 14
local MOST_CELLS_ACROSS = 16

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
---@return acies.Tile?
local function next_cell(battle, actor)
  local storage, width, height, x, y = battle.storage, battle.width, battle.height, actor.x, actor.y
  storage.swept = storage.swept or {}
  storage.swept[actor.side] = storage.swept[actor.side] or {}
  local swept, visits = storage.swept[actor.side], {}
  for cell, count in pairs(swept) do visits[cell] = count end

  local columns = math.min(math.ceil(width / CELL), MOST_CELLS_ACROSS)
  local rows = math.min(math.ceil(height / CELL), MOST_CELLS_ACROSS)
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
    local function along(index, size)
      return math.floor((index + (try == 1 and 0.5 or (battle:random(100) - 1) / 100)) * size)
    end
    local place = { x = along(best % columns, wide), y = along(math.floor(best / columns), high) }
    if battle:connected(actor, place) then return place end
  end
end

--- The place that an actor should make for now.
---@param battle acies.Battle
---@param actor acies.Actor
---@return acies.Place
function search.goal(battle, actor)
  local storage = battle.storage
  local goals = storage.search_goals or {}
  local goal = goals[actor]
  if goal then
    local place = { x = goal.x, y = goal.y }
    local found = battle:distance(actor, place) <= 2 and battle:clear_line(actor, place)
    if not found and battle.turn <= goal.give_up then return place end
  end
  local place = not goal and battle.turn <= 2 and across(battle, actor) or next_cell(battle, actor) or actor
  storage.search_goals = goals
  goals[actor] = { x = place.x, y = place.y, give_up = battle.turn + 2 * battle:distance(actor, place) + 10 }
  return place
end

return search
