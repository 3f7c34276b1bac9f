-- What the tests of the battle model share.
local field = {}

function field.body(name, type, at, facing, units, stance, params)
  return { name = name, type = type, at = at, facing = facing, units = units, stance = stance, params = params }
end

--- A Closed Line of swordsmen on the middle column, who face north from row 30 or south from row 29.
function field.line(name, facing, files, depth, stance)
  local at = { 30, facing == "N" and 30 or 29 }
  return field.body(name, "closed_line", at, facing, { swordsman = files * depth }, stance, { depth = depth })
end

--- With no dice, on a map that is all of one terrain.
function field.open(t, ours, theirs, symbol)
  local rows = {}
  for y = 1, 60 do rows[y] = (symbol or "."):rep(60) end
  return t:battle({ terrain = rows, dice = false, sides = {
    { name = "ours", formations = ours }, { name = "theirs", formations = theirs },
  } })
end

return field
