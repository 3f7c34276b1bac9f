local stage = require("stage")
local open, act, ask, at = stage.open, stage.act, stage.ask, stage.at

acies.test("4.1 a melee unit engages the tile it faces fully, and its two neighbours partially", function(t)
  for _, facing in ipairs(stage.FACINGS) do
    local battle, the = open(t, { "a foot 5,5 " .. facing })
    for eighths = 0, 7 do
      local expected = ({ [0] = "full", [1] = "partial", [7] = "partial" })[eighths] or "none"
      t:equal(the.a:engages(battle:step(the.a, battle:turned(facing, eighths))), expected, facing .. eighths)
    end
  end
end)

acies.test("4.1 missile and unarmed units, friends and formations that cannot attack engage nobody", function(t)
  for _, enemy in ipairs({ "e bow 5,4 S", "e porter 5,4 S", "e shell 5,4 S foot=3", "e pike 5,3 S" }) do
    local _, the = open(t, { "a foot 5,5", "b foot 4,5 E" }, { enemy })
    t:equal(the.a:engagement(), "none", enemy)
  end
end)

acies.test("4.1 members that marched this turn engage nobody until the next", function(t)
  local battle, the = open(t, { "f rank 9,25 foot=3" })
  act(battle, the.f, "move", { move = { 9, 2 } })
  t:equal(the.f.commander:engaged_tiles(), {})
  stage.next_turn(battle)
  t:equal(#the.f.commander:engaged_tiles(), 3)
end)

acies.test("4.2 engagement is judged when the unit's own move comes", function(t)
  local battle, the = open(t, { "a foot 5,8", "b foot 15,6" }, { "c foot 5,5", "d foot 15,5" })
  act(battle, the.a, "move", { move = { 5, 6 } })
  act(battle, the.b, "move", { facing = "S" })
  t:equal(ask(battle, the.c, "move", { move = { 5, 2 } }), "engaged")
  t:equal(ask(battle, the.d, "move", { move = { 15, 2 } }), "ok")
end)

acies.test("4.3 an engagement tile ends a move, even if a friend holds it", function(t)
  local lane = { terrain = { "##.##", "....." } }
  local _, the = open(t, { "a foot 0,1" }, { "e foot 2,0 S" }, lane)
  t:equal(stage.area(the.a:reachable()), "1,1")
  _, the = open(t, { "a foot 0,1", "b foot 1,1" }, { "e foot 2,0 S" }, lane)
  t:equal(the.a:reachable(), {})
  _, the = open(t, { "a foot 0,1" }, { "e foot 2,0 N" }, lane)
  t:equal(#the.a:reachable(), 4)
end)

acies.test("4.4 a partially engaged unit has one step, any way", function(t)
  local battle, the = open(t, { "a foot 4,6" }, { "e foot 5,5 S" })
  t:equal(stage.area(the.a:reachable()), "3,5 3,6 3,7 4,5 4,7 5,6 5,7")
  t:equal(ask(battle, the.a, "move", { move = { 4, 8 } }), "engaged")
end)

acies.test("4.5 a fully engaged unit may only step to that enemy's partial tiles", function(t)
  local battle, the = open(t, { "a foot 5,6", "b foot 16,6" }, { "e foot 5,5 S", "f foot 15,5 SE" })
  t:equal(stage.area(the.a:reachable()), "4,6 6,6")
  t:equal(stage.area(the.b:reachable()), "15,6 16,5")
  t:equal(ask(battle, the.a, "move", { move = { 5, 7 } }), "engaged")
end)

acies.test("4.6 overlapping engagements all apply", function(t)
  local function ways(second)
    local _, the = open(t, { "a foot 5,6" }, { "e foot 5,5 S", second })
    return stage.area(the.a:reachable())
  end
  t:equal(ways("f foot 5,7 N"), "4,6 6,6")
  t:equal(ways("f foot 6,7 NW"), "6,6")
  t:equal(ways("f foot 4,6 E"), "")
  t:equal(ways("f foot 4,7 N"), "4,6 6,6")
end)

acies.test("4.7 a pinned unit may stay and turn", function(t)
  local battle, the = open(t, { "a foot 5,6" }, { "e foot 5,5 S", "f foot 4,6 E" })
  act(battle, the.a, "move", { move = { 5, 6 }, facing = "SW" })
  t:equal({ at(the.a), the.a.facing }, { "5,6", "SW" })
end)

acies.test("4.7 a move ends facing as its last step, unless told otherwise", function(t)
  local battle, the = open(t, { "a foot 5,5", "b foot 15,5" })
  act(battle, the.a, "move", { move = { 3, 7 } })
  act(battle, the.b, "move", { move = { 13, 7 }, facing = "E" })
  t:equal({ the.a.facing, the.b.facing }, { "SW", "E" })
end)

acies.on("unit_stepped", function(battle, event) battle.storage.pushed = event.pushed end)

acies.test("4.8 a push ignores engagement, and is not a walk", function(t)
  local battle, the = open(t, { "a foot 5,6" }, { "e foot 5,5 S" })
  assert(battle:push(the.a, { 5, 8 }))
  t:equal({ at(the.a), battle.storage.pushed }, { "5,8", true })
  act(battle, the.a, "move", { move = { 5, 9 } })
  t:equal(battle.storage.pushed, false)
end)

acies.test("4.9 dodge frees a move from those who engage now, and keeps the attack", function(t)
  local battle, the = open(t, { "a foot 5,6" }, { "e foot 5,5 S" })
  act(battle, the.a, "move", { skill = "dodge" })
  assert(battle:play({ move = { 5, 4 }, facing = "S" }))
  t:equal(ask(battle, the.a, "attack", { attack = the.e }), "ok")
end)

acies.test("4.9 other enemies' tiles still end a dodging move", function(t)
  local battle, the = open(t, { "a foot 0,1" }, { "e foot 0,0 S", "f foot 3,0 S" }, { terrain = { ".~~.~", "....." } })
  act(battle, the.a, "move", { skill = "dodge" })
  t:equal(stage.area(the.a:reachable()), "1,1 2,1")
end)

acies.test("4.9 dodge lasts for one move, and is ready three turns later", function(t)
  local battle, the = open(t, { "a foot 5,6" }, { "e foot 5,5 S" })
  act(battle, the.a, "move", { skill = "dodge" })
  for _, expected in ipairs({ "cooldown", "cooldown", "ok" }) do
    stage.next_turn(battle)
    t:equal(ask(battle, the.a, "move", { move = { 5, 9 } }), "engaged")
    t:equal(ask(battle, the.a, "move", { skill = "dodge" }), expected)
  end
end)
