local stage = require("stage")
local open, ask, at = stage.open, stage.ask, stage.at

stage.unit_type("crawler", { speed = 1 })
stage.unit_type("statue", { speed = 0 })
stage.unit_type("myope", { sight = 3, stance = "aggressive" })

acies.test("1.1 x grows east and y south, and the map ends at its edges", function(t)
  local battle, the = open(t, { "a crawler 0,0" })
  t:equal(stage.area(the.a:reachable()), "0,1 1,0 1,1")
  t:equal({ at(battle:step(the.a, "E")), at(battle:step(the.a, "S")) }, { "1,0", "0,1" })
  t:equal(ask(battle, the.a, "move", { move = { -1, 0 } }), "unreachable")
end)

acies.test("1.1 a tile holds one unit", function(t)
  local battle, the = open(t, { "a foot 1,1", "b foot 2,1" })
  t:equal(ask(battle, the.a, "move", { move = the.b }), "unreachable")
  t:equal(stage.verdict(battle:push(the.a, the.b)), "unreachable")
  t:equal(pcall(open, t, { "a foot 1,1", "b foot 1,1" }), false)
end)

acies.test("1.2 a direction is the nearest of the eight facings", function(t)
  local battle = open(t, { "a foot 0,0" })
  local cases = { N = { 2, -5 }, NE = { 3, -5 }, E = { 5, 2 }, SE = { 5, 3 }, S = { 0, 1 }, SW = { -4, 4 },
    W = { -9, -1 }, NW = { -2, -1 } }
  for facing, place in pairs(cases) do t:equal(battle:direction({ 0, 0 }, place), facing) end
end)

acies.test("1.3 steps, range, sight and areas all count a diagonal as one", function(t)
  local battle, the = open(t, { "a bow 10,10" }, { "b porter 15,15", "c porter 22,22", "d porter 23,10" })
  t:equal(battle:distance(the.a, the.b), 5)
  t:equal(#the.a:reachable(), 80)
  t:equal(stage.names(the.a:targets()), "b")
  t:equal({ battle:sees("west", the.c), battle:sees("west", the.d) }, { true, false })
  t:equal(stage.names(battle:units_near(the.a, 5)), "a b")
end)

acies.test("1.4 mud and forest cost two, and water and rock cannot be entered", function(t)
  local reaches = { ["......"] = 4, [".m...."] = 3, [".ff..."] = 2, ["..mm.."] = 2, ["..~..."] = 1, [".#...."] = 0 }
  for row, tiles in pairs(reaches) do
    local _, the = open(t, { "a foot 0,0" }, nil, { terrain = { row } })
    t:equal(#the.a:reachable(), tiles, row)
  end
end)

acies.test("1.4 one step is always possible, for a unit that has any", function(t)
  local _, the = open(t, { "a crawler 0,0", "b statue 4,0" }, nil, { terrain = { ".mm.." } })
  t:equal(stage.area(the.a:reachable()), "1,0")
  t:equal(the.b:reachable(), {})
end)

acies.test("1.5 a path goes through a friend, but not through an enemy", function(t)
  local _, the = open(t, { "a foot 2,0", "b foot 1,0" }, { "c porter 3,0" }, { size = { 5, 1 } })
  t:equal(stage.area(the.a:reachable()), "0,0")
end)

acies.test("1.5 a diagonal is shut by two obstacles, and not by one", function(t)
  local function corner(terrain, friends, enemies)
    local battle, the = open(t, { "a crawler 0,0", friends }, enemies, { terrain = terrain })
    return ask(battle, the.a, "move", { move = { 1, 1 } })
  end
  t:equal(corner({ ".#", "~." }), "unreachable")
  t:equal(corner({ ".#", ".." }, nil, { "e porter 0,1" }), "unreachable")
  t:equal(corner({ "..", ".." }, nil, { "e porter 0,1", "f porter 1,0" }), "unreachable")
  t:equal(corner({ ".#", ".." }), "ok")
  t:equal(corner({ ".#", ".." }, "b foot 0,1"), "ok")
end)

acies.test("1.5 of equally cheap paths the straightest is taken", function(t)
  local _, the = open(t, { "a foot 10,10" })
  t:equal(stage.places(the.a:path_to({ 14, 10 })), "11,10 12,10 13,10 14,10")
  t:equal(stage.places(the.a:path_to({ 10, 7 })), "10,9 10,8 10,7")
  t:equal(at(the.a:path_to({ 14, 12 })[2]), "12,11")
end)

acies.test("1.6 forest and rock hide what is beyond them; water and units do not", function(t)
  local seen = { ["..f.."] = false, ["..#.."] = false, ["..~.."] = true, ["....f"] = true, ["f...."] = true }
  for row, expected in pairs(seen) do
    local battle, the = open(t, { "a foot 0,0" }, { "b foot 4,0", "c foot 3,0" }, { terrain = { row } })
    t:equal(battle:sees("west", the.b), expected, row)
  end
end)

acies.test("1.6 a side sees what any of its units sees", function(t)
  local battle, the = open(t, { "a myope 0,0", "b myope 20,0" }, { "c porter 23,0", "d porter 4,0" })
  t:equal({ battle:sees("west", the.c), battle:sees("west", the.d) }, { true, false })
  t:equal(the.a:nearest_enemy(), the.c)
  t:equal(stage.names(battle:enemies_near(the.a, 29, "west")), "c")
end)

acies.test("1.6 a line is clear both ways or neither", function(t)
  local battle = open(t, { "a foot 0,0" }, nil, { terrain = { "...f..", ".#....", "....f.", "..f...", ".....#" } })
  for one = 0, 29 do
    for other = 0, one do
      local from, to = { one % 6, math.floor(one / 6) }, { other % 6, math.floor(other / 6) }
      t:equal(battle:clear_line(from, to), battle:clear_line(to, from), one .. " and " .. other)
    end
  end
end)
