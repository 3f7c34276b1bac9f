local stage = require("stage")
local open = stage.open

acies.register_unit("bare", { category = "melee", hitpoints = 7 })
acies.register_unit("plated", { category = "melee", hitpoints = 7, damage = 3, armor = 2, crush_armor = 9 })
stage.unit_type("trotter", { speed = 3.5, attack_rate = 1.5, melee_damage = 0.5 })
stage.unit_type("snail", { speed = 0.1 })
acies.register_status("quick", { bonus = { speed = 0.5 } })
acies.register_status("lame", { penalty = { speed = 0.25 } })
acies.register_status("shod", { add = { speed = 2 } })
acies.register_status("hale", { bonus = { hitpoints = 0.3 } })

acies.test("2.1 stats that a type does not name have their defaults", function(t)
  local _, the = open(t, { "a bare 0,0" })
  local defaults = { hitpoints = 7, regen = 0, speed = 4, sight = 12, initiative = 0, armour_weight = 0, accuracy = 0.8,
    attack_rate = 1, range = 1, splash = 0, melee_damage = 0, pierce_damage = 0, crush_damage = 0, melee_armour = 0,
    pierce_armour = 0, crush_armour = 0 }
  for stat, value in pairs(defaults) do t:near(the.a:stat(stat), value, stat) end
end)

acies.test("2.1 `armour` names all three types, in either spelling, and `damage` only one", function(t)
  local _, the = open(t, { "a plated 0,0" })
  for kind, armour in pairs({ melee = 2, pierce = 2, crush = 9 }) do
    t:equal({ the.a:stat(kind .. "_damage"), the.a:stat(kind .. "_armour") }, { kind == "melee" and 3 or 0, armour })
    t:equal(the.a:stat(kind .. "_armor"), armour)
  end
end)

acies.test("2.2 amounts come first, and fractions add up in any order", function(t)
  for _, order in ipairs({ { "quick", "lame", "shod" }, { "shod", "lame", "quick" } }) do
    local battle, the = open(t, { "a foot 0,0" })
    for _, status in ipairs(order) do battle:add_status(the.a, status, 1) end
    t:near(the.a:stat("speed"), 7.5)
  end
end)

acies.test("2.2 a stat is never below 0, even when both factors are", function(t)
  local cases = { { penalty = { speed = 2 } }, { add = { speed = -9 } },
    { add = { speed = -9 }, penalty = { speed = 2 } } }
  for i, modifiers in ipairs(cases) do
    local battle, the = open(t, { "a foot 0,0" })
    battle:add_status(the.a, "blank", 1, modifiers)
    t:equal(the.a:stat("speed"), 0, "case " .. i)
  end
end)

acies.test("2.3 a fraction of speed is paid out over the turns", function(t)
  local battle, the = open(t, { "a trotter 0,0", "b snail 9,9" })
  local trots, crawls = "", ""
  for _ = 1, 10 do
    trots, crawls = trots .. the.a:steps(), crawls .. the.b:steps()
    battle:run(1)
  end
  t:equal({ trots, crawls }, { "3434343434", "0000000001" })
end)

acies.test("2.3 fractions of attack rate and of damage are kept", function(t)
  local battle, the = open(t, { "a trotter 0,0 E" }, { "b porter 1,0 W" })
  local blows = { 0, 0, 0, 0 }
  for turn = 1, 4 do
    battle:skip_to(the.a, "attack")
    while battle.turn == turn and battle:active() == the.a do
      assert(battle:play({ attack = the.b }))
      blows[turn] = blows[turn] + 1
    end
  end
  t:equal(blows, { 1, 2, 1, 2 })
  t:near(the.b.hp, 98.5)
end)

acies.test("2.4 a unit keeps its share of health when hitpoints change", function(t)
  local battle, the = open(t, { "a foot 0,0" })
  battle:damage(the.a, 30)
  for _ = 1, 200 do
    battle:add_status(the.a, "hale", 1)
    t:near(the.a.hp, 91)
    battle:remove_status(the.a, "hale")
  end
  t:equal(the.a.hp, 70)
end)

acies.test("2.4 health below a millionth is death", function(t)
  local battle, the = open(t, { "a foot 0,0", "b foot 1,0" })
  battle:damage(the.a, 100 - 1e-7)
  battle:damage(the.b, 100 - 1e-5)
  t:equal({ the.a.alive, the.a.hp, the.b.alive }, { false, 0, true })
end)
