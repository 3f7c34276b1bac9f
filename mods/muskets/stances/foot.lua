local scout = require("stances.scout")

-- Horse this near can charge home next turn.
local ALARM = 7
-- A column forms line with the enemy this near, which is before it comes under fire.
local DEPLOY = 8

--- Whether an enemy is horse, and not held in a fight already.
---@param enemy acies.Unit
---@return boolean
local function can_charge(enemy)
  return enemy:has_class("horse") and enemy:engagement() == "none"
end

--- The formation that suits what a battalion sees.
---@param battle acies.Battle
---@param battalion acies.Formation
---@param distance integer? To the nearest enemy.
---@return string
local function best_formation(battle, battalion, distance)
  if scout.nearest(battle, battalion, ALARM, can_charge) then return "muskets:square" end
  if not distance or distance > DEPLOY then return "muskets:column" end
  for _, unit in ipairs(battalion.members) do
    if unit.weapon == "missile" then return "muskets:line" end
  end

  -- With no cartridges left, it goes in with the bayonet.
  return "muskets:column"
end

--- A battalion's move.
---@param battle acies.Battle
---@param battalion acies.Formation
---@return acies.Command?
local function move(battle, battalion)
  local enemy, distance = battalion:nearest_enemy()
  local change = { become = best_formation(battle, battalion, distance) }
  -- Men at close quarters cannot change formation, so a line that is caught stays caught.
  if change.become ~= battalion.type and #battalion:engaged() == 0 and battle:check(change) then
    return change
  end

  if battalion.type == "muskets:square" then return { hold = true } end
  if enemy and distance <= DEPLOY then return { attack_area = enemy, radius = 4 } end
  -- This is an Attack because under a Move the stance would not be asked again until it arrived.
  return { attack_area = scout.goal(battle), radius = 1 }
end

return move
