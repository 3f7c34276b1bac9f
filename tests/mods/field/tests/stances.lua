local map = require("map")

acies.test("a formation on an Attack answers archers who shoot it on the way", function(t)
  local battle = t:battle({ dice = false, size = { 24, 44 }, sides = {
    { name = "ours", formations = { { name = "bows", type = "line", at = { 10, 38 }, units = { bow = 10 } } } },
    { name = "theirs", units = {
      { name = "goal", type = "dummy", at = { 10, 2 } },
      { name = "foe", type = "bow", at = { 15, 24 }, stance = "stand_ground" },
    } },
  } })
  assert(battle:formation("bows"):order({ attack_area = { 10, 2 }, radius = 2 }))
  battle:run(8)
  assert(battle:unit("foe").health < 1, "ten archers walked past one who shot at them, and loosed no arrow")
end)

acies.register_unit("longbow", { category = "ranged", weapon = "missile", hitpoints = 60, pierce_damage = 15,
  range = 10 })

for _, loose in ipairs({ false, true }) do
  acies.test((loose and "loose" or "formed") .. " archers on the defensive step up to answer one who shoots them",
    function(t)
    local battle = t:battle({ dice = false, size = { 20, 24 }, sides = {
      { name = "ours", formations = {
        { name = "bows", type = "line", at = { 10, 15 }, units = { bow = 5 }, stance = "defensive", loose = loose },
      } },
      { name = "theirs", units = { { name = "foe", type = "longbow", at = { 10, 6 }, stance = "stand_ground" } } },
    } })
    battle:run(30)
    t:equal(battle.winner, "ours", "one step would bring all five into range")
  end)
end

acies.register_unit("knight", {
  category = "melee", weapon = "melee", hitpoints = 100, melee_damage = 25, armour = 1, stance = "stand_ground",
})

acies.test("archers finish a dying swordsman before they shoot at baggage", function(t)
  local battle = t:battle({ dice = false, size = { 20, 20 }, sides = {
    { name = "ours", formations = { { name = "bows", type = "line", at = { 10, 12 }, units = { bow = 5 },
      stance = "stand_ground" } } },
    { name = "theirs", units = {
      { name = "knight", type = "knight", at = { 10, 11 }, facing = "S" },
      { name = "baggage", type = "dummy", at = { 10, 5 } },
    } },
  } })
  battle:damage(battle:unit("knight"), 99)
  battle:run(3)
  assert(not battle:unit("knight").alive, "he has 1 health, and has cut at the archers for 3 turns")
end)

acies.register_unit("engine", {
  category = "protected", weapon = "missile", formations = "any", hitpoints = 100, speed = 2,
  crush_damage = 50, range = 12, splash = 0.6,
})

acies.test("a siege engine with a clean shot does not stone its own men", function(t)
  local battle = t:battle({ dice = false, size = { 20, 20 }, sides = {
    { name = "ours", units = {
      { type = "engine", at = { 10, 16 } },
      { type = "foot", at = { 5, 8 }, facing = "E", stance = "stand_ground" },
      { type = "foot", at = { 6, 9 }, facing = "N", stance = "stand_ground" },
      { type = "foot", at = { 7, 8 }, facing = "W", stance = "stand_ground" },
    } },
    { name = "theirs", units = {
      { name = "beset", type = "dummy", at = { 6, 8 } }, { name = "alone", type = "dummy", at = { 14, 8 } },
    } },
  } })
  battle:run(3)
  local lost = 0
  for _, unit in ipairs(battle:units("ours")) do lost = lost + unit:stat("hitpoints") - unit.hp end
  t:equal(lost, 0, "health that our own stones took from us")
end)

acies.register_skill("brace", {
  phase = "move", cooldown = 1,
  score = function() return 1 end,
  use = function(battle) battle.storage.braced = (battle.storage.braced or 0) + 1 end,
})
acies.register_unit("pike", {
  category = "melee", weapon = "melee", formations = "any", hitpoints = 100, melee_damage = 5, skills = { "brace" },
})

acies.test("a stance has members use a movement skill that is worth using", function(t)
  local battle = t:battle({ size = { 20, 20 }, sides = {
    { name = "ours", formations = { { type = "line", at = { 10, 14 }, units = { pike = 5 } } } },
    { name = "theirs", units = { { type = "swordsman", at = { 10, 4 }, facing = "S" } } },
  } })
  battle:run(1)
  t:equal(battle.storage.braced, 5)
end)

acies.register_unit("medic", {
  category = "protected", formations = "any", hitpoints = 60, skills = { "heal" },
})

acies.test("a medic passes over a casualty that it cannot get to, for one that it can", function(t)
  local battle = t:battle({ dice = false, terrain = map(24, 20, { { "~", 0, 4, 23, 8 } }), sides = {
    { name = "ours", units = {
      { name = "medic", type = "medic", at = { 10, 11 } },
      { name = "cut_off", type = "foot", at = { 10, 2 }, stance = "passive" },
      { name = "near", type = "foot", at = { 10, 17 }, stance = "passive" },
    } },
  } })
  battle:damage(battle:unit("cut_off"), 80)
  battle:damage(battle:unit("near"), 50)
  battle:run(10)
  assert(battle:unit("near").hp > 50, "the man 6 tiles away is untreated after 10 turns")
end)

for _, loose in ipairs({ false, true }) do
  acies.test((loose and "loose foot" or "formed foot") .. " keep to a detour on which they lose sight of the enemy",
    function(t)
    -- The only ford is 25 tiles upstream: about 14 turns there and back.
    local battle = t:battle({ dice = false, terrain = map(44, 24, { { "~", 0, 11, 43, 12 }, { ".", 33, 11, 35, 12 } }),
      sides = {
      { name = "ours", formations = { { name = "men", type = "line", at = { 8, 16 }, units = { foot = 5 },
        loose = loose } } },
      { name = "theirs", units = { { name = "mark", type = "dummy", at = { 8, 7 } } } },
    } })
    battle:run(30)
    assert(battle:unit("mark").health < 1, "nobody has reached the enemy in 30 turns")
  end)
end

acies.register_unit("sniper", {
  category = "ranged", weapon = "missile", hitpoints = 60, pierce_damage = 5, range = 24, sight = 30,
})
acies.register_unit("porter", { category = "protected", formations = "any", hitpoints = 60 })

local function duel(t, terrain, ours, theirs)
  return t:battle({ dice = false, terrain = terrain, sides = {
    { name = "ours", formations = { ours } }, { name = "theirs", units = theirs },
  } })
end

for kind, loose in pairs({ formed = false, loose = true }) do
  local function men(units, at, stance, facing)
    return { type = "line", at = at, units = units, stance = stance, loose = loose, facing = facing }
  end

  acies.test(kind .. " foot go for one who shoots them from out of sight", function(t)
    local battle = duel(t, map(60, 60, {}), men({ foot = 5 }, { 30, 30 }, "aggressive", "N"),
      { { name = "foe", type = "sniper", at = { 30, 45 }, stance = "stand_ground" } })
    battle:run(12)
    t:equal(battle.winner, "ours")
  end)

  for _, stance in ipairs({ "aggressive", "skirmish", "defensive" }) do
    acies.test(kind .. " " .. stance .. " archers step aside for a clear shot", function(t)
      local battle = duel(t, map(21, 21, { { "#", 8, 9, 12, 9 } }), men({ bow = 3 }, { 10, 11 }, stance),
        { { name = "mark", type = "dummy", at = { 10, 5 } } })
      battle:spawn({ type = "dummy", side = "ours", at = { 3, 5 } })
      battle:run(6)
      assert(battle:unit("mark").health < 1)
    end)
  end

  acies.test(kind .. " skirmishers fight when cornered", function(t)
    local battle = duel(t, map(5, 12, {}), men({ bow = 3 }, { 2, 11 }, "skirmish"),
      { { name = "foe", type = "foot", at = { 2, 7 }, facing = "S" } })
    battle:run(3)
    assert(battle:unit("foe").health < 0.7)
  end)

  acies.test(kind .. " skirmishers with swords do not run for ever", function(t)
    local battle = duel(t, map(5, 12, {}), men({ foot = 3 }, { 2, 11 }, "skirmish"),
      { { name = "foe", type = "foot", at = { 2, 7 }, facing = "S" } })
    battle:run(8)
    assert(battle:unit("foe").health < 0.7)
  end)

  acies.test(kind .. " porters keep back from the enemy", function(t)
    local battle = duel(t, map(21, 30, {}), men({ porter = 5 }, { 10, 15 }),
      { { name = "foe", type = "foot", at = { 10, 6 }, facing = "S", stance = "stand_ground" } })
    battle:run(8)
    for _, unit in ipairs(battle:units("ours")) do assert(battle:distance(unit, battle:unit("foe")) > 4) end
  end)
end
