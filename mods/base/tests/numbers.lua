--- Two lines of swordsmen, some way apart. The second never moves.
local function two_lines(t, settings, gap, stance, commander)
  local ours = { name = "line", at = { 8, 15 }, facing = "E", units = { swordsman = 18 }, stance = stance }
  local theirs = { at = { 8 + gap, 15 }, facing = "W", units = { swordsman = 18 }, stance = "passive" }
  return t:battle({ size = { 40, 31 }, dice = false, settings = settings, sides = {
    { name = "ours", commander = commander, formations = { ours } },
    { name = "theirs", formations = { theirs } },
  } })
end

acies.test("a setting lengthens the leash of the defensive stance", function(t)
  local function advance_with(settings)
    local battle = two_lines(t, settings, 8, "defensive")
    battle:run(1)
    return battle:formation("line").x - 8
  end
  t:equal(advance_with({}), 0)
  assert(advance_with({ defensive_leash = 7 }) > 0)
end)

acies.test("a setting changes the size of the general's wings", function(t)
  local function wing_size_with(settings)
    local battle = two_lines(t, settings, 20, nil, "general")
    battle:run(1)
    return battle:formations("ours")[2].size
  end
  t:equal(wing_size_with({}), 4)
  t:equal(wing_size_with({ wings_fewest = 6 }), 6)
end)
