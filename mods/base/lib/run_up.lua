-- How horse gets its charge: it halts as far off as it can while still arriving next turn, and then comes straight in.
local charge = require("rules.charge")
local tactics = require("lib.tactics")

local run_up = {}

--- The most steps that horse should take toward an enemy whom it cannot reach this turn. Nil for any other case.
---@param actor acies.Actor
---@param distance integer
---@return integer?
function run_up.steps_to_take(actor, distance)
  local rider = actor.commander or actor
  if rider.weapon ~= "melee" or not rider:has_class("mounted") then return nil end
  local steps = actor:steps()
  if distance <= steps + 1 or steps < charge.RUN_UP then return nil end
  return distance - steps - 1
end

--- A loose rider's move straight onto the enemy whom a charge would hurt most. Nil if he has no room for one.
---@param battle acies.Battle
---@param rider acies.Unit
---@return acies.Command?
function run_up.charge(battle, rider)
  if rider.weapon ~= "melee" or not rider:has_class("mounted") or rider:engagement() ~= "none" then return nil end
  local best = nil
  local most = 0
  for _, enemy in ipairs(battle:enemies_near(rider, rider:steps() + 1, rider.side)) do
    local facing = battle:direction(rider, enemy)
    local is_wanted = not enemy.flees and (not rider.current_order or tactics.is_in_ordered_area(battle, rider, enemy))
    if facing and is_wanted and battle:distance(rider, enemy) > charge.RUN_UP then
      local way = battle:step({ 0, 0 }, facing)
      local tile = battle:step(enemy, facing, -1)
      local run = ((tile.x - rider.x) * way.x + (tile.y - rider.y) * way.y) / (way.x * way.x + way.y * way.y)
      if run >= charge.RUN_UP and not battle:unit_at(tile) and not charge.is_stopped_by(battle, enemy, rider) then
        local blow = rider:preview(enemy, tile)
        local worth = blow.chance * blow.damage / #battle:enemies_near(tile, 1, rider.side)
        if worth > most and rider:path_to(tile) then
          best = { move = tile, facing = facing }
          most = worth
        end
      end
    end
  end
  return best
end

return run_up
