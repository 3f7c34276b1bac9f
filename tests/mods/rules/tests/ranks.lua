-- Meters, files, pushing, withdrawal, status flags and named rules.
local stage = require("stage")

local open = stage.open

acies.register_meter("heat", { max = 2, penalty = { melee_damage = 0.25 } })
acies.register_formation("threes", { width = 3 })
acies.register_formation("wide", { width = 15 })
acies.register_status("running", { flees = true })
acies.register_status("stunned", { can_attack = false })
acies.register_status("sulking", { ignores_player = true })

local heard = {}
for _, name in ipairs({ "first", "removed", "off", "last" }) do
  acies.register_rule(name, { on = { turn_ended = function() heard[#heard + 1] = name end } })
  if name == "first" then acies.on("turn_ended", function() heard[#heard + 1] = "plain" end) end
end
acies.remove("rule", "removed")
acies.override("rule", "off", { enabled = false })
acies.override("rule", "last", { hooks = {
  steps = function(_, context) return context.unit.name == "quick" and 9 or nil end,
} })

acies.test("named rules run in load order, and can be removed, switched off and added to", function(t)
  local battle, the = open(t, { "quick foot 0,0" }, { "e foot 9,9" })
  battle:run(1)
  t:equal({ table.concat(heard, " "), the.quick:steps() }, { "first plain last", 9 })
end)

acies.test("2.5 a meter stays in its range, scales its modifiers, and is undone", function(t)
  local battle, the = open(t, { "f threes 5,5 foot=4" })
  local man = the.f.members[1]
  battle:add_meter(man, "heat", 9)
  t:equal({ man:meter("heat"), man:stat("melee_damage"), the.f:meter("heat") }, { 2, 10, 0.5 })
  battle:add_meter(the.f, "heat", -1)
  t:equal({ man:stat("melee_damage"), the.f:meter("heat") }, { 15, 0.25 })
  battle:undo()
  t:equal(man:stat("melee_damage"), 10)
end)

acies.test("4.10 a line is as deep at every facing", function(t)
  for _, facing in ipairs(stage.FACINGS) do
    local _, the = open(t, { "f wide 10,10 " .. facing .. " foot=45" })
    t:equal(#the.f.members[9]:file(), 3, facing)
  end
end)

acies.test("4.10 a contact gives the enemy most nearly ahead, and none who flees", function(t)
  local battle, the = open(t, { "a foot 5,5 N", "b foot 5,6" }, { "e foot 5,4", "f foot 4,5" })
  t:equal(the.a:contacts(), { { unit = the.a, enemy = the.e, arc = "front", depth = 2, shoulders = 0 } })
  battle:add_status(the.e, "running")
  t:equal({ the.a:contacts()[1].arc, #the.e:contacts(), #battle:contacts() }, { "flank", 0, 3 })
  t:equal(battle:units_in_contact(), { the.a, the.b, the.f })
end)

acies.test("5.11 one who flees engages nobody and is struck last, and one who cannot attack does neither", function(t)
  local battle, the = open(t, { "a foot 5,5 N" }, { "e foot 5,4 S", "f foot 4,4 S" })
  battle:damage(the.e, 50)
  t:equal(the.a:best_target(), the.e)
  battle:add_status(the.e, "running")
  t:equal({ the.a:engagers(), the.a:best_target(), (the.a:nearest_enemy()) }, { { the.f }, the.f, the.f })
  battle:add_status(the.f, "stunned")
  t:equal({ the.a:engagers(), stage.ask(battle, the.f, "attack", { attack = the.a }) }, { {}, "cannot_attack" })
end)

local answer = nil
acies.register_commander("strict", { plan = function(battle, side)
  answer = select(2, battle:formations(side)[1]:order({ move = { 1, 1 } })) or "ok"
end })

acies.test("8.2 a formation whose commander ignores the player takes no orders from its side's commander", function(t)
  local battle, the = open(t, { "f threes 9,9 foot=3" })
  battle:set_commander("west", "strict")
  battle:run(1)
  t:equal(answer, "ok")
  battle:add_status(the.f.commander, "sulking")
  battle:run(1)
  t:equal(answer, "not_allowed")
end)

acies.test("7.11 a pushed file takes its slots along, until the enemy is gone", function(t)
  local battle, the = open(t, { "f threes 9,9 foot=6" }, { "e foot 8,8 S" })
  local man = battle:unit_at({ 9, 9 })
  assert(battle:push_file(man, "S") and battle:push_file(man, "S"))
  battle:run(1)
  t:equal({ man.y, man.in_place, battle:unit_at({ 9, 12 }) ~= nil, the.f.y }, { 11, true, true, 9 })
  battle:push(the.e, { 0, 0 })
  battle:run(1)
  t:equal(man.y, 9)
end)

acies.test("7.11 the anchor goes with the greater part, and a file with no room is not pushed", function(t)
  local battle, the = open(t, { "f threes 9,9 foot=3" }, { "e foot 8,10" })
  t:equal(select(2, battle:push_file(battle:unit_at({ 8, 9 }), "S")), "unreachable")
  battle:push_file(battle:unit_at({ 9, 9 }), "S")
  t:equal(the.f.y, 9)
  battle:push_file(battle:unit_at({ 10, 9 }), "S")
  t:equal({ the.f.y, battle:unit_at({ 8, 9 }).in_place }, { 10, true })
end)

acies.test("7.12 a withdrawal keeps its front, at half pace, and at a tile a turn in contact", function(t)
  local battle, the = open(t, { "f threes 9,5 foot=6" }, { "e foot 9,4 S" })
  assert(the.f:order({ withdraw = { 9, 11 } }))
  t:equal(the.f.current_order, { withdraw = { x = 9, y = 11 } })
  local rows = {}
  for turn = 1, 5 do
    battle:run(1)
    rows[turn] = the.f.commander.y
    t:equal({ the.f.facing, the.f.commander.facing }, { "N", "N" })
  end
  t:equal({ rows, the.f.current_order == nil }, { { 6, 7, 9, 11, 11 }, true })
  t:equal(select(2, the.e:order({ withdraw = { 1, 1 } })), "not_allowed")
end)

acies.test("7.12 it passes through friends, who stay put, and goes on past any on its goal", function(t)
  local battle, the = open(t, { "f threes 9,5 foot=6", "g threes 9,7 foot=9" }, { "e foot 9,4 S" })
  local before = stage.places(the.g.members)
  assert(the.f:order({ withdraw = { 9, 8 } }))
  battle:run(8)
  t:equal({ stage.places(the.g.members), the.f.y, the.f.current_order == nil }, { before, 10, true })
  for _, unit in ipairs(the.f.members) do assert(unit.in_place) end
end)

acies.test("the nearest enemy is looked for no farther than is asked", function(t)
  local _, the = stage.open(t, { "a foot 5,5" }, { "b foot 9,5" })
  t:equal({ the.a:nearest_enemy(false, nil, 4) }, { the.b, 4 })
  t:equal(the.a:nearest_enemy(false, nil, 3), nil)
end)
