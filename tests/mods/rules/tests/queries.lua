local stage = require("stage")
local open, at = stage.open, stage.at

acies.register_stat("nerve", { default = 5 })
acies.register_terrain("hedge", { symbol = "h", cost = 3, hides = true, cover = 0.5 })
acies.register_terrain("chasm", { symbol = "x", passable = false })
stage.unit_type("veteran", { nerve = 8, traits = { "scarred" } })
acies.register_formation("steady", { width = 2, bonus = { nerve = 0.5 } })

acies.test("a unit's fields", function(t)
  local battle, the = open(t, { "z foot 0,0", "a veteran 3,4 SW" })
  battle:damage(the.a, 25)
  local fields = { kind = "unit", id = 2, name = "a", type = "rules:veteran", side = "west", category = "melee", x = 3,
    y = 4, facing = "SW", hp = 75, health = 0.75, alive = true, stance = "base:passive", roll = 0, moved = false,
    weapon = "melee", cost = 10, skills = { "base:dodge" }, statuses = {} }
  for field, value in pairs(fields) do t:equal(the.a[field], value, field) end
  t:equal({ the.a:has_class("common"), the.a:has_class("elite"), the.a:has_trait("scarred") }, { true, false, true })
end)

acies.test("a formation's fields and queries", function(t)
  local battle, the = open(t, { "f rank 5,5 E foot=3" }, { "e foot 6,3 SW" })
  local fields = { kind = "formation", id = 1, name = "f", type = "rules:rank", form = "rules:rank", side = "west",
    x = 5,
    y = 5, facing = "E", alive = true, moved = false, can_attack = true, commander = battle:unit_at({ 5, 5 }) }
  for field, value in pairs(fields) do t:equal(the.f[field], value, field) end
  local slot = the.f:slots()[2]
  t:equal({ slot.index, slot.right, slot.back, at(slot), slot.unit.slot }, { 2, -1, 0, "5,4", 2 })
  t:equal({ at(the.f:centre()), the.f:steps(), the.f:engaged() }, { "5,5", 4, { slot.unit } })
  t:equal({ slot.unit:engagers(), the.f:nearest_enemy() == the.e }, { { the.e }, true })
end)

acies.test("a battle finds units and formations, and handles are equal by value", function(t)
  local battle, the = open(t, { "a foot 0,0", "f rank 5,5 foot=2" }, { "e foot 9,9" }, { size = { 12, 11 } })
  t:equal({ battle.width, battle.height, battle.sides, battle.turn }, { 12, 11, { "west", "east" }, 1 })
  assert(battle:unit(1) == the.a and battle:formation(1) == the.f and the.a ~= the.f)
  t:equal({ battle:unit("nobody"), battle:unit(99), battle:unit(0), battle:unit("f"), battle:unit_at({ 1, 1 }) }, {})
  t:equal({ #battle:units(), battle:units("east"), battle:formations() }, { 4, { the.e }, { the.f } })
  t:equal(({ [the.a] = "found" })[battle:units()[1]], "found")
end)

acies.test("the dead stay readable, and leave the board and the queue", function(t)
  local battle, the = open(t, { "a foot 3,3", "b foot 0,0" })
  battle:damage(the.a, 500)
  t:equal({ the.a.hp, the.a.alive, at(the.a), the.a:stat("speed"), the.a:reachable() }, { 0, false, "3,3", 4, {} })
  t:equal({ battle:units(), battle:queue(), battle:unit_at(the.a) }, { { the.b }, { the.b } })
end)

acies.test("geometry, terrain and routes", function(t)
  local battle, the = open(t, { "a foot 0,0 E" }, nil, { terrain = { ".#.~.", "m..~f" } })
  t:equal({ battle:turned("NW", 2), battle:turned("N", -1), at(battle:step(the.a, "SE", 3)) }, { "NE", "NW", "3,3" })
  t:equal({ battle:arc(the.a, { 0, 5 }), battle:direction(the.a, the.a) }, { "flank" })
  t:equal(battle:terrain({ 4, 1 }),
    { id = "base:forest", cost = 2, passable = true, hides = true, cover = 0.2, elevation = 0 })
  t:equal({ battle:terrain({ 3, 0 }).passable, battle:terrain({ 9, 9 }) }, { false })
  t:equal({ battle:connected(the.a, { 2, 0 }), battle:connected(the.a, { 4, 0 }) }, { true, false })
  t:equal(stage.places(battle:path(the.a, { 2, 0 })):match("1,1 2,0$"), "1,1 2,0")
  t:equal({ battle:sees("west", { 0, 1 }), battle:sees("west", { 2, 0 }) }, { true, false })
end)

acies.test("what a stance needs: threats, a preview from elsewhere, the best target and move", function(t)
  local battle, the = open(t, { "a foot 5,7" }, { "e foot 5,5 S", "g foot 25,25" })
  t:equal({ battle:threats({ 5, 8 }, "west"), battle:threats({ 5, 20 }, "west") }, { { the.e }, {} })
  t:equal({ the.a:preview(the.e, { 5, 4 }).arc, the.a:best_target() }, { "rear" })
  t:equal({ the.a:nearest_enemy() }, { the.e, 2 })
  assert(battle:play((the.a:best_move({ strike = 1, rear = 1 }))))
  t:equal({ battle:arc(the.e, the.a), (the.a:best_target()) }, { "rear", the.e })
end)

acies.test("cooldown counts down, and best_skill offers what scores", function(t)
  local battle, the = open(t, { "a foot 5,6", "b foot 0,0" }, { "e foot 5,5 S", "f foot 5,7 N" })
  t:equal(the.b:best_skill(), nil)
  assert(battle:play((the.a:best_skill())))
  t:equal({ the.a:cooldown("dodge"), the.a:has_status("dodging") }, { 3, true })
  battle:run(2)
  t:equal({ the.a:cooldown("dodge"), the.a:has_status("dodging") }, { 1, false })
end)

acies.test("a custom stat has a default, and takes modifiers like any other", function(t)
  local battle, the = open(t, { "a foot 0,0", "f steady 5,5 veteran=1" })
  battle:add_status(the.f.commander, "blank", 1, { add = { nerve = 2 } })
  t:equal({ the.a:stat("nerve"), the.f.commander:stat("rules:nerve") }, { 5, 15 })
end)

acies.test("custom terrain slows, covers, hides and blocks", function(t)
  local battle, the = open(t, { "a bow 2,0" }, { "b porter 1,0 E", "c porter 0,0" }, { terrain = { ".h.h.x." } })
  t:near(the.a:preview(the.b).chance, 0.3)
  t:equal({ battle:sees("west", the.c), stage.area(the.a:reachable()) }, { false, "3,0 4,0" })
end)

acies.test("a misspelt name is an error that suggests the right one", function(t)
  local battle, the = open(t, { "a foot 0,0" })
  stage.fails("speed", the.a.stat, the.a, "sped")
  stage.fails("facing", function() return the.a.facng end)
  stage.fails("move", battle.check, battle, { mvoe = { 1, 1 } })
  stage.fails("blank", battle.add_status, battle, the.a, "blnk", 1)
  t:equal(pcall(function() the.a.hp = 5 end), false)
end)

acies.test("a handle belongs to its own battle", function(t)
  local _, first = open(t, { "a foot 0,0" })
  local battle, second = open(t, { "a foot 0,0" })
  t:equal(first.a == second.a, false)
  stage.fails("battle", battle.damage, battle, first.a, 1)
  stage.fails("battle", function() battle.storage.stray = first.a end)
  stage.fails("battle", function() battle.storage[first.a] = true end)
end)

acies.test("a method is also a value, and a wrong call says what to write", function(t)
  local battle, the = open(t, { "f rank 5,5 E foot=3", "a veteran 3,4 SW" })
  t:equal({ the.a.stat(the.a, "nerve"), the.a.stat == the.a.stat, the.a.slots }, { 8, true })
  t:equal({ pcall(battle.distance, battle, the.a, { 3, 9 }) }, { true, 5 })
  stage.fails("call it with a colon: `unit:stat(…)`", function() return the.a.stat("nerve") end)
  stage.fails("read it as `unit.hp`", function() return the.a:hp() end)
  stage.fails("`slots` is not a method of a unit", function() return the.a:slots() end)
  stage.fails("a table cannot be assigned", function() the.a[{}] = 1 end)
  stage.fails("did you mean `steps`", function() return the.a:stpes() end)
end)

acies.test("an error in the middle of reading an argument leaves the battle usable", function(t)
  local battle, the = open(t, { "a veteran 3,4 SW" })
  local treacherous = setmetatable({}, { __index = function() error("no such place") end })
  stage.fails("no such place", function() return battle:distance(the.a, treacherous) end)
  stage.fails("no such place", function() return battle:push(the.a, treacherous) end)
  t:equal({ battle:push(the.a, { 3, 5 }), at(the.a) }, { true, "3,5" })
end)

acies.test("a muster sums cost, for a side or for those with a status", function(t)
  local battle, the = open(t, { "a foot 0,0", "b guard 1,0", "c foot 2,0", "d porter 3,0" }, { "e foot 9,9" })
  battle:damage(the.a, 100)
  battle:damage(the.b, 50)
  battle:add_status(the.b, "blank")
  t:equal(battle:muster("west"), { fielded = 41, alive = 31, strength = 21, removed = 0, men = 4, dead = 1 })
  local blank = { fielded = 20, alive = 20, strength = 10, removed = 0, men = 1, dead = 0 }
  t:equal(battle:muster("west", "blank"), blank)
end)

for id, members in pairs({ shared = true, solitary = false }) do
  acies.register_skill(id, { phase = "move", score_members = members, use = print, score = function() return 1 end })
  stage.unit_type(id, { skills = { id } })
end

acies.test("`score_members = false` keeps a skill from members' stances, and not from loose units'", function(t)
  local _, the = open(t, { "a solitary 0,0", "f rank 5,5 solitary=2", "g rank 5,9 shared=2" })
  t:equal({ the.a:best_skill().skill, the.g:member_skill().skill, the.f:member_skill() },
    { "rules:solitary", "rules:shared" })
end)
