-- Small pieces of arithmetic that Lua's `math` lacks.
local maths = {}

--- The value, kept between two limits.
---@generic T: number
---@param value T
---@param low T
---@param high T
---@return T
function maths.clamp(value, low, high)
  return math.max(low, math.min(value, high))
end

--- The nearest whole number. A half is rounded up.
---@param value number
---@return integer
function maths.round(value)
  return math.floor(value + 0.5)
end

--- Either -1 or 1, with even odds.
---@param dice acies.Battle|acies.Dice
---@return integer
function maths.random_sign(dice)
  return dice:random(2) == 1 and -1 or 1
end

return maths
