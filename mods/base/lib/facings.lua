-- There are eight facings. Turns and angles are counted in eighths of a circle, clockwise.
local facings = {}

facings.QUARTER_TURN = 2
facings.HALF_TURN = 4

---@param facing acies.Facing
---@return boolean
function facings.is_diagonal(facing)
  return #facing == 2
end

local CLOCKWISE = { "N", "NE", "E", "SE", "S", "SW", "W", "NW" }

-- How many eighths of a circle each facing is from north.
facings.EIGHTHS = { N = 0, NE = 1, E = 2, SE = 3, S = 4, SW = 5, W = 6, NW = 7 }

-- What one step toward each facing adds to `x` and to `y`.
---@type table<acies.Facing, acies.Tile>
facings.STEP = {
  N = { x = 0, y = -1 }, NE = { x = 1, y = -1 }, E = { x = 1, y = 0 }, SE = { x = 1, y = 1 },
  S = { x = 0, y = 1 }, SW = { x = -1, y = 1 }, W = { x = -1, y = 0 }, NW = { x = -1, y = -1 },
}

--- The same as `battle:turned`, and quicker in a loop over many men.
---@param facing acies.Facing
---@param eighths integer
---@return acies.Facing
function facings.turned(facing, eighths)
  return CLOCKWISE[(facings.EIGHTHS[facing] + eighths) % 8 + 1]
end

return facings
