local scout = require("stances.scout")

-- This is just beyond the range of a musket.
local SAFE = 6
-- A squadron takes notice of enemies who are this near.
local NOTICE = 12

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
  local prey = scout.nearest(battle, squadron, NOTICE, function(enemy) return not in_square(enemy) end)
  if prey then return { attack_area = prey, radius = 2, step_out = 2 } end

  local square, distance = squadron:nearest_enemy()
  if not square or distance > NOTICE then
    return { attack_area = scout.goal(battle), advance = 3 }
  end
  if distance >= SAFE then return { hold = true } end

  local away = battle:direction(square, squadron) or "N"
  local retreat = { move = battle:step(squadron, away, SAFE - distance) }
  if battle:terrain(retreat.move) and battle:check(retreat) then return retreat end
  return { hold = true }
end

return move
