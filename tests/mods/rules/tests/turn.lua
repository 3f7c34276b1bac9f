local stage = require("stage")
local open, act, ask = stage.open, stage.act, stage.ask

stage.unit_type("keen", { initiative = 8, armour_weight = 3 })
stage.unit_type("heavy", { armour_weight = 2 })
stage.unit_type("captain", { category = "lead", initiative = 9 })
stage.unit_type("troll", { regen = 4 })
stage.unit_type("brawler", { stance = "aggressive" })
acies.register_formation("rearguard", { min = 2, shape = "m1 m2 l3" })

acies.test("3.1 the roll is initiative less armour weight, plus a fresh d10", function(t)
  local battle, the = open(t, { "a keen 0,0" }, nil, { dice = true })
  local faces, all = {}, {}
  for face = 1, 10 do all[face] = true end
  for _ = 1, 150 do
    faces[the.a.roll - 5] = true
    battle:run(1)
  end
  t:equal(faces, all)
end)

acies.test("3.2 the lowest roll moves first", function(t)
  local battle = open(t, { "a keen 0,0", "b foot 2,0" }, { "c heavy 9,9" })
  t:equal({ battle.phase, stage.names(battle:queue()) }, { "move", "c b a" })
end)

acies.test("3.2 a formation moves at its lead's roll, or else at that of its first filled slot", function(t)
  local battle = open(t, { "a keen 0,0", "f rearguard 9,9 foot=2 captain=1", "g rearguard 9,12 foot=2" })
  t:equal(stage.names(battle:queue()), "g a f")
end)

acies.test("3.3 the highest roll attacks first, and members attack by themselves", function(t)
  local battle, the = open(t, { "a keen 0,0", "f rearguard 9,9 foot=1 captain=1" })
  battle:skip_to(the.f.commander, "attack")
  t:equal(battle:queue(), { the.f.members[2], the.a, the.f.members[1] })
end)

acies.test("3.3 nobody moves or turns in the attack phase, nor attacks in the movement phase", function(t)
  local battle, the = open(t, { "a foot 5,5 E" }, { "b porter 6,5" })
  t:equal(ask(battle, the.a, "move", { attack = the.b }), "wrong_phase")
  t:equal(ask(battle, the.a, "attack", { move = { 4, 5 } }), "wrong_phase")
  t:equal(ask(battle, the.a, "attack", { facing = "S" }), "wrong_phase")
end)

acies.test("3.4 a full move leaves the attack, and there is no second move", function(t)
  local battle, the = open(t, { "a foot 1,5" }, { "b porter 6,5" })
  act(battle, the.a, "move", { move = { 5, 5 } })
  t:equal(stage.names(battle:queue()), "b")
  t:equal(ask(battle, the.a, "attack", { attack = the.b }), "ok")
  t:equal(battle.turn, 1)
end)

acies.test("3.4 a member that moved with its formation does not move again once loose", function(t)
  local battle, the = open(t, { "f rank 9,9 foot=3", "a keen 0,0" })
  act(battle, the.f, "move", { move = { 9, 8 } })
  battle:damage(the.f.members[3], 100)
  battle:damage(the.f.members[2], 100)
  t:equal({ the.f, stage.names(battle:queue()) }, { nil, "a" })
end)

acies.test("3.5 ties favour no side, and whoever moves earlier acts later", function(t)
  local ties, west_first = 0, 0
  for seed = 1, 1500 do
    local battle, the = open(t, { "a foot 0,0" }, { "b foot 2,2" }, { dice = true, seed = seed, size = { 3, 3 } })
    if the.a.roll == the.b.roll then
      local order = battle:queue()
      ties, west_first = ties + 1, west_first + (order[1] == the.a and 1 or 0)
      battle:play({})
      battle:play({})
      t:equal(battle:queue(), { order[2], order[1] })
    end
  end
  assert(math.abs(west_first / ties - 0.5) < 0.15, west_first .. " of " .. ties)
end)

acies.test("3.6 with dice off there is no d10, ties go by placing, and a blow deals its average", function(t)
  local battle, the = open(t, { "z foot 0,0 E", "y foot 5,5" }, { "x porter 1,0 W" })
  t:equal({ the.z.roll, stage.names(battle:queue()) }, { 0, "z y x" })
  act(battle, the.z, "attack", { attack = the.x })
  t:near(the.x.hp, 90)
end)

acies.test("3.6 with dice on a blow deals all its damage or none", function(t)
  local hits = 0
  for seed = 1, 200 do
    local battle, the = open(t, { "a foot 0,0 E" }, { "b porter 1,0 W" }, { dice = true, seed = seed })
    act(battle, the.a, "attack", { attack = the.b })
    assert(the.b.hp == 100 or the.b.hp == 80, the.b.hp)
    hits = hits + (100 - the.b.hp) / 20
  end
  assert(hits > 75 and hits < 125, hits)
end)

acies.test("3.7 the end of the turn regenerates the living, up to full health", function(t)
  local battle, the = open(t, { "a troll 0,0", "b troll 1,0" })
  battle:damage(the.a, 6)
  battle:damage(the.b, 100)
  battle:skip_to(the.a, "attack")
  t:near(the.a.hp, 94)
  battle:run(1)
  t:near(the.a.hp, 98)
  battle:run(1)
  t:equal({ the.a.hp, the.b.hp }, { 100, 0 })
end)

acies.test("3.7 a status of two turns lasts for this one and the next", function(t)
  local battle, the = open(t, { "a foot 0,0" })
  battle:add_status(the.a, "blank", 2)
  battle:run(1)
  t:equal(the.a.statuses, { "rules:blank" })
  battle:run(1)
  t:equal(the.a.statuses, {})
end)

acies.test("3.8 the last of three sides wins", function(t)
  local sides = {}
  for i = 1, 3 do sides[i] = { name = "side" .. i, units = { { type = "foot", at = { i, 0 } } } } end
  local battle = t:battle({ size = { 5, 1 }, sides = sides })
  battle:damage(battle:units()[1], 100)
  t:equal(battle.over, false)
  battle:damage(battle:units()[2], 100)
  t:equal({ battle.over, battle.winner, battle:active() }, { true, "side2" })
end)

acies.test("3.8 the turn limit is a draw, and a lone side drills until then", function(t)
  for _, east in ipairs({ { "b foot 9,9" }, false }) do
    local battle = open(t, { "a foot 0,0" }, east, { turn_limit = 3 })
    battle:run(2)
    t:equal(battle.over, false)
    battle:run(50)
    t:equal({ battle.over, battle.turn, battle.winner }, { true, 3 })
  end
end)

acies.test("3.9 a seed decides the battle", function(t)
  local function digest(seed)
    local battle = open(t, { "f rank 9,15 brawler=5" }, { "a brawler 9,9", "b brawler 11,9" },
      { dice = true, seed = seed })
    battle:run(6)
    return battle:digest()
  end
  t:equal(digest(4), digest(4))
  assert(digest(4) ~= digest(5))
end)
