-- Drawing the army up: a role and a station for every body, from a plan's few choices.
local geometry = require("general.geometry")

local line = {}

--- What a plan decides.
---@class acies.Orders
---@field place acies.Tile The middle of the front.
---@field reach number The line goes in once the enemy is this near.
---@field wings? "wing"|"guard"|"reserve" The role of horse, and of small parties of foot.
---@field screen? boolean Whether shooters stand before the line.
---@field refused? integer The end that hangs back: 1 for the right, -1 for the left.

---@class acies.Station
---@field role string
---@field place acies.Tile
---@field shelter acies.Tile Behind the line.
---@field facing acies.Facing
---@field reach number

-- Tiles between bodies, and how far behind the front each role waits.
local SPACING = 1
local BEHIND = { line = 0, wing = 4, guard = 3, reserve = 6, shoot = 3, follow = 7 }
local SCREEN_AHEAD, REFUSED_SLOPE = 3, 0.4

--- A body of foot is a wing if it is much smaller than the largest.
---@param field acies.Field
---@param orders acies.Orders
---@param body acies.Body
---@param largest acies.Body?
---@return string
local function role_of(field, orders, body, largest)
  if body.arm == "baggage" then return "follow" end
  if body.arm == "shot" then return "shoot" end
  local is_main = body == largest or (body.arm == "foot" or field.ours.foot == 0) and #body.units > 6
  return is_main and "line" or orders.wings or "wing"
end

--- Bodies keep their order from left to right, so that none crosses another's path.
---@param field acies.Field
---@param orders acies.Orders
---@param facing acies.Facing
---@return acies.Station[] stations One for each of `field.own`.
function line.stations(field, orders, facing)
  local largest = geometry.best(field.own, function(body)
    return body.sample.weapon == "melee" and body.worth * (body.arm == "foot" and 10 or 1)
  end)
  local ranks, stations = { front = {}, rear = {} }, {}
  for i, body in ipairs(field.own) do
    local role = role_of(field, orders, body, largest)
    local _, right = geometry.relative(field.ours, facing, body)
    local is_behind = largest and (role == "shoot" or role == "follow")
    table.insert(is_behind and ranks.rear or ranks.front, { index = i, body = body, role = role, right = right })
  end
  for _, rank in ipairs({ ranks.front, ranks.rear }) do
    table.sort(rank, function(a, b) return a.right + a.index / 1e6 < b.right + b.index / 1e6 end)
    local edge = 0
    for _, entry in ipairs(rank) do
      entry.half = math.max(entry.body.half_width, #entry.body.units / 6)
      edge = edge - entry.half - SPACING / 2
    end
    for _, entry in ipairs(rank) do
      local right, behind = edge + entry.half + SPACING / 2, BEHIND[entry.role]
      edge = edge + 2 * entry.half + SPACING
      if entry.role == "shoot" and orders.screen then behind = -SCREEN_AHEAD end
      behind = behind + math.max(right * (orders.refused or 0), 0) * REFUSED_SLOPE
      stations[entry.index] = {
        role = entry.role, facing = facing, reach = orders.reach,
        place = geometry.offset(orders.place, facing, -behind, right),
        shelter = geometry.offset(orders.place, facing, -BEHIND.follow + 2, right),
      }
    end
  end
  return stations
end

return line
