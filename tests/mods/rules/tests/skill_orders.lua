local stage = require("stage")
local open, at = stage.open, stage.at

acies.register_damage_type("fire", {})
acies.register_skill("blast", {
  target = "tile", range = 4, area = 1, cooldown = 3,
  use = function(battle, user, tile)
    for _, unit in ipairs(battle:units_near(tile, 1)) do battle:damage(unit, 10, user.commander or user) end
  end,
  score = function(battle, user, tile) return #battle:enemies_near(tile, 1, user.side) end,
})
acies.register_skill("jab", { target = "enemy", range = 2, use = function(battle, _, foe) battle:damage(foe, 7) end })
acies.register_skill("brace", { phase = "move", cooldown = 9, use = function() end, score = function() return 1 end })
stage.unit_type("caster", { skills = { "blast", "jab", "brace" }, traits = { "fearless" } })
stage.unit_type("dummy", { traits = { "fearless" }, fire_armour = 10, crush_armour = 30 })
acies.register_formation("circle", { width = 2 })
acies.register_formation("coven", { width = 2, skills = { "blast" } })
acies.register_stance("caster", { attack = require("base:lib.tactics").strike })
acies.register_stance("stubborn", { attack = function() return { skill = "blast", target = { 8, 5 } } end })

acies.test("5.12 a unit goes into range, uses the skill once, and is done", function(t)
  local battle, the = open(t, { "a caster 2,5" }, { "b dummy 12,5" })
  assert(the.a:order({ skill = "blast", target = { 12, 5 } }))
  t:equal(the.a.current_order.skill, "rules:blast")
  battle:run(1)
  t:equal({ at(the.a), the.b.hp }, { "6,5", 100 })
  battle:run(5)
  t:equal({ at(the.a), the.b.hp, the.a.current_order }, { "8,5", 90 })
end)

acies.test("5.12 the order waits for the cooldown", function(t)
  local battle, the = open(t, { "a caster 5,5" }, { "b dummy 8,5" })
  for _, hp_after_a_turn in ipairs({ 90, 90, 90, 80 }) do
    the.a:order({ skill = "blast", target = the.b })
    battle:run(1)
    t:equal(the.b.hp, hp_after_a_turn)
  end
end)

acies.test("5.12 an order on a unit follows him, and lapses with him", function(t)
  local battle, the = open(t, { "a caster 2,5" }, { "b dummy 9,5", "c dummy 9,9", "d dummy 9,20" })
  the.a:order({ skill = "jab", target = the.b })
  battle:push(the.b, { 9, 2 })
  battle:run(2)
  t:equal(the.b.hp, 93)
  the.a:order({ skill = "jab", target = the.c })
  battle:remove(the.c)
  battle:run(1)
  t:equal(the.a.current_order, nil)
end)

acies.test("5.12 a skill of the move phase can be ordered, and one that cannot be meant is refused", function(t)
  local battle, the = open(t, { "a caster 2,5", "b dummy 2,7" }, { "c dummy 9,5" })
  t:equal(stage.verdict(the.b:order({ skill = "brace" })), "not_allowed")
  assert(not the.a:order({ skill = "jab", target = the.b }))
  assert(not the.a:order({ skill = "blast", target = { 99, 5 } }))
  assert(the.a:order({ skill = "brace" }))
  battle:run(1)
  t:equal(the.a:cooldown("brace"), 8)
end)

acies.test("5.12 a formation goes into range for its own skill, and for that of its members", function(t)
  for body, hp in pairs({ ["coven 3,5 E dummy=4"] = 90, ["circle 3,5 E caster=4"] = 60 }) do
    local battle, the = open(t, { "f " .. body }, { "b dummy 16,5" })
    assert(the.f:order({ skill = "blast", target = the.b }))
    battle:run(6)
    t:equal({ the.b.hp, the.f.current_order, the.f.members[1].current_order }, { hp }, body)
  end
end)

acies.test("5.12 a member takes the order without leaving his slot", function(t)
  local battle, the = open(t, { "f circle 3,5 E caster=4" }, { "near dummy 6,5", "far dummy 16,5" })
  local first, second = unpack(the.f.members)
  assert(first:order({ skill = "blast", target = the.near }))
  assert(second:order({ skill = "blast", target = the.far }))
  battle:run(3)
  t:equal({ the.near.hp, the.far.hp, stage.dressed(the.f) }, { 90, 100, true })
end)

acies.test("5.13 a stance leaves a reserved skill alone, and an order still uses it", function(t)
  for _, stance in ipairs({ "caster", "stubborn" }) do
    local battle, the = open(t, { "a caster 5,5 " .. stance }, { "b dummy 8,5" })
    assert(the.a:reserve("blast"))
    battle:run(2)
    t:equal(the.b.hp, 100)
    the.a:order({ skill = "blast", target = the.b })
    battle:run(3)
    t:equal(the.b.hp, 90)
    the.a:reserve("blast", false)
    battle:run(1)
    t:equal(the.b.hp, 80)
  end
end)

stage.unit_type("salamander", { hooks = {
  damage_dealt = function(_, _, damage) return damage * 3 end,
  damage_taken = function(_, blow, damage) return blow.weapon == "fire" and damage / 4 or damage end,
} })

acies.test("5.10 damage by type meets armour and hooks, and a number meets neither", function(t)
  local battle, the = open(t, { "a salamander 5,5" }, { "b dummy 8,5" })
  battle:damage(the.b, { fire = 20, crush = 8 })
  t:equal(the.b.hp, 88)
  battle:damage(the.b, { fire = 20 }, the.a)
  t:equal(the.b.hp, 58)
  battle:damage(the.a, { fire = 20 })
  battle:damage(the.a, 20)
  t:equal(the.a.hp, 75)
  stage.fails("did you mean `fire`", battle.damage, battle, the.a, { fier = 1 })
end)
