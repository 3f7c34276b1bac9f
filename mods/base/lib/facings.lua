-- There are eight facings. Turns and angles are counted in eighths of a circle, clockwise.
local facings = {}

facings.QUARTER_TURN = 2
facings.HALF_TURN = 4

---@param facing acies.Facing
---@return boolean
function facings.is_diagonal(facing)
  return #facing == 2
end

--- What one step toward a facing adds to `x` and to `y`.
---@param battle acies.Battle
---@param facing acies.Facing
---@return acies.Tile
function facings.vector(battle, facing)
  return battle:step({ 0, 0 }, facing)
end

return facings
