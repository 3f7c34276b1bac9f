-- Judging ground: where a body had best receive the enemy, and where a way is narrow.
local geometry = require("general.geometry")
local maths = require("lib.maths")
local register_numbers = require("lib.numbers")

local ground = {}

local numbers = register_numbers("General's ground", "ground", {
  search_ahead = { 10, "He looks for good ground up to this far ahead of the army.", whole = true, max = 40 },
  search_around = {
    3, "He looks for good ground this far behind the army and to each side.", whole = true, min = 1, max = 20,
  },
  enemy_clearance = {
    6, "The army must be able to get to its ground while the enemy is still this far off.", whole = true, max = 100,
  },
  tiles_per_level = { 100, "A walk of this many tiles costs as much as a level of height gains.", min = 1 },
  widest_half_front = { 8, "A front is judged by the ground at most this far to each side of its middle." },
  most_levels = { 2, "Height counts up to this many levels.", whole = true },
  barred = { 1, "Ground where nobody can stand costs as much as this many levels of height.", max = 100 },
  footing = { 0.7, "Bad footing costs foot with short weapons as much as this many levels of height.", max = 100 },
  unwieldy_footing = {
    2, "Bad footing costs horse and long weapons as much as this many levels of height.", max = 100,
  },
  arms_length = { 1.5, "A weapon with more range than this is a long one." },
  room_to_fight = {
    12, "The army wants this many clear tiles ahead, for its wings to work in.", whole = true, max = 40,
  },
  crossing_within = { 14, "He looks for a crossing this far along the way.", whole = true, max = 50 },
  banks = { 7, "He looks for the banks of a crossing this far to each side.", whole = true, max = 30 },
})

-- A front is judged by the ground at its middle and at so many places to each side.
local SAMPLES_TO_A_SIDE = 2
local SAMPLES = 2 * SAMPLES_TO_A_SIDE + 1
-- In a large army, the ground is looked at before only about this many bodies.
local MOST_BODIES_SAMPLED = 12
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
  if not body then return numbers.footing end

  local has_long_weapon = body.sample.weapon == "melee" and body.range > numbers.arms_length
  if body.branch == "horse" or has_long_weapon then return numbers.unwieldy_footing end
  return numbers.footing
end

--- What ground means to a body that is to meet its nearest enemy. Costs are in levels of height.
---@class acies.GroundNeeds
---@field half_front number
---@field most_levels number
---@field barred number The cost of a place where nobody can stand.
---@field our_footing number The cost of bad footing to the body.
---@field their_footing number The same to its enemy.

---@param body acies.Body
---@return acies.GroundNeeds
local function needs_of(body)
  return {
    half_front = math.min(body.half_width, numbers.widest_half_front),
    most_levels = numbers.most_levels,
    barred = numbers.barred,
    our_footing = need_of_footing(body),
    their_footing = need_of_footing(body.nearest),
  }
end

--- What a body would gain by the ground, in levels of height, if it met an enemy with its front here.
---@param field acies.Field
---@param needs acies.GroundNeeds
---@param place acies.Tile
---@param facing acies.Facing
---@return number
local function edge_at(field, needs, place, facing)
  local edge = 0
  for sample = -SAMPLES_TO_A_SIDE, SAMPLES_TO_A_SIDE do
    local right = sample * needs.half_front / (SAMPLES / 2)
    local here = terrain_at(field, geometry.offset(place, facing, 0, right))
    local before = terrain_at(field, geometry.offset(place, facing, 1, right))
    if not here or not here.passable then
      edge = edge - needs.barred
    elseif before and before.passable then
      edge = edge + maths.clamp(here.elevation - before.elevation, -needs.most_levels, needs.most_levels)
      if here.cost > 1 then edge = edge - needs.our_footing end
      if before.cost > 1 then edge = edge + needs.their_footing end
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
  local farthest = maths.clamp((field.gap - numbers.enemy_clearance) / 2, 0, numbers.search_ahead)
  local around = numbers.search_around
  local places = {}
  for ahead = -around, farthest do
    for right = -around, around, around do
      places[#places + 1] = geometry.offset(front, facing, ahead, right)
    end
  end

  local needs = needs_of(main)
  local tiles_per_level = numbers.tiles_per_level
  local best = geometry.best(places, function(place)
    return edge_at(field, needs, place, facing) - geometry.distance(place, front) / tiles_per_level
  end)
  best = best or places[1]
  return best, edge_at(field, needs, best, facing)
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
      local half_front = math.min(body.half_width, numbers.widest_half_front)
      for ahead = 1, numbers.room_to_fight do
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
  for distance = 1, numbers.banks do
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
  for i = 1, math.min(#path - 2, numbers.crossing_within) do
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
