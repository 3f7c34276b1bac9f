local stage = require("stage")
local open, act, ask, at = stage.open, stage.act, stage.ask, stage.at

stage.unit_type("mixed", { melee_damage = 20, pierce_damage = 10, crush_damage = 6 })
stage.unit_type("plated", { melee_armour = 10, pierce_armour = 30, classes = { "iron", "tall" } })
stage.unit_type("hunter", { counters = { iron = 2, tall = 3, common = 0.5 } })
stage.unit_type("sure", { accuracy = 2 })
stage.unit_type("blind", { accuracy = 0 })
stage.unit_type("mortar", { weapon = "missile", range = 9, splash = 0.5 })
stage.unit_type("adept", { attack_rate = 2, skills = { "jab", "hop" } })
acies.register_unit("monk", { category = "protected", hitpoints = 10, skills = { "jab" }, formations = "any" })
acies.register_skill("jab", {
  phase = "attack", target = "enemy", range = 2, cooldown = 2,
  use = function(battle, _, target) battle:damage(target, 7) end,
})
acies.register_skill("hop", {
  phase = "move", target = "tile", range = 2,
  use = function(battle, unit, tile) battle:push(unit, tile) end,
})

local function ring()
  return { "N porter 5,4", "NE porter 6,4", "E porter 6,5", "SE porter 6,6", "S porter 5,6", "SW porter 4,6",
    "W porter 4,5", "NW porter 4,4" }
end

acies.test("5.1 melee reaches the three engagement tiles", function(t)
  local battle, the = open(t, { "a foot 5,5 SE" }, ring())
  for _, name in ipairs(stage.FACINGS) do
    local expected = (name == "E" or name == "SE" or name == "S") and "ok" or "out_of_reach"
    t:equal(ask(battle, the.a, "attack", { attack = the[name] }), expected, name)
  end
end)

acies.test("5.1 a long reach goes straight ahead only, and over friends", function(t)
  local battle, the = open(t, { "a pike 5,5 E", "b foot 6,5" }, { "c porter 8,5", "d porter 7,6", "e porter 9,5" })
  t:equal(ask(battle, the.a, "attack", { attack = the.c }), "ok")
  t:equal(ask(battle, the.a, "attack", { attack = the.d }), "out_of_reach")
  t:equal(ask(battle, the.a, "attack", { attack = the.e }), "out_of_reach")
end)

acies.test("5.1 a long reach passes neither an enemy nor terrain that hides", function(t)
  for row, expected in pairs({ [".~."] = "ok", [".f."] = "out_of_reach", [".#."] = "out_of_reach" }) do
    local battle, the = open(t, { "a pike 0,0 E", "spotter foot 3,0" }, { "b porter 2,0" },
      { terrain = { row .. "." } })
    t:equal(ask(battle, the.a, "attack", { attack = the.b }), expected, row)
  end
  local _, the = open(t, { "a pike 0,0 E" }, { "b porter 1,0", "c porter 2,0" })
  t:equal(stage.names(the.a:targets()), "b")
end)

acies.test("5.2 a missile goes any way, as far as its range", function(t)
  local battle, the = open(t, { "a bow 9,9 N" }, { "b porter 9,14", "c porter 9,3" })
  t:equal(ask(battle, the.a, "attack", { attack = the.b }), "ok")
  t:equal(ask(battle, the.a, "attack", { attack = the.c }), "out_of_reach")
end)

acies.test("5.2 a shooter needs its own clear line, and its side's sight", function(t)
  local battle, the = open(t, { "a bow 0,0", "b foot 4,0" }, { "e porter 3,0" }, { terrain = { ".f..." } })
  t:equal({ battle:sees("west", the.e), ask(battle, the.a, "attack", { attack = the.e }) }, { true, "out_of_reach" })
  battle, the = open(t, { "a bow 0,0" }, { "e porter 3,0" })
  battle:add_status(the.a, "blank", 1, { add = { sight = -10 } })
  t:equal(ask(battle, the.a, "attack", { attack = the.e }), "out_of_reach")
  battle:spawn({ type = "foot", side = "west", at = { 9, 9 } })
  t:equal(ask(battle, the.a, "attack", { attack = the.e }), "ok")
end)

acies.test("5.2 engagement halves a shooter's accuracy, before the arc is added", function(t)
  local battle, the = open(t, { "a bow 5,5" }, { "b foot 6,5 E", "c porter 5,2 N" })
  t:near(the.a:preview(the.c).chance, 0.95)
  battle:face(the.b, "NW")
  t:near(the.a:preview(the.c).chance, 0.6)
end)

acies.test("5.3 and 5.4 the arc follows the target's facing, and adds to the chance", function(t)
  local battle, the = open(t, { "a foot 5,4 S" }, { "b porter 5,5" })
  local arcs = { "front", "front", "flank", "rear", "rear", "rear", "flank", "front" }
  for i, facing in ipairs(stage.FACINGS) do
    battle:face(the.b, facing)
    local blow = the.a:preview(the.b)
    t:equal(blow.arc, arcs[i], facing)
    t:near(blow.chance, ({ front = 0.5, flank = 0.6, rear = 0.7 })[blow.arc])
  end
end)

acies.test("5.4 cover counts against missiles only", function(t)
  local _, the = open(t, { "a bow 0,0", "b foot 1,0 E" }, { "e porter 2,0 W" }, { terrain = { "..f" } })
  t:near(the.a:preview(the.e).chance, 0.6)
  t:near(the.b:preview(the.e).chance, 0.5)
end)

acies.test("5.4 no blow is certain or hopeless", function(t)
  local _, the = open(t, { "a sure 0,0 E" }, { "b blind 1,0 W" })
  t:near(the.a:preview(the.b).chance, 0.95)
  t:near(the.b:preview(the.a).chance, 0.05)
end)

acies.test("5.5 each type of damage meets its own armour", function(t)
  local _, the = open(t, { "a mixed 0,0 E" }, { "b plated 1,0" })
  t:near(the.a:preview(the.b).damage, 10 + 2.5 + 6)
end)

acies.test("5.5 the highest counter applies, even below 1", function(t)
  local _, the = open(t, { "a hunter 0,1 E" }, { "b plated 1,0", "c foot 1,1", "d guard 1,2" })
  t:equal({ the.a:preview(the.b).damage, the.a:preview(the.c).damage, the.a:preview(the.d).damage }, { 30, 10, 20 })
end)

acies.test("5.6 splash reaches friend and foe across edges, against their own armour", function(t)
  local battle, the = open(t, { "a mortar 5,0", "b foot 4,5" }, { "c foot 5,5", "d plated 5,6", "e foot 6,6" })
  act(battle, the.a, "attack", { attack = the.c })
  t:equal({ the.c.hp, the.b.hp, the.d.hp, the.e.hp }, { 90, 95, 97.5, 100 })
end)

acies.test("5.6 a miss does not splash", function(t)
  for seed = 1, 20 do
    local battle, the = open(t, { "a mortar 5,0" }, { "b foot 5,5", "c foot 6,5" }, { dice = true, seed = seed })
    act(battle, the.a, "attack", { attack = the.b })
    t:near(100 - the.c.hp, (100 - the.b.hp) / 2)
  end
end)

acies.test("5.7 an attack deals what its preview said, and previews change nothing", function(t)
  local battle, the = open(t, { "a hunter 4,4 SE" }, { "f block 5,5 S plated=3" })
  battle:skip_to(the.a, "attack")
  local digest, target = battle:digest(), battle:unit_at({ 5, 5 })
  local blow = the.a:preview(target)
  t:equal(battle:digest(), digest)
  assert(battle:play({ attack = target }))
  t:near(100 - target.hp, blow.chance * blow.damage)
end)

acies.test("5.8 a movement skill leaves the move, and belongs to its phase", function(t)
  local battle, the = open(t, { "a adept 5,5" })
  act(battle, the.a, "move", { skill = "hop", target = { 7, 5 } })
  assert(battle:play({ move = { 11, 5 } }))
  t:equal(at(the.a), "11,5")
  t:equal(ask(battle, the.a, "attack", { skill = "hop", target = { 12, 5 } }), "wrong_phase")
end)

acies.test("5.8 an attack skill takes the place of all attacks", function(t)
  local battle, the = open(t, { "z foot 9,9", "a adept 0,0 E" }, { "b porter 1,0" })
  act(battle, the.a, "attack", { skill = "jab", target = the.b })
  t:equal({ battle:active(), the.b.hp }, { the.z, 93 })
  battle:undo()
  assert(battle:play({ attack = the.b }))
  t:equal({ battle:active(), stage.verdict(battle:check({ skill = "jab", target = the.b })) },
    { the.a, "cannot_attack" })
end)

acies.test("5.8 an attack skill needs no weapon, and is ready after its cooldown", function(t)
  local battle, the = open(t, { "a monk 0,0" }, { "b porter 2,0" })
  act(battle, the.a, "attack", { skill = "jab", target = the.b })
  t:equal({ ask(battle, the.a, "attack", { skill = "jab", target = the.b }), battle.turn }, { "cooldown", 2 })
  stage.next_turn(battle)
  t:equal(ask(battle, the.a, "attack", { skill = "jab", target = the.b }), "ok")
end)

acies.test("5.8 members that marched cannot use attack skills", function(t)
  local battle, the = open(t, { "f rank 9,20 monk=2" }, { "b porter 11,16" })
  act(battle, the.f, "move", { move = { 9, 1 } })
  t:equal(ask(battle, the.f.commander, "attack", { skill = "jab", target = the.b }), "cannot_attack")
end)

acies.register_formation("fronted", { width = 3, support = { front = 0.1 }, traits = { "firm" } })
acies.register_formation("turning", { width = 3, arcs = "unit" })

acies.test("5.3 with slot arcs, a member who turns round still has its back there", function(t)
  for kind, arc in pairs({ fronted = "rear", turning = "front" }) do
    local battle, the = open(t, { "f " .. kind .. " 10,10 N foot=3" }, { "b foot 10,11 N" })
    local member = battle:unit_at({ 10, 10 })
    battle:face(member, "S")
    t:equal({ the.b:preview(member).arc, the.f:has_trait("firm") }, { arc, kind == "fronted" })
  end
end)

acies.test("6.13 support may differ by arc", function(t)
  local battle, the = open(t, { "f fronted 10,10 N foot=3" }, { "ahead foot 10,9 S", "behind foot 10,11 N" })
  t:near(the.ahead:preview(battle:unit_at({ 10, 10 })).chance, 0.3)
  t:near(the.behind:preview(battle:unit_at({ 10, 10 })).chance, 0.7)
end)
