local stage = require("stage")
local open, ask, at = stage.open, stage.ask, stage.at

acies.register_unit("plain", { category = "melee", weapon = "melee", hitpoints = 100, melee_damage = 200 })
acies.register_unit("medic", { category = "protected", hitpoints = 100, skills = { "heal" }, stance = "stand_ground" })
stage.unit_type("slow", { speed = 2, hitpoints = 300 })
stage.unit_type("scout", { sight = 9, melee_damage = 200 })
stage.unit_type("sniper", { weapon = "missile", range = 3, sight = 9, melee_damage = 200 })

acies.test("aggressive is the default, and hunts an enemy down", function(t)
  local battle, the = open(t, { "a plain 1,1" }, { "e porter 12,12" })
  t:equal(the.a.stance, "base:aggressive")
  battle:run(4)
  t:equal(battle.winner, "west")
end)

acies.test("aggressive goes round to the rear of an enemy who cannot turn", function(t)
  local battle, the = open(t, { "e foot 9,9 N" }, { "a foot 11,9 W aggressive" })
  battle:run(1)
  t:equal({ battle:arc(the.e, the.a), the.e.hp }, { "rear", 86 })
end)

acies.test("aggressive and skirmish search the whole map, alone or formed", function(t)
  local seekers = { "a scout 15,15 aggressive", "a sniper 15,15 skirmish", "f rank 15,15 aggressive scout=3",
    "f rank 15,15 skirmish sniper=3" }
  for _, seeker in ipairs(seekers) do
    for _, corner in ipairs({ "0,0", "49,0", "0,49", "49,49" }) do
      local battle = open(t, { seeker }, { "e porter " .. corner }, { size = { 50, 50 } })
      battle:run(200)
      t:equal(battle.winner, "west", seeker .. " after " .. corner)
    end
  end
end)

acies.test("defensive meets a near enemy, ignores a far one, and returns", function(t)
  for _, defender in ipairs({ "a plain 9,9 defensive", "a rank 9,9 defensive scout=3" }) do
    local battle, the = open(t, { defender }, { "near porter 9,6", "far porter 19,9" })
    battle:run(8)
    t:equal({ the.near.alive, the.far.hp, at(the.a) }, { false, 100, "9,9" }, defender)
  end
end)

acies.test("stand_ground turns and strikes, and never steps", function(t)
  local battle, the = open(t, { "a plain 9,9 N stand_ground" }, { "near porter 9,10", "far porter 11,9" })
  battle:run(4)
  t:equal({ the.near.alive, the.far.hp, at(the.a) }, { false, 100, "9,9" })
end)

acies.test("stand_ground members close up on their slots", function(t)
  local battle, the = open(t, { "f rank 9,9 stand_ground foot=3" }, { "e porter 9,3" })
  battle:push(the.f.members[2], { 6, 12 })
  battle:run(1)
  t:equal({ at(the.f), stage.dressed(the.f) }, { "9,9", true })
end)

acies.test("passive neither moves nor attacks", function(t)
  local battle, the = open(t, { "a plain 9,9 N passive", "f rank 12,9 passive bow=3" }, { "e porter 9,8" })
  local before = stage.places(battle:units())
  battle:run(3)
  t:equal({ stage.places(battle:units()), the.e.hp }, { before, 100 })
end)

acies.test("skirmish wears down slow foot from out of its reach", function(t)
  for _, shooters in ipairs({ "a bow 30,30 skirmish", "f rank 30,30 skirmish bow=3" }) do
    local battle, the = open(t, { shooters }, { "e slow 30,20 aggressive" }, { size = { 60, 60 } })
    battle:run(8)
    assert(the.e.hp < 260, shooters)
    for _, unit in ipairs(battle:units("west")) do t:equal(unit.hp, 100, shooters) end
  end
end)

acies.test("every stance obeys a Move", function(t)
  for _, stance in ipairs({ "aggressive", "defensive", "stand_ground", "passive", "skirmish" }) do
    local battle, the = open(t, { "a foot 5,9 " .. stance, "f rank 15,9 foot=3 " .. stance }, { "e porter 10,2" })
    the.a:order({ move = { 5, 21 } })
    the.f:order({ move = { 15, 21 } })
    battle:run(3)
    t:equal({ at(the.a), at(the.f) }, { "5,21", "15,21" }, stance)
  end
end)

acies.test("heal mends a hurt friend, and nobody else", function(t)
  local battle, the = open(t, { "m medic 5,5", "hurt foot 6,5", "fit foot 4,5", "far foot 25,5" }, { "e porter 5,6" })
  for _, name in ipairs({ "hurt", "far", "e" }) do battle:damage(the[name], 1) end
  t:equal(ask(battle, the.m, "attack", { skill = "heal", target = the.far }), "out_of_reach")
  assert(not battle:check({ skill = "heal", target = the.e }))
  assert(not battle:check({ skill = "heal", target = the.fit }))
  assert(battle:play({ skill = "heal", target = the.hurt }))
  t:equal(the.hurt.hp, 100)
end)

acies.test("a healer left to itself treats the worst hurt", function(t)
  local battle, the = open(t, { "m medic 5,5", "a foot 6,5", "b foot 4,5" })
  battle:damage(the.a, 10)
  battle:damage(the.b, 80)
  battle:run(1)
  t:equal({ the.a.hp, the.b.hp > 20 }, { 90, true })
end)
