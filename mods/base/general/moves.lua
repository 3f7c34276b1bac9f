-- The orders that the general gives to a body.
local ground = require("general.ground")
local maths = require("lib.maths")
local register_numbers = require("lib.numbers")

local moves = {}

local numbers = register_numbers("General", "general", {
  attack_margin = { 3, "His Attack on a body takes in this many tiles around it.", whole = true, max = 50 },
})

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

  local path = battle:path(formation, goal) or {}
  local steps = formation:steps()
  local stop = goal
  for i, tile in ipairs(path) do
    steps = steps - (battle:terrain(tile, body.sample).cost or 1)
    if steps < 0 and i > 1 then break end
    stop = tile
  end
  formation:order({ move = stop, facing = facing })
  return stop
end

--- Leaves a body to its stance, which knows best how to close with the enemy before it. Returns the reason to show.
---@param body acies.Body
---@return string
function moves.free(body)
  if body.formation then
    body.formation:order(nil)
  else
    for _, unit in ipairs(body.units) do
      unit:order(nil)
    end
  end
  return body.held and "fighting" or "going for the enemy before it"
end

--- Sends a body at an enemy. Loose men need no order for that, and nor does a formation whose nearest enemy he is.
---@param body acies.Body
---@param enemy acies.Body
---@param facing acies.Facing?
function moves.attack(body, enemy, facing)
  moves.free(body)
  if not body.formation then return end
  if enemy == body.nearest and not facing then return end

  local centre = { x = maths.round(enemy.x), y = maths.round(enemy.y) }
  local radius = math.ceil(math.max(enemy.half_width, enemy.half_depth)) + numbers.attack_margin
  body.formation:order({ attack_area = centre, radius = radius, facing = facing })
end

return moves
