-- Places and distances measured along a front.
local geometry = {}

local SLANT = math.sqrt(0.5)
local AHEAD = {
  N = { 0, -1 }, NE = { SLANT, -SLANT }, E = { 1, 0 }, SE = { SLANT, SLANT },
  S = { 0, 1 }, SW = { -SLANT, SLANT }, W = { -1, 0 }, NW = { -SLANT, -SLANT },
}

---@class acies.Point
---@field x number
---@field y number

---@alias acies.Somewhere acies.Point|acies.Tile|acies.Unit|acies.Formation

--- How far a place is ahead of another, and to its right.
---@param origin acies.Somewhere
---@param facing acies.Facing
---@param place acies.Somewhere
---@return number ahead, number right
function geometry.relative(origin, facing, place)
  local way = AHEAD[facing]
  local dx = place.x - origin.x
  local dy = place.y - origin.y
  return dx * way[1] + dy * way[2], dy * way[1] - dx * way[2]
end

--- The tile so far ahead of a place, and to its right.
---@param origin acies.Somewhere
---@param facing acies.Facing
---@param ahead number
---@param right number
---@return acies.Tile
function geometry.offset(origin, facing, ahead, right)
  local way = AHEAD[facing]
  return {
    x = math.floor(origin.x + ahead * way[1] - right * way[2] + 0.5),
    y = math.floor(origin.y + ahead * way[2] + right * way[1] + 0.5),
  }
end

---@param from acies.Somewhere
---@param to acies.Somewhere
---@return number
function geometry.distance(from, to)
  return math.max(math.abs(from.x - to.x), math.abs(from.y - to.y))
end

--- The steps between the nearest men of two bodies, near enough. 1 is contact.
---@param one acies.Body
---@param other acies.Body
---@return number
function geometry.gap(one, other)
  return math.max(one.west - other.east, other.west - one.east, one.north - other.south, other.north - one.south, 1)
end

--- The tiles that a body covers, counted across and along a facing as `formation:frontage` counts them.
---@class acies.Box
---@field facing acies.Facing
---@field left number
---@field right number
---@field rear number
---@field front number

---@param battle acies.Battle
---@param formation acies.Formation
---@param facing acies.Facing
---@return acies.Box
function geometry.box(battle, formation, facing)
  local left, right = formation:frontage(facing)
  local rear, front = formation:frontage(battle:turned(facing, -2))
  return { facing = facing, left = left, right = right, rear = rear, front = front }
end

--- The tile at so many files across and ranks along, as a box counts them.
---@param box acies.Box
---@param across number
---@param along number
---@return acies.Tile
function geometry.tile_of(box, across, along)
  local stretch = #box.facing == 2 and 1 / SLANT or 1
  return geometry.offset({ x = 0, y = 0 }, box.facing, along * stretch, across * stretch)
end

--- The item for which `worth` is highest. Those for which it is nil or false are passed over.
---@generic T
---@param list T[]
---@param worth fun(item: T): number|false|nil
---@return T? best, number most
function geometry.best(list, worth)
  local best = nil
  local most = -math.huge
  for _, item in ipairs(list) do
    local own = worth(item)
    if own and own > most then
      best = item
      most = own
    end
  end
  return best, most
end

return geometry
