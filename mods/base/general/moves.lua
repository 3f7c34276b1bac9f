-- The orders that the general gives to a body.
local geometry = require("general.geometry")
local ground = require("general.ground")

local moves = {}

--- A Move of one turn's worth, so that the body keeps its shape and may strike. Returns where it will be after it.
---@param field acies.Field
---@param body acies.Body
---@param place acies.Tile
---@param facing acies.Facing
---@return acies.Tile
function moves.go(field, body, place, facing)
  local battle = field.battle
  local formation = body.formation
  local goal = ground.within_reach(battle, formation or body.sample, place)
  if not formation then
    battle:order(body.units, { move = goal, facing = facing })
    return goal
  end
  local steps = formation:steps()
  local stop = goal
  for i, tile in ipairs(battle:path(formation, goal) or {}) do
    steps = steps - (battle:terrain(tile, body.sample).cost or 1)
    if steps < 0 and i > 1 then break end
    stop = tile
  end
  formation:order({ move = stop, facing = facing })
  return stop
end

--- Leaves it to its stance, which knows best how to close with the enemy before it.
---@param body acies.Body
---@return string
function moves.free(body)
  for _, actor in ipairs(body.formation and { body.formation } or body.units) do actor:order(nil) end
  return body.held and "fighting" or "going for the enemy before it"
end

---@param body acies.Body
---@param enemy acies.Body
---@param facing acies.Facing?
function moves.attack(body, enemy, facing)
  moves.free(body)
  if not body.formation or enemy == body.nearest and not facing then return end
  local radius = math.ceil(math.max(enemy.half_width, enemy.half_depth)) + 3
  body.formation:order({ attack_area = geometry.offset(enemy, "N", 0, 0), radius = radius, facing = facing })
end

return moves
