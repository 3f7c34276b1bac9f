local stage = require("stage")
local open, act = stage.open, stage.act

local muster, seats, verdict = stage.muster, stage.seats, stage.verdict

stage.unit_type("runner", { speed = 8 })
stage.unit_type("axe", {})
stage.unit_type("cadet", { formations = { "pair" }, default_formation = "pair" })
stage.unit_type("rallier", { skills = { "rally" } })
acies.register_unit("hermit", { category = "melee", hitpoints = 100, formations = {} })
stage.unit_type("drifter", { default_formation = false })
stage.unit_type("recruit", { default_formation = "host" })

acies.register_formation("pair", { min = 1, shape = "mr1 mr2", next = "quad" })
acies.register_formation("quad", { min = 3, shape = "mr1 mr2\nmr3 mr4", prior = "pair", next = "host" })
acies.register_formation("host", { min = 6, width = 3, prior = "quad" })
acies.register_formation("booth", { min = 1, shape = "mr1 mr2" })
acies.register_formation("club", { min = 2, width = 3, classes = { "elite" }, factions = { "north" } })
acies.register_formation("drawn",
  { shape = ". m m .\nr p1 l r", slots = { [1] = { facing = "S", tags = { "heart" } } } })
acies.register_formation("escort", { shape = "m1 r2 m3 r4 m5" })
acies.register_formation("ring", { shape = "m m m\nm . m\nm m m", faces = "outward" })
acies.register_formation("stubborn", { width = 3, cannot_become = { "rank" } })
acies.register_formation("trade", {
  width = 3, bonus = { melee_damage = 0.5 }, penalty = { sight = 0.25 },
  bonus_for = { "melee" }, penalty_for = { "common" },
})
acies.register_formation("point", { shape = "m1 m2", slots = { [1] = { bonus = { damage = 1 } } } })
acies.register_formation("huddle", { width = 3, support = 0.05 })
acies.register_formation("sorted", { layout = function(roster)
  local slots = {}
  for _, category in ipairs({ "protected", "ranged", "melee", "lead" }) do
    for _ = 1, roster[category] do slots[#slots + 1] = { right = 0, back = #slots, accepts = { category } } end
  end
  return slots
end })
acies.register_slot_rule("fit_in_front", { accepts = function(unit, slot) return slot.index > 1 or unit.hp > 50 end })
acies.register_slot_rule("elite_last", {
  prefers = function(unit, slot) return unit:has_class("elite") and slot.index or 0 end,
})
acies.register_formation("picky", { shape = "m1 m2 m3", slot_rules = { "fit_in_front", "elite_last" } })
acies.register_skill("rally", { phase = "attack", use = function(battle)
  assert(battle:form("rank", battle:units()))
end })

acies.test("6.1 a group walks to rows of the given width, each at its own pace, with no formation", function(t)
  local battle, the = open(t, { "a foot 10,25", "b runner 11,25", "c foot 12,25", "d foot 13,25" })
  assert(battle:order(battle:units(), { move = { 11, 5 }, width = 2, facing = "N" }))
  battle:run(1)
  t:equal({ the.a.y, the.b.y, the.a.formation }, { 21, 17 })
  battle:run(8)
  local rows = {}
  for _, unit in ipairs(battle:units()) do
    rows[unit.y] = (rows[unit.y] or 0) + 1
    t:equal(unit.current_order, nil)
  end
  t:equal(rows, { [5] = 2, [6] = 2 })
end)

acies.test("6.1 a formation is of one side", function(t)
  local battle, the = open(t, { "f rank 5,5 foot=2" }, { "e foot 9,9" })
  t:equal(verdict(the.f:join(the.e)), "not_allowed")
  t:equal(#battle:formations("east"), 0)
end)

acies.test("6.2 a body placed with no type takes its units' default formation", function(t)
  local function place(kind)
    return t:battle({ size = { 9, 9 },
      sides = { { name = "a", formations = { { at = { 4, 4 }, units = { [kind] = 2 } } } } } })
  end
  t:equal(place("cadet"):formations()[1].type, "rules:pair")
  stage.fails("default_formation", place, "drifter")
end)

acies.test("6.2 too few for their default formation take its prior, or else stand loose", function(t)
  local battle = t:battle({ size = { 20, 9 }, sides = { { name = "a", formations = {
    { at = { 4, 4 }, units = { recruit = 4 } }, { at = { 14, 4 }, units = { swordsman = 3 } },
  } } } })
  t:equal({ #battle:formations(), battle:formations()[1].type, #battle:units() }, { 1, "rules:quad", 7 })
end)

acies.test("6.2 a unit enters only what its list allows", function(t)
  local battle, units = muster(t, "hermit hermit")
  t:equal(verdict(battle:form("rank", units)), "not_allowed")
  battle, units = muster(t, "cadet cadet")
  t:equal(verdict(battle:form("rank", units)), "not_allowed")
  t:equal(verdict(battle:form("pair", units)), "ok")
end)

acies.test("6.3 classes and factions must match, but a side with no faction may form anything", function(t)
  for _, case in ipairs({ { "guard", "north", "ok" }, { "guard", "south", "not_allowed" }, { "guard", nil, "ok" },
    { "foot", "north", "not_allowed" } }) do
    local battle, units = muster(t, case[1] .. " " .. case[1], case[2])
    t:equal(verdict(battle:form("club", units)), case[3])
  end
end)

acies.test("6.3 listing a formation allows the whole chain of its next and prior", function(t)
  local battle, units = muster(t, ("cadet "):rep(6))
  t:equal(assert(battle:form("host", units)).type, "rules:host")
end)

acies.test("6.4 a width fills rows from the centre, left first, and only the anchor takes a lead", function(t)
  local _, the = open(t, { "f rank 10,10 foot=6 chief=1" })
  t:equal(stage.places(the.f:slots()), "10,10 9,10 11,10 8,10 12,10 10,11 9,11")
  t:equal(the.f.members[1].category, "lead")
  local battle, units = muster(t, "chief chief foot")
  t:equal(seats(battle:form("rank", units)):match("chief.*chief"), nil)
end)

acies.test("6.4 a shape fills numbered slots first, then from the front, and slots keep their extras", function(t)
  local _, the = open(t, { "f drawn 10,10 foot=2 porter=1 chief=1 bow=2" })
  t:equal(stage.places(the.f:slots()):sub(1, 17), "10,11 10,10 11,10")
  t:equal(seats(the.f), "porter foot foot bow chief bow")
  t:equal({ the.f.members[1].facing, the.f:slots()[1].tags, the.f:slots()[1].accepts },
    { "S", { "heart" }, { "protected" } })
end)

acies.test("6.4 outward slots face away from the anchor", function(t)
  local battle, the = open(t, { "f ring 10,10 E foot=8" })
  for _, unit in ipairs(the.f.members) do t:equal(unit.facing, battle:direction(the.f, unit)) end
end)

acies.test("6.4 a layout is given its roster", function(t)
  local _, the = open(t, { "f sorted 10,10 foot=2 porter=1 chief=1 bow=1" })
  t:equal(seats(the.f), "porter bow foot foot chief")
end)

acies.test("6.5 seats go by category, cost and type id, whatever the order of joining", function(t)
  for _, types in ipairs({ "porter bow foot axe guard chief", "foot chief guard porter axe bow" }) do
    local battle, units = muster(t, types)
    local formation = assert(battle:form("rank", { units[1], units[2] }))
    for i = 3, #units do assert(formation:join(units[i])) end
    t:equal(seats(formation), "chief guard axe foot bow porter")
  end
end)

acies.test("6.5 slot rules refuse and prefer", function(t)
  local battle, units = muster(t, "guard foot")
  t:equal(seats(battle:form("picky", units)), "foot - guard")
  battle:undo()
  battle:damage(units[2], 60)
  t:equal(seats(battle:form("picky", units)), "- foot guard")
end)

acies.test("6.5 units of a type take the nearest seats, so turning about moves nobody", function(t)
  local battle, units = muster(t, "foot foot foot foot foot")
  local formation = assert(battle:form("rank", units, { at = { 12, 10 }, facing = "N" }))
  assert(stage.dressed(formation))
  act(battle, formation, "move", { facing = "S" })
  t:equal({ stage.places(units), units[1].facing }, { "10,10 11,10 12,10 13,10 14,10", "S" })
end)

acies.test("6.6 a melee newcomer bumps an archer, who goes loose", function(t)
  local _, the = open(t, { "a foot 0,0", "f booth 9,9 foot=1 bow=1" })
  local archer = the.f.members[2]
  assert(the.f:join(the.a))
  t:equal({ seats(the.f), archer.formation, archer.slot }, { "foot foot" })
end)

acies.test("6.6 a newcomer displaces neither its better nor its equal", function(t)
  local battle, the = open(t, { "a foot 0,0", "b bow 1,0", "c axe 2,0", "f booth 9,9 foot=2" })
  local digest = battle:digest()
  for _, name in ipairs({ "a", "b", "c" }) do t:equal(verdict(the.f:join(the[name])), "no_slot", name) end
  t:equal(battle:digest(), digest)
end)

acies.test("6.6 a full formation becomes its next, if that has its minimum", function(t)
  local _, the = open(t, { "a foot 0,0", "b foot 1,0", "c foot 2,0", "f pair 9,9 foot=2" })
  assert(the.f:join(the.a))
  t:equal(the.f.type, "rules:quad")
  assert(the.f:join(the.b))
  t:equal({ verdict(the.f:join(the.c)), the.f.type }, { "no_slot", "rules:quad" })
end)

acies.test("6.7 forming needs the minimum seated, and leaves the others loose", function(t)
  local battle, units = muster(t, "foot foot porter hermit foot")
  t:equal(verdict(battle:form("quad", { units[1], units[2], units[3] })), "too_few")
  t:equal(#battle:form("quad", units).members, 3)
  t:equal({ units[3].formation, units[4].formation }, {})
end)

acies.test("6.7 a scenario follows next, and fails if anyone is left out", function(t)
  local _, the = open(t, { "f pair 9,9 foot=7" })
  t:equal(the.f.type, "rules:host")
  t:equal(pcall(open, t, { "f booth 9,9 foot=3" }), false)
  t:equal(pcall(open, t, { "f rank 9,9 foot=3 hermit=1" }), false)
end)

acies.test("6.8 below its minimum a formation becomes its prior, or disbands", function(t)
  local battle, the = open(t, { "f quad 9,9 foot=4", "g rank 9,15 foot=2" })
  battle:damage(the.f.members[1], 100)
  t:equal(the.f.type, "rules:quad")
  battle:damage(the.f.members[1], 100)
  t:equal({ the.f.type, seats(the.f) }, { "rules:pair", "foot foot" })
  local survivor = the.g.members[1]
  assert(the.g:leave(the.g.members[2]))
  t:equal({ the.g, survivor.formation }, {})
end)

acies.test("6.9 at the next move, the last member that a hole accepts fills it", function(t)
  local battle, the = open(t, { "f escort 9,9 foot=3 bow=2" })
  local before = the.f.members
  battle:damage(before[2], 100)
  t:equal(seats(the.f), "foot - foot bow foot")
  act(battle, the.f, "move", {})
  t:equal({ seats(the.f), the.f.members }, { "foot bow foot - foot", { before[1], before[4], before[3], before[5] } })
end)

acies.test("6.9 a hole is filled neither by the engaged nor from before it", function(t)
  local battle, the = open(t, { "f escort 9,9 foot=3 bow=2" }, { "e foot 12,8 SW" })
  local before = the.f.members
  battle:damage(before[1], 100)
  battle:damage(before[4], 100)
  act(battle, the.f, "move", {})
  t:equal({ before[3].slot, before[2].slot, before[5].slot }, { 1, 2, 5 })
end)

acies.test("6.9 reseat seats everyone anew", function(t)
  local battle, the = open(t, { "f picky 9,9 foot=1" })
  battle:damage(the.f.members[1], 60)
  act(battle, the.f, "move", {})
  t:equal(seats(the.f), "foot - -")
  stage.next_turn(battle)
  assert(the.f:reseat())
  t:equal(seats(the.f), "- foot -")
end)

acies.test("6.10 the bonus needs a member within a step of its slot, and the penalty only a member", function(t)
  local battle, the = open(t, { "f trade 9,9 foot=2" })
  local unit = the.f.members[1]
  local function stats() return { unit:stat("melee_damage"), unit:stat("sight") } end
  battle:push(unit, { 10, 8 })
  t:equal(stats(), { 30, 9 })
  battle:push(unit, { 10, 7 })
  t:equal(stats(), { 20, 9 })
  battle:push(unit, { 9, 9 })
  assert(the.f:leave(unit))
  t:equal(stats(), { 20, 12 })
end)

acies.test("6.10 bonus_for and penalty_for narrow them, and a slot may add its own", function(t)
  local _, the = open(t, { "f trade 9,9 guard=1 bow=1", "g point 9,15 foot=2" })
  local guard, bow = unpack(the.f.members)
  t:equal({ guard:stat("melee_damage"), guard:stat("sight"), bow:stat("melee_damage"), bow:stat("sight") },
    { 30, 12, 20, 9 })
  t:equal({ the.g.members[1]:stat("melee_damage"), the.g.members[2]:stat("melee_damage") }, { 40, 20 })
end)

acies.test("6.12 forming and changing type move nobody, and leave the move", function(t)
  local battle, units = muster(t, "foot foot foot foot")
  local formation = assert(battle:form("block", units))
  act(battle, formation, "move", { become = "rank" })
  t:equal({ stage.places(units), battle:active(), battle.turn }, { "10,10 11,10 12,10 13,10", formation, 1 })
  assert(formation:disband())
  t:equal(battle:queue(), units)
end)

acies.test("6.12 those who have moved or passed cannot form or join", function(t)
  local battle, the = open(t, { "a foot 0,0", "b foot 1,0", "c foot 2,0", "f rank 9,9 foot=2" })
  act(battle, the.a, "move", { move = { 0, 1 } })
  act(battle, the.b, "move", {})
  t:equal({ verdict(the.f:join(the.a)), verdict(the.f:join(the.b)) }, { "wrong_phase", "wrong_phase" })
  t:equal(verdict(battle:form("rank", { the.a, the.b })), "wrong_phase")
  t:equal(verdict(the.f:join(the.c)), "ok")
end)

acies.test("6.12 in the attack phase only stances and orders may be set", function(t)
  local battle, the = open(t, { "a foot 0,0", "f rank 9,9 foot=3" })
  battle:skip_to(the.a, "attack")
  local f = the.f
  t:equal({ verdict(f:join(the.a)), verdict(f:leave(f.members[1])), verdict(f:become("block")),
    (verdict(f:disband())) },
    { "wrong_phase", "wrong_phase", "wrong_phase", "wrong_phase" })
  t:equal({ verdict(battle:set_stance(f, "defensive")), verdict(f:order({ move = { 9, 5 } })) }, { "ok", "ok" })
end)

acies.test("6.12 a skill may form up in any phase", function(t)
  local battle, the = open(t, { "a rallier 5,5", "b foot 6,5" })
  act(battle, the.a, "attack", { skill = "rally" })
  t:equal(the.b.formation.type, "rules:rank")
end)

acies.test("6.12 cannot_become forbids the direct change only", function(t)
  local _, the = open(t, { "f stubborn 9,9 foot=3" })
  t:equal(verdict(the.f:become("rank")), "not_allowed")
  assert(the.f:become("block"))
  t:equal(verdict(the.f:become("rank")), "ok")
end)

acies.test("6.13 each fellow member beside the target, up to three, spoils melee but not missiles", function(t)
  for body, chance in pairs({ ["block 9,9 foot=2"] = 0.4, ["block 9,9 foot=3"] = 0.3, ["block 9,9 foot=6"] = 0.2,
    ["huddle 9,9 foot=6"] = 0.35 }) do
    local battle, the = open(t, { "a foot 9,8 S", "b bow 9,5" }, { "f " .. body })
    local target = battle:unit_at({ 9, 9 })
    t:near(the.a:preview(target).chance, chance, body)
    t:near(the.b:preview(target).chance, 0.8, body)
  end
end)

acies.test("6.13 loose friends and other formations give no support", function(t)
  local battle, the = open(t, { "a foot 9,8 S" }, { "b foot 10,9", "f huddle 9,9 foot=1", "g huddle 8,9 foot=1" })
  t:near(the.a:preview(battle:unit_at({ 9, 9 })).chance, 0.5)
end)
