-- How horse gets its charge: it halts as far off as it can while still arriving next turn, and then comes straight in.
local charge = require("rules.charge")
local facings = require("lib.facings")
local tactics = require("lib.tactics")

local run_up = {}

---@param unit acies.Unit
---@return boolean
local function is_melee_rider(unit)
  return unit.weapon == "melee" and unit:has_class("mounted")
end

--- The most steps that horse should take toward an enemy whom it cannot reach this turn. Nil for any other case.
---@param actor acies.Actor
---@param distance integer
---@return integer?
function run_up.steps_to_take(actor, distance)
  local rider = actor.commander or actor --[[@as acies.Unit]]
  if not is_melee_rider(rider) then return nil end

  local steps = actor:steps()
  if distance <= steps + 1 or steps < charge.RUN_UP then return nil end
  return distance - steps - 1
end

--- Whether an enemy is worth a charge, is allowed by the rider's order, and is far enough off for a run-up.
---@param battle acies.Battle
---@param rider acies.Unit
---@param enemy acies.Unit
---@return boolean
local function is_target(battle, rider, enemy)
  if enemy.flees then return false end
  if rider.current_order and not tactics.is_in_ordered_area(battle, rider, enemy) then
    return false
  end
  return battle:distance(rider, enemy) > charge.RUN_UP
end

--- The tile before an enemy at which a charge would end. Nil if the rider could not charge home there.
---@param battle acies.Battle
---@param rider acies.Unit
---@param enemy acies.Unit
---@param facing acies.Facing
---@return acies.Tile?
local function end_of_charge(battle, rider, enemy, facing)
  local step = facings.STEP[facing]
  local tile = battle:step(enemy, facing, -1)
  local along = (tile.x - rider.x) * step.x + (tile.y - rider.y) * step.y
  local steps_along = along / (step.x * step.x + step.y * step.y)
  if steps_along < charge.RUN_UP then return nil end
  if battle:unit_at(tile) or charge.is_stopped_by(battle, enemy, rider) then return nil end
  return tile
end

--- A loose rider's move straight onto the enemy whom a charge would hurt most. Nil if he has no room for one.
---@param battle acies.Battle
---@param rider acies.Unit
---@return acies.Command?
function run_up.charge(battle, rider)
  if not is_melee_rider(rider) or rider:engagement() ~= "none" then return nil end

  local best = nil
  local best_score = 0
  for _, enemy in ipairs(battle:enemies_near(rider, rider:steps() + 1, rider.side)) do
    local facing = battle:direction(rider, enemy)
    if facing and is_target(battle, rider, enemy) then
      local tile = end_of_charge(battle, rider, enemy, facing)
      if tile then
        local blow = rider:preview(enemy, tile)
        local score = blow.chance * blow.damage / #battle:enemies_near(tile, 1, rider.side)
        if score > best_score and rider:path_to(tile) then
          best = { move = tile, facing = facing }
          best_score = score
        end
      end
    end
  end
  return best
end

return run_up
