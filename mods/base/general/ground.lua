-- Judging ground: where a body had best receive the enemy, and where a way is narrow.
local geometry = require("general.geometry")
local maths = require("lib.maths")

local ground = {}

-- Good ground is looked for up to this far ahead of the army, and this far behind it and to each side.
local SEARCH_AHEAD = 10
local SEARCH_AROUND = 3
-- The army must be able to get there while the enemy is still this far off.
local ENEMY_CLEARANCE = 6
-- A walk of this many tiles costs as much as a level of height gains.
local TILES_PER_LEVEL = 100
-- A front is judged by the ground at its middle and at so many places to each side, within this half width.
local SAMPLES_TO_A_SIDE = 2
local SAMPLES = 2 * SAMPLES_TO_A_SIDE + 1
local WIDEST_HALF_FRONT = 8
-- Height counts up to this many levels.
local MOST_LEVELS = 2
-- In a large army, the ground is looked at before only about this many bodies.
local MOST_BODIES_SAMPLED = 12
-- A crossing is looked for this far along the way, and its banks this far to each side.
local CROSSING_WITHIN = 14
local BANKS = 7
-- The tiles ahead that an army wants clear, for its wings to work in.
local ROOM_TO_FIGHT = 12
-- What bad footing is worth, in levels of height: to foot with short weapons, and to horse or long weapons.
local FOOTING = 0.7
local FOOTING_OF_THE_UNWIELDY = 2
-- A weapon with more range than this is a long one.
local ARMS_LENGTH = 1.5
-- A tile's key is `y * ROW + x`.
local ROW = 1e5

--- The nearest tile to a place that a formation can get to.
---@param battle acies.Battle
---@param actor acies.Actor
---@param place acies.Tile
---@return acies.Tile
function ground.within_reach(battle, actor, place)
  local inside = { x = maths.clamp(place.x, 1, battle.width - 2), y = maths.clamp(place.y, 1, battle.height - 2) }
  if battle:connected(actor, inside) then return inside end
  for _, tile in ipairs(battle:line(inside, actor)) do
    if battle:connected(actor, tile) then return tile end
  end
  return { x = actor.x, y = actor.y }
end

--- The terrain of a tile, which the field remembers for the turn. Nil if it is off the map.
---@param field acies.Field
---@param tile acies.Tile
---@return acies.Terrain?
local function terrain_at(field, tile)
  local key = tile.y * ROW + tile.x
  if field.terrain[key] == nil then
    field.terrain[key] = field.battle:terrain(tile) or false
  end
  return field.terrain[key] or nil
end

--- What bad footing costs a body, in levels of height.
---@param body acies.Body?
---@return number
local function need_of_footing(body)
  if not body then return FOOTING end

  local has_long_weapon = body.sample.weapon == "melee" and body.range > ARMS_LENGTH
  if body.branch == "horse" or has_long_weapon then return FOOTING_OF_THE_UNWIELDY end
  return FOOTING
end

--- What a body would gain by the ground, in levels of height, if it met an enemy with its front here.
---@param field acies.Field
---@param body acies.Body
---@param place acies.Tile
---@param facing acies.Facing
---@param enemy acies.Body?
---@return number
function ground.edge(field, body, place, facing, enemy)
  local edge = 0
  local half_front = math.min(body.half_width, WIDEST_HALF_FRONT)
  for sample = -SAMPLES_TO_A_SIDE, SAMPLES_TO_A_SIDE do
    local right = sample * half_front / (SAMPLES / 2)
    local here = terrain_at(field, geometry.offset(place, facing, 0, right))
    local before = terrain_at(field, geometry.offset(place, facing, 1, right))
    if not here or not here.passable then
      edge = edge - 1
    elseif before and before.passable then
      edge = edge + maths.clamp(here.elevation - before.elevation, -MOST_LEVELS, MOST_LEVELS)
      if here.cost > 1 then edge = edge - need_of_footing(body) end
      if before.cost > 1 then edge = edge + need_of_footing(enemy) end
    end
  end
  return edge / SAMPLES
end

--- The best place near the army to receive an enemy who comes from ahead.
---@param field acies.Field
---@param main acies.Body
---@param front acies.Tile
---@param facing acies.Facing
---@return acies.Tile, number edge
function ground.best_near(field, main, front, facing)
  -- The enemy is coming too, so only half of the way to him is ours.
  local farthest = maths.clamp((field.gap - ENEMY_CLEARANCE) / 2, 0, SEARCH_AHEAD)
  local places = {}
  for ahead = -SEARCH_AROUND, farthest do
    for right = -SEARCH_AROUND, SEARCH_AROUND, SEARCH_AROUND do
      places[#places + 1] = geometry.offset(front, facing, ahead, right)
    end
  end

  local best = geometry.best(places, function(place)
    return ground.edge(field, main, place, facing, main.nearest) - geometry.distance(place, front) / TILES_PER_LEVEL
  end)
  best = best or places[1]
  return best, ground.edge(field, main, best, facing, main.nearest)
end

--- The share of the ground before the army's hand-to-hand troops that is slow or barred.
---@param field acies.Field
---@param facing acies.Facing
---@return number
function ground.roughness_ahead(field, facing)
  local rough = 0
  local all = 0
  for i = 1, #field.own, math.ceil(#field.own / MOST_BODIES_SAMPLED) do
    local body = field.own[i]
    if body.branch ~= "shot" then
      local half_front = math.min(body.half_width, WIDEST_HALF_FRONT)
      for ahead = 1, ROOM_TO_FIGHT do
        for hand = geometry.LEFT, geometry.RIGHT do
          local terrain = terrain_at(field, geometry.offset(body, facing, ahead + 1, hand * half_front))
          if terrain and terrain.cost ~= 1 then rough = rough + 1 end
          all = all + 1
        end
      end
    end
  end
  return rough / math.max(all, 1)
end

--- Whether the ground stops anyone who goes some tiles straight ahead from a place.
---@param field acies.Field
---@param place acies.Tile
---@param facing acies.Facing
---@param tiles integer
---@return boolean
function ground.is_barred(field, place, facing, tiles)
  for ahead = 0, tiles do
    local terrain = terrain_at(field, geometry.offset(place, facing, ahead, 0))
    if not terrain or not terrain.passable then return true end
  end
  return false
end

--- How far to one side of a tile the ground becomes impassable. Nil if it does not nearby.
---@param field acies.Field
---@param tile acies.Tile
---@param facing acies.Facing
---@param hand integer
---@return integer?
local function distance_to_bank(field, tile, facing, hand)
  for distance = 1, BANKS do
    for ahead = -1, 1 do
      local terrain = terrain_at(field, geometry.offset(tile, facing, ahead, hand * distance))
      if terrain and not terrain.passable then return distance end
    end
  end
  return nil
end

--- The middle of the first narrow place on a path, and its width.
---@param field acies.Field
---@param path acies.Tile[]
---@param facing acies.Facing
---@return acies.Tile?, integer? width
function ground.crossing(field, path, facing)
  for i = 1, math.min(#path - 2, CROSSING_WITHIN) do
    local right = distance_to_bank(field, path[i], facing, geometry.RIGHT)
    local left = right and distance_to_bank(field, path[i], facing, geometry.LEFT)
    if right and left then
      local middle = geometry.offset(path[i], facing, 0, (right - left) / 2)
      return middle, left + right - 1
    end
  end
  return nil
end

return ground
