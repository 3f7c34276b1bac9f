local stage = require("stage")
local open, act, ask, at = stage.open, stage.act, stage.ask, stage.at

stage.unit_type("bird", { traits = { "flies", "fearless" }, speed = 5 })
stage.unit_type("wall", { traits = { "fearless" } })
acies.register_formation("flock", { width = 3 })

local function rows(row, count)
  local all = {}
  for y = 1, count do all[y] = row end
  return all
end

acies.test("1.11 a flier crosses any ground at one step a tile, and cannot end on it", function(t)
  local battle, the = open(t, { "a bird 1,1" }, nil, { terrain = rows("..m~#m....", 3) })
  t:equal(ask(battle, the.a, "move", { move = { 3, 1 } }), "unreachable")
  for _, tile in ipairs(the.a:reachable()) do assert(battle:terrain(tile).passable) end
  act(battle, the.a, "move", { move = { 6, 1 } })
  t:equal(at(the.a), "6,1")
end)

acies.test("1.11 it leaves an engagement, and crosses a line of enemies", function(t)
  local line = { "b wall 3,0 W", "c wall 3,1 W", "d wall 3,2 W" }
  local battle, the = open(t, { "a bird 2,1 E" }, line, { size = { 9, 3 } })
  t:equal(ask(battle, the.a, "move", { move = the.c }), "unreachable")
  act(battle, the.a, "move", { move = { 7, 1 } })
  t:equal({ at(the.a), at(the.c), battle:unit_at({ 3, 1 }) == the.c }, { "7,1", "3,1", true })
end)

acies.test("1.11 an order takes it over a river, and round a lake that is too wide", function(t)
  local terrain = rows("....~~~~....~~~~~~~~~~....", 14)
  terrain[15] = "....~~~~.................."
  local battle, the = open(t, { "a bird 0,1" }, nil, { terrain = terrain })
  assert(the.a:order({ move = { 24, 1 } }))
  battle:run(14)
  t:equal(at(the.a), "24,1")
end)

acies.test("1.11 a formation of fliers crosses a river, and one with a walker cannot", function(t)
  local terrain = rows("........~~~..........", 9)
  local battle, the = open(t, { "f flock 3,4 E bird=6" }, nil, { terrain = terrain })
  assert(the.f:order({ move = { 17, 4 } }))
  for _ = 1, 8 do
    battle:run(1)
    for _, bird in ipairs(the.f.members) do assert(battle:terrain(bird).passable) end
  end
  t:equal({ at(the.f), stage.dressed(the.f) }, { "17,4", true })

  local _, mixed = open(t, { "f flock 3,4 E bird=5 wall=1" }, nil, { terrain = terrain })
  t:equal(stage.verdict(mixed.f:order({ move = { 17, 4 } })), "unreachable")
end)

acies.test("1.11 a formation of fliers that is told to move crosses a line of enemies", function(t)
  local line = {}
  for y = 0, 8 do line[y + 1] = ("w%d wall 7,%d W"):format(y, y) end
  local battle, the = open(t, { "f flock 3,4 E bird=6" }, line, { size = { 21, 9 } })
  assert(the.f:order({ move = { 17, 4 } }))
  battle:run(8)
  t:equal({ at(the.f), stage.dressed(the.f) }, { "17,4", true })
end)

acies.test("1.11 fliers under a stance find an enemy beyond a river", function(t)
  for _, own in ipairs({ "a bird 3,4 E aggressive", "f flock 3,4 E aggressive bird=6" }) do
    local battle, the = open(t, { own }, { "b wall 14,4" }, { terrain = rows("........~~~..........", 9) })
    battle:run(6)
    assert(the.b.hp < 100, own)
  end
end)
