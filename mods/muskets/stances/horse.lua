local scout = require("stances.scout")

local SAFE = 6 -- just beyond a musket

--- Whether a unit stands in square.
---@param unit acies.Unit
---@return boolean
local function in_square(unit)
  return unit.formation ~= nil and unit.formation.type == "muskets:square"
end

--- A squadron's move: charge whatever is not in square, or else hover, which keeps the square formed for the guns.
---@param battle acies.Battle
---@param squadron acies.Formation
---@return acies.Command?
local function move(battle, squadron)
  local prey = scout.nearest(battle, squadron, 12, function(enemy) return not in_square(enemy) end)
  if prey then return { attack_area = prey, radius = 2, step_out = 2 } end
  local square, distance = squadron:nearest_enemy()
  if not square or distance > 12 then return { attack_area = scout.goal(battle), advance = 3 } end
  if distance >= SAFE then return { hold = true } end
  local back = { move = battle:step(squadron, battle:direction(square, squadron) or "N", SAFE - distance) }
  return battle:terrain(back.move) and battle:check(back) and back or { hold = true }
end

return move
