local stage = require("stage")
local open, act, ask, at = stage.open, stage.act, stage.ask, stage.at

stage.unit_type("horse", { classes = { "hoofed" } })
stage.unit_type("cart", { classes = { "hoofed", "wheeled" } })
stage.unit_type("boat", { classes = { "floating" } })
stage.unit_type("amphibian", { classes = { "floating", "wheeled" } })
acies.register_terrain("bog", { symbol = "b", cost = 2, costs = { hoofed = 3, wheeled = 4, floating = 1 } })
acies.register_terrain("deeps", { symbol = "d", passable = false, open_to = { "floating" }, closed_to = { "wheeled" } })
acies.register_terrain("stairs", { symbol = "s", closed_to = { "hoofed" } })

stage.unit_type("climber", { hooks = {
  step_cost = function(battle, step, cost)
    if battle.storage.faulty then error("the hook is broken") end
    if step.to.x == 2 and step.to.y < 2 then return false end
    if step.to.y > step.from.y then return cost + 1 end
  end,
} })
stage.unit_type("seer", { sight = 4, hooks = { sees = function(_, view) return view.tile.y == 0 end } })

acies.test("1.7 a class pays its own cost, and of several the highest", function(t)
  for kind, farthest in pairs({ foot = "2,0", horse = "1,0", cart = "1,0", boat = "4,0" }) do
    local _, the = open(t, { "a " .. kind .. " 0,0" }, nil, { terrain = { ".bbbbbb" } })
    local tiles = the.a:reachable()
    t:equal(at(tiles[#tiles]), farthest, kind)
  end
  local battle, the = open(t, { "a cart 0,0" }, nil, { terrain = { ".b" } })
  t:equal({ battle:terrain({ 1, 0 }).cost, battle:terrain({ 1, 0 }, the.a).cost }, { 2, 4 })
end)

acies.test("1.7 ground may be closed to a class, or open to it alone", function(t)
  local verdicts = { foot = "ok unreachable", horse = "unreachable unreachable", boat = "ok ok",
    amphibian = "ok unreachable" }
  for kind, expected in pairs(verdicts) do
    local battle, the = open(t, { "a " .. kind .. " 1,0" }, nil, { terrain = { "s.d" } })
    local function verdict(x) return ask(battle, the.a, "move", { move = { x, 0 } }) end
    t:equal(verdict(0) .. " " .. verdict(2), expected, kind)
    t:equal(stage.verdict(battle:push(the.a, { 2, 0 })), expected:match("%S+$"), kind)
  end
end)

acies.test("1.7 step_cost bars and prices steps, for moves and paths alike", function(t)
  local battle, the = open(t, { "a climber 1,0" }, nil, { terrain = { ".....", ".....", "....." } })
  t:equal(stage.area(the.a:reachable()), "0,0 0,1 0,2 1,1 1,2 2,2")
  t:equal(ask(battle, the.a, "move", { move = { 3, 0 } }), "unreachable")
  t:equal(stage.places(battle:path(the.a, { 3, 1 })), "1,1 2,2 3,1")
  the.a:order({ move = { 4, 0 } })
  battle:run(2)
  t:equal(at(the.a), "4,0")
end)

acies.test("1.7 a step_cost hook that fails is an error, and changes nothing", function(t)
  local battle, the = open(t, { "a climber 0,0" })
  battle.storage.faulty = true
  local digest = battle:digest()
  stage.fails("the hook is broken", the.a.reachable, the.a)
  stage.fails("the hook is broken", battle.play, battle, { move = { 1, 0 } })
  t:equal(battle:digest(), digest)
  battle.storage.faulty = nil
  act(battle, the.a, "move", { move = { 1, 0 } })
end)

acies.test("1.6 the sees hook has the last word within sight, and none beyond", function(t)
  local battle = open(t, { "a seer 0,0" }, nil, { terrain = { ".#....", "......" } })
  t:equal({ battle:sees("west", { 3, 0 }), battle:sees("west", { 0, 1 }), battle:sees("west", { 5, 0 }) },
    { true, false, false })
end)

acies.test("1.8 changed terrain changes paths and sight at once, and undo takes it back", function(t)
  local battle, the = open(t, { "a foot 0,0" }, nil, { terrain = { "....." } })
  local function facts()
    return { battle:connected(the.a, { 4, 0 }), battle:sees("west", { 4, 0 }), #the.a:reachable() }
  end
  t:equal(facts(), { true, true, 4 })
  assert(battle:set_terrain({ 2, 0 }, "rock"))
  t:equal(facts(), { false, false, 1 })
  battle:undo()
  t:equal(facts(), { true, true, 4 })
  t:equal(stage.verdict(battle:set_terrain({ 9, 0 }, "rock")), "unreachable")
end)

acies.test("1.8 whoever cannot stand on the new ground is set down beside it", function(t)
  local battle, the = open(t, { "a foot 1,0", "b boat 2,0" }, nil, { terrain = { "..." } })
  battle:set_terrain(the.b, "deeps")
  battle:set_terrain(the.a, "deeps")
  t:equal({ at(the.a), at(the.b) }, { "0,0", "2,0" })
end)

acies.test("1.9 a map has elevation, which costs no steps", function(t)
  local battle, the = open(t, { "a foot 0,0" }, nil, { terrain = { "....." }, elevation = { "00920" } })
  t:equal({ battle:terrain({ 0, 0 }).elevation, battle:terrain({ 2, 0 }).elevation, #the.a:reachable() }, { 0, 9, 4 })
  stage.fails("not an elevation", open, t, { "a foot 0,0" }, nil, { terrain = { ".." }, elevation = { "0x" } })
end)

acies.test("7.9 a formation goes round what one of its members cannot cross", function(t)
  local terrain = { "....s....", "....s....", "....s....", "....s....", ".........", ".........", "........." }
  for troops, goes_round in pairs({ ["foot=2"] = false, ["foot=1 horse=1"] = true }) do
    local battle, the = open(t, { "f rank 1,1 E " .. troops }, nil, { terrain = terrain })
    t:equal(stage.places(battle:path(the.f, { 7, 1 })):find("4,4") ~= nil, goes_round, troops)
    the.f:order({ move = { 7, 1 } })
    battle:run(6)
    t:equal({ at(the.f), stage.dressed(the.f) }, { "7,1", true }, troops)
  end
end)
