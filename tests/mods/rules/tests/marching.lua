local stage = require("stage")
local open, act, ask, at = stage.open, stage.act, stage.ask, stage.at

stage.unit_type("slow", { speed = 2 })
stage.unit_type("rider", { category = "ranged", weapon = "missile", range = 9, traits = { "attacks_on_the_move" } })
stage.unit_type("local", { formations = { "parade" } })
stage.unit_type("slayer", { counters = { elite = 3 }, stance = "stand_ground" })
stage.unit_type("warden", { category = "lead", stance = "defensive" })
acies.register_formation("file", { width = 1, bonus = { sight = 1 } })
acies.register_formation("parade", { width = 5, bonus = { melee_damage = 1 }, marches_as = "file" })
acies.register_formation("sentry", { width = 3, stance = "stand_ground" })
acies.register_formation("square", { shape = ("m m m m m\n"):rep(5) })
acies.register_formation("backs", { shape = "m1 m2", slots = { [2] = { facing = "S" } } })
acies.register_formation("tipped", { shape = "m m m\nr r r\np p p" })

acies.test("7.1 a solid shape stays solid at every facing", function(t)
  for _, facing in ipairs(stage.FACINGS) do
    local battle, the = open(t, { "f square 10,10 " .. facing .. " foot=25" })
    local tiles = {}
    for _, slot in ipairs(the.f:slots()) do
      t:equal(tiles[at(slot)], nil, facing)
      tiles[at(slot)] = true
    end
    t:equal(#battle:units_near(the.f, 1), 9, facing)
  end
end)

acies.test("7.1 the front stays in front at every facing", function(t)
  for _, facing in ipairs(stage.FACINGS) do
    local battle, the = open(t, { "f tipped 10,10 " .. facing .. " foot=3 bow=3 porter=3" })
    local ahead, depth = battle:step({ 0, 0 }, facing), { melee = 0, ranged = 0, protected = 0 }
    for _, unit in ipairs(the.f.members) do
      depth[unit.category] = depth[unit.category] + unit.x * ahead.x + unit.y * ahead.y
    end
    assert(depth.melee > depth.ranged and depth.ranged > depth.protected, facing)
  end
end)

acies.test("7.2 the anchor keeps the pace of the slowest", function(t)
  local battle, the = open(t, { "f rank 9,20 foot=2 slow=1", "g rank 19,20 foot=3" })
  act(battle, the.f, "move", { move = { 9, 2 } })
  act(battle, the.g, "move", { move = { 19, 2 } })
  t:equal({ at(the.f), at(the.g), stage.dressed(the.f) }, { "9,18", "19,16", true })
end)

acies.test("7.2 members end facing as their slots do", function(t)
  local battle, the = open(t, { "f backs 9,9 foot=2" })
  act(battle, the.f, "move", { move = { 9, 11 }, facing = "E" })
  t:equal({ the.f.members[1].facing, the.f.members[2].facing }, { "E", "W" })
end)

acies.test("7.2 a member whose slot is blocked stands next to it", function(t)
  local battle, the = open(t, { "a porter 8,6", "f rank 9,9 foot=3" })
  act(battle, the.f, "move", { move = { 9, 6 } })
  t:equal({ at(the.f), battle:distance(the.f.members[2], the.a), at(the.a) }, { "9,6", 1, "8,6" })
end)

acies.test("7.2 a formation halts when its front makes contact", function(t)
  local battle, the = open(t, { "f rank 9,9 foot=5" }, { "e foot 11,6 S" })
  act(battle, the.f, "move", { move = { 9, 1 } })
  t:equal(at(the.f), "9,7")
end)

acies.test("7.2 a formation slows for a straggler, but never below one step", function(t)
  local battle, the = open(t, { "f rank 9,15 foot=3" })
  local straggler = the.f.members[3]
  battle:push(straggler, { 10, 29 })
  act(battle, the.f, "move", { move = { 9, 1 } })
  t:equal({ at(the.f), straggler.y }, { "9,14", 25 })
end)

acies.test("7.2 two members may change places in one move", function(t)
  local battle, the = open(t, { "f rank 1,0 guard=1 foot=1" }, nil, { size = { 2, 1 } })
  battle:swap(the.f.members[1], the.f.members[2])
  act(battle, the.f, "move", {})
  assert(stage.dressed(the.f))
end)

acies.test("7.2 a formation files through a gap, each member within its steps, and forms again", function(t)
  local terrain = {}
  for y = 1, 20 do terrain[y] = y == 10 and "#######.###" or "..........." end
  local battle, the = open(t, { "f rank 4,16 foot=10" }, nil, { terrain = terrain })
  assert(the.f:order({ move = { 4, 2 }, facing = "N" }))
  for _ = 1, 20 do
    local before = {}
    for _, unit in ipairs(battle:units()) do before[unit] = { unit.x, unit.y } end
    battle:run(1)
    for unit, from in pairs(before) do assert(battle:distance(unit, from) <= 4) end
  end
  t:equal({ at(the.f), stage.dressed(the.f), the.f.current_order }, { "4,2", true })
end)

acies.test("7.3 a Move that arrives this turn keeps the shape and the attack", function(t)
  local battle, the = open(t, { "f parade 9,9 foot=3" }, { "e porter 9,4" })
  act(battle, the.f, "move", { move = { 9, 5 } })
  t:equal({ the.f.form, ask(battle, the.f.members[1], "attack", { attack = the.e }) }, { "rules:parade", "ok" })
end)

acies.test("7.3 a longer Move is a march in the marching form, until it arrives", function(t)
  local battle, the = open(t, { "f parade 5,9 foot=3" })
  act(battle, the.f, "move", { move = { 25, 9 } })
  local first = the.f.members[1]
  t:equal({ the.f.type, the.f.form, the.f.facing }, { "rules:parade", "rules:file", "E" })
  t:equal({ first:stat("sight"), first:stat("melee_damage") }, { 24, 20 })
  battle:run(10)
  t:equal({ the.f.form, at(the.f), first:stat("sight"), first:stat("melee_damage") },
    { "rules:parade", "25,9", 12, 40 })
end)

acies.test("7.3 the marching form is taken only if every member may enter it", function(t)
  local battle, the = open(t, { "f parade 9,20 foot=2 local=1" })
  act(battle, the.f, "move", { move = { 9, 1 } })
  t:equal(the.f.form, "rules:parade")
end)

acies.test("7.3 marchers cannot attack, unless they attack on the move", function(t)
  local battle, the = open(t, { "f rank 9,20 bow=1 rider=1" }, { "e porter 12,15" })
  act(battle, the.f, "move", { move = { 9, 1 } })
  local verdicts = {}
  while battle.turn == 1 do
    if battle.phase == "attack" then
      verdicts[battle:active().type] = stage.verdict(battle:check({ attack = the.e }))
    end
    battle:play({})
  end
  t:equal({ verdicts["rules:bow"], verdicts["rules:rider"] }, { "cannot_attack", "ok" })
end)

acies.test("7.3 and 7.4 a formation passes its waypoints, and rests facing along the last leg", function(t)
  local battle, the = open(t, { "f rank 5,21 foot=3" })
  assert(the.f:order({ move = { 17, 13 }, via = { { 5, 13 } } }))
  battle:run(2)
  t:equal(at(the.f), "5,13")
  battle:run(8)
  t:equal({ at(the.f), the.f.facing }, { "17,13", "E" })
end)

acies.test("7.4 at rest it faces away from its start, unless given a facing", function(t)
  local battle, the = open(t, { "f rank 5,5 foot=3", "g rank 20,5 foot=3" })
  the.f:order({ move = { 7, 20 } })
  the.g:order({ move = { 22, 20 }, facing = "NW" })
  battle:run(9)
  t:equal({ the.f.facing, the.g.facing }, { "S", "NW" })
end)

acies.test("7.5 an Attack keeps the shape, and strikes on the turn of arrival", function(t)
  local battle, the = open(t, { "f parade 9,20 aggressive foot=3" }, { "e porter 9,12" })
  the.f:order({ attack_area = the.e, radius = 2 })
  battle:run(1)
  t:equal({ the.f.form, at(the.f) }, { "rules:parade", "9,16" })
  battle:run(1)
  assert(the.e.hp < 100)
end)

acies.test("7.5 an Attack advances no further than needed, and not at all if the stance forbids", function(t)
  local battle, the = open(t, { "f rank 9,20 aggressive bow=3", "g sentry 20,20 bow=3" }, { "e porter 9,13" })
  the.f:order({ attack_area = the.e, radius = 1 })
  the.g:order({ attack_area = the.e, radius = 1 })
  battle:run(1)
  t:equal({ at(the.f), at(the.g), the.e.hp < 100 }, { "9,18", "20,20", true })
end)

acies.test("7.5 a member strikes whom it hurts most, and of equals the most wounded", function(t)
  local function victim(middle)
    local battle, the = open(t, { "f sentry 9,9 slayer=1" }, { "a foot 8,8 S", middle, "c foot 10,8 S" })
    battle:damage(the.c, 1)
    the.f:order({ attack_area = { 9, 8 }, radius = 2 })
    battle:run(1)
    return the.a.hp < 100 and "a" or the.b.hp < 100 and "b" or the.c.hp < 99 and "c"
  end
  t:equal({ victim("b guard 9,8 S"), victim("b foot 9,8 S") }, { "b", "c" })
end)

acies.test("7.5 enemies outside the area are spared, unless they engage", function(t)
  for facing, struck in pairs({ N = false, S = true }) do
    local battle, the = open(t, { "f sentry 9,9 foot=1" }, { "near foot 9,8 " .. facing, "far porter 9,1" })
    the.f:order({ attack_area = the.far, radius = 1 })
    battle:run(1)
    t:equal(the.near.hp < 100, struck, facing)
  end
end)

acies.test("7.5 members turn to an enemy, and step out only if the stance lets them", function(t)
  for stance, stepped in pairs({ stand_ground = false, defensive = true, aggressive = true }) do
    local battle, the = open(t, { "f rank 9,9 " .. stance .. " foot=5" }, { "e porter 9,8 S" })
    battle:add_status(the.e, "blank", 9, { bonus = { hitpoints = 9 } })
    the.f:order({ attack_area = the.e, radius = 1 })
    battle:run(2)
    local striking = 0
    for _, unit in ipairs(the.f.members) do striking = striking + #unit:targets() end
    t:equal({ striking >= 3, striking > 3 }, { true, stepped }, stance)
  end
end)

acies.test("7.6 a pinned member stays behind, stays a member, and follows when free", function(t)
  local battle, the = open(t, { "f rank 9,9 foot=3" }, { "e foot 11,9 W", "other porter 0,0" })
  local pinned = battle:unit_at({ 10, 9 })
  the.f:order({ move = { 3, 9 }, facing = "N" })
  battle:run(4)
  t:equal({ at(the.f), pinned.formation, pinned.in_place }, { "3,9", the.f, false })
  battle:damage(the.e, 100)
  battle:run(3)
  assert(stage.dressed(the.f))
end)

acies.test("7.7 an order stands through a pass, until it is replaced or held", function(t)
  local battle, the = open(t, { "f rank 9,25 foot=3" })
  act(battle, the.f, "move", { move = { 9, 1 } })
  battle:push(the.f.members[2], { 5, 22 })
  act(battle, the.f, "move", {})
  t:equal({ at(the.f), at(the.f.current_order.move), stage.dressed(the.f) }, { "9,21", "9,1", true })
  act(battle, the.f, "move", { move = { 25, 21 } })
  t:equal(at(the.f.current_order.move), "25,21")
  act(battle, the.f, "move", { hold = true })
  t:equal(the.f.current_order, nil)
end)

acies.test("7.7 a Move is done once the formation has arrived and formed up", function(t)
  local battle, the = open(t, { "f rank 9,9 foot=3" })
  battle:push(the.f.members[3], { 10, 15 })
  act(battle, the.f, "move", { move = { 9, 8 } })
  t:equal({ at(the.f), the.f.current_order ~= nil }, { "9,8", true })
  battle:run(2)
  t:equal({ stage.dressed(the.f), the.f.current_order }, { true })
end)

acies.test("7.7 an Attack is done once its area is cleared, or found empty", function(t)
  local battle, the = open(t, { "f rank 9,9 defensive foot=3", "g rank 25,25 defensive foot=3" },
    { "e porter 9,7", "other porter 0,29" })
  the.f:order({ attack_area = the.e, radius = 1 })
  the.g:order({ attack_area = { 25, 10 }, radius = 1 })
  battle:run(1)
  t:equal({ the.f.current_order.radius, the.g.current_order.radius }, { 1, 1 })
  battle:run(8)
  t:equal({ the.e.alive, the.f.current_order, the.g.current_order }, { false })
  assert(battle:distance(the.g, { 25, 10 }) <= 2)
end)

acies.test("7.8 a formation's stance is its own, else its type's, else its commander's", function(t)
  local battle, the = open(t, { "f sentry 9,9 warden=1 foot=1", "g rank 9,15 warden=1 foot=1" })
  t:equal({ the.f.stance, the.g.stance }, { "base:stand_ground", "base:defensive" })
  battle:set_stance(the.f, "skirmish")
  t:equal({ the.f.stance, the.f.members[2].stance }, { "base:skirmish", "base:skirmish" })
  local leaver = the.f.members[2]
  the.f:leave(leaver)
  t:equal(leaver.stance, "base:passive")
end)
