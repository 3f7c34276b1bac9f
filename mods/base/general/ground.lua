-- Finding ground worth holding: a hill, or the near end of a crossing.
local geometry = require("general.geometry")

local ground = {}

-- How far from the army a hill is looked for, and how far to each side a crossing's banks are.
local SEARCH, BANKS = 10, 7

--- The nearest tile to a place that a formation can get to.
---@param battle acies.Battle
---@param actor acies.Actor
---@param place acies.Tile
---@return acies.Tile
function ground.within_reach(battle, actor, place)
  local inside = {
    x = math.max(1, math.min(place.x, battle.width - 2)), y = math.max(1, math.min(place.y, battle.height - 2)),
  }
  if battle:connected(actor, inside) then return inside end
  for _, tile in ipairs(battle:line(inside, actor)) do
    if battle:connected(actor, tile) then return tile end
  end
  return { x = actor.x, y = actor.y }
end

--- How far a line that stood here would be above those who came at it, in levels. Bad footing for them counts too.
---@param battle acies.Battle
---@param place acies.Tile
---@param facing acies.Facing
---@return number
function ground.edge(battle, place, facing)
  local edge = 0
  for right = -4, 4, 2 do
    local here = battle:terrain(geometry.offset(place, facing, 0, right))
    local before = battle:terrain(geometry.offset(place, facing, 1, right))
    if not (here and before and here.passable) then return -1 end
    edge = edge + (here.elevation - before.elevation + here.elevation / 8 + ((before.cost or 1) - here.cost) / 8) / 5
  end
  return edge
end

--- The best place near the army to receive an enemy who comes from ahead.
---@param field acies.Field
---@param front acies.Tile
---@param facing acies.Facing
---@return acies.Tile, number edge
function ground.best_near(field, front, facing)
  local places, farthest = {}, math.min(SEARCH, (field.gap - 6) / 2)
  for ahead = -3, math.max(farthest, 0) do
    for right = -6, 6, 3 do places[#places + 1] = geometry.offset(front, facing, ahead, right) end
  end
  local best = geometry.best(places, function(place)
    return ground.edge(field.battle, place, facing) - geometry.distance(place, front) / 100
  end) or places[1]
  return best, ground.edge(field.battle, best, facing)
end

--- The first place on a way where it is narrow, with how narrow.
---@param battle acies.Battle
---@param way acies.Tile[]
---@param facing acies.Facing
---@return acies.Tile?, integer? width
function ground.crossing(battle, way, facing)
  local function room(tile, hand)
    for right = 1, BANKS do
      for ahead = -1, 1 do
        local terrain = battle:terrain(geometry.offset(tile, facing, ahead, hand * right))
        if terrain and not terrain.passable then return right end
      end
    end
  end
  for i = 1, math.min(#way, 14) do
    local right = room(way[i], 1)
    local left = right and room(way[i], -1)
    if right and left then return geometry.offset(way[i], facing, 0, (right - left) / 2), left + right - 1 end
  end
end

return ground
