-- Places and distances measured along a front.
local facings = require("lib.facings")

local geometry = {}

-- A `hand` is a side of a body or of the army. Multiplying a distance by it gives the distance to the right.
geometry.LEFT = -1
geometry.RIGHT = 1

-- A step of length 1 toward each facing.
local DIAGONAL = math.sqrt(0.5)
local AHEAD = {
  N = { x = 0, y = -1 },
  NE = { x = DIAGONAL, y = -DIAGONAL },
  E = { x = 1, y = 0 },
  SE = { x = DIAGONAL, y = DIAGONAL },
  S = { x = 0, y = 1 },
  SW = { x = -DIAGONAL, y = DIAGONAL },
  W = { x = -1, y = 0 },
  NW = { x = -DIAGONAL, y = -DIAGONAL },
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
  local step = AHEAD[facing]
  local dx = place.x - origin.x
  local dy = place.y - origin.y
  return dx * step.x + dy * step.y, dy * step.x - dx * step.y
end

--- The tile so far ahead of a place, and to its right.
---@param origin acies.Somewhere
---@param facing acies.Facing
---@param ahead number
---@param right number
---@return acies.Tile
function geometry.offset(origin, facing, ahead, right)
  local step = AHEAD[facing]
  return {
    x = math.floor(origin.x + ahead * step.x - right * step.y + 0.5),
    y = math.floor(origin.y + ahead * step.y + right * step.x + 0.5),
  }
end

---@param from acies.Somewhere
---@param to acies.Somewhere
---@return number
function geometry.distance(from, to)
  return math.max(math.abs(from.x - to.x), math.abs(from.y - to.y))
end

--- Roughly the steps between the nearest men of two bodies. At 1 they are in contact.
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
  local rear, front = formation:frontage(battle:turned(facing, -facings.QUARTER_TURN))
  return { facing = facing, left = left, right = right, rear = rear, front = front }
end

--- The tile at so many files across and ranks along, as a box counts them.
---@param box acies.Box
---@param across number
---@param along number
---@return acies.Tile
function geometry.tile_of(box, across, along)
  local stretch = facings.is_diagonal(box.facing) and 1 / DIAGONAL or 1
  return geometry.offset({ x = 0, y = 0 }, box.facing, along * stretch, across * stretch)
end

--- The item with the highest score. Those whose score is nil are passed over.
---@generic T
---@param list T[]
---@param score_of fun(item: T): number?
---@return T? best, number best_score
function geometry.best(list, score_of)
  local best = nil
  local best_score = -math.huge
  for _, item in ipairs(list) do
    local score = score_of(item)
    if score and score > best_score then
      best = item
      best_score = score
    end
  end
  return best, best_score
end

return geometry
