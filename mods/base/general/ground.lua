-- Judging ground: where a body had best receive the enemy, and where a way is narrow.
local geometry = require("general.geometry")

local ground = {}

-- How far from the army good ground is looked for, and how far to each side a crossing's banks are.
local SEARCH = 10
local BANKS = 7
-- The tiles ahead that an army wants clear, for its wings to work in.
local ROOM_TO_FIGHT = 12
-- What bad footing is worth, in levels of height: to foot with short weapons, and to horse or long weapons.
local FOOTING = 0.7
local FOOTING_OF_THE_UNWIELDY = 2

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

--- `battle:terrain`, asked once for each tile in a turn.
---@param field acies.Field
---@param tile acies.Tile
---@return acies.Terrain?
local function terrain_at(field, tile)
  local key = tile.y * 1e5 + tile.x
  if field.terrain[key] == nil then field.terrain[key] = field.battle:terrain(tile) or false end
  return field.terrain[key] or nil
end

---@param body acies.Body?
---@return number
local function need_of_footing(body)
  local is_unwieldy = body and (body.arm == "horse" or body.sample.weapon == "melee" and body.range > 1.5)
  return is_unwieldy and FOOTING_OF_THE_UNWIELDY or FOOTING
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
  for file = -2, 2 do
    local right = file * math.min(body.half_width, 8) / 2.5
    local here = terrain_at(field, geometry.offset(place, facing, 0, right))
    local before = terrain_at(field, geometry.offset(place, facing, 1, right))
    if not (here and here.passable) then
      edge = edge - 1
    elseif before and before.passable then
      edge = edge + math.max(-2, math.min(here.elevation - before.elevation, 2))
      if here.cost > 1 then edge = edge - need_of_footing(body) end
      if before.cost > 1 then edge = edge + need_of_footing(enemy) end
    end
  end
  return edge / 5
end

--- The best place near the army to receive an enemy who comes from ahead.
---@param field acies.Field
---@param main acies.Body
---@param front acies.Tile
---@param facing acies.Facing
---@return acies.Tile, number edge
function ground.best_near(field, main, front, facing)
  local places = {}
  for ahead = -3, math.max(math.min(SEARCH, (field.gap - 6) / 2), 0) do
    for right = -3, 3, 3 do places[#places + 1] = geometry.offset(front, facing, ahead, right) end
  end
  local best = geometry.best(places, function(place)
    return ground.edge(field, main, place, facing, main.nearest) - geometry.distance(place, front) / 100
  end) or places[1]
  return best, ground.edge(field, main, best, facing, main.nearest)
end

--- The share of the ground before the army's hand-to-hand troops that is slow or barred.
---@param field acies.Field
---@param facing acies.Facing
---@return number
function ground.roughness_ahead(field, facing)
  local rough = 0
  local all = 0
  for i = 1, #field.own, math.ceil(#field.own / 12) do
    local body = field.own[i]
    for ahead = 1, body.arm == "shot" and 0 or ROOM_TO_FIGHT do
      for side = -1, 1 do
        local terrain = terrain_at(field, geometry.offset(body, facing, ahead + 1, side * math.min(body.half_width, 8)))
        if terrain and terrain.cost ~= 1 then rough = rough + 1 end
        all = all + 1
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
    if not (terrain and terrain.passable) then return true end
  end
  return false
end

--- The first place on a way where it is narrow, with how narrow.
---@param field acies.Field
---@param way acies.Tile[]
---@param facing acies.Facing
---@return acies.Tile?, integer? width
function ground.crossing(field, way, facing)
  ---@param tile acies.Tile
  ---@param hand integer
  ---@return integer?
  local function room(tile, hand)
    for right = 1, BANKS do
      for ahead = -1, 1 do
        local terrain = terrain_at(field, geometry.offset(tile, facing, ahead, hand * right))
        if terrain and not terrain.passable then return right end
      end
    end
  end
  for i = 1, math.min(#way - 2, 14) do
    local right = room(way[i], 1)
    local left = right and room(way[i], -1)
    if right and left then return geometry.offset(way[i], facing, 0, (right - left) / 2), left + right - 1 end
  end
end

return ground
