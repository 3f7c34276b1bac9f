-- An army that nobody steers keeps its line, and each arm uses its weapons with sense.
local function line(name, at, facing, units, more)
  local body = { name = name, type = "closed_line", at = at, facing = facing, units = units }
  for field, value in pairs(more or {}) do body[field] = value end
  return body
end

local function open(t, ours, theirs, more)
  local scenario = { dice = false, size = { 61, 61 }, sides = {
    { name = "ours", formations = ours }, { name = "theirs", formations = theirs },
  } }
  for field, value in pairs(more or {}) do scenario[field] = value end
  return t:battle(scenario)
end

local function is_fighting(formation)
  return #formation:contacts() > 0
end

local STANDING = { stance = "stand_ground" }

acies.test("spears, swords and horse advance abreast and keep their gaps", function(t)
  local battle = open(t, {
    line("spears", { 18, 55 }, "N", { spearman = 16 }),
    line("swords", { 29, 55 }, "N", { swordsman = 16 }),
    line("horse", { 39, 55 }, "N", { cavalry = 10 }),
  }, { line("enemy", { 29, 10 }, "S", { swordsman = 60 }, STANDING) })
  local spears = battle:formation("spears")
  local swords = battle:formation("swords")
  local horse = battle:formation("horse")
  while swords.y > 22 do
    battle:run(1)
    t:equal({ spears.y, horse.y }, { swords.y, swords.y }, "their rows on turn " .. battle.turn)
    t:equal({ swords.x - spears.x, horse.x - swords.x }, { 11, 10 }, "their gaps")
    assert(battle.turn < 20, "they never came near")
  end
end)

acies.test("each takes the enemy opposite, though another is nearer", function(t)
  local battle = open(t, {
    line("left", { 20, 40 }, "N", { swordsman = 18 }), line("right", { 31, 40 }, "N", { swordsman = 18 }),
  }, {
    line("near", { 20, 32 }, "S", { swordsman = 18 }, STANDING),
    line("far", { 31, 27 }, "S", { swordsman = 18 }, STANDING),
  })
  local right = battle:formation("right")
  while not is_fighting(right) and battle.turn < 8 do battle:run(1) end
  t:equal(right:contacts()[1].enemy.formation.name, "far")
  t:equal(right.facing, "N")
end)

acies.test("one that has nobody opposite goes on until it is level, and then turns inward", function(t)
  local battle = open(t, {
    line("left", { 20, 40 }, "N", { swordsman = 24 }), line("right", { 32, 40 }, "N", { swordsman = 12 }),
  }, { line("enemy", { 20, 30 }, "S", { swordsman = 36 }, { stance = "stand_ground", params = { depth = 4 } }) })
  local right = battle:formation("right")
  while not is_fighting(right) and battle.turn < 10 do
    assert(right.facing == "N" or right.y <= 31, "it turned before it was level")
    battle:run(1)
  end
  t:equal(right.facing, "W")
end)

acies.on("unit_attacked", function(battle, event)
  battle.storage.blows = true
  if event.attacker:has_status("base:charging") and event.attacker:has_class("mounted") then
    battle.storage.charges = (battle.storage.charges or 0) + 1
  end
end)

acies.test("horse that advances along a diagonal beside spears still comes in with a charge", function(t)
  for distance = 14, 19 do
    local battle = open(t, {
      line("spears", { 10, 44 }, "NE", { spearman = 16 }), line("horse", { 16, 50 }, "NE", { cavalry = 10 }),
    }, { line("enemy", { 13 + distance, 47 - distance }, "SW", { swordsman = 60 }, { stance = "passive" }) })
    while not battle.storage.charges and battle.turn < 10 do battle:run(1) end
    assert(battle.storage.charges, "no charge from " .. distance .. " tiles")
  end
end)

for _, loose in ipairs({ false, true }) do
  local kind = loose and "loose" or "formed"

  acies.test(kind .. " horse comes in with a charge from any distance that has room for one", function(t)
    for distance = 5, 13 do
      local battle = open(t, { line("horse", { 30, 20 + distance }, "N", { cavalry = 9 }, { loose = loose }) },
        { line("foot", { 30, 20 }, "S", { swordsman = 30 }, { stance = "passive" }) })
      while not battle.storage.blows and battle.turn < 5 do battle:run(1) end
      local charging = battle.storage.charges or 0
      assert(charging >= 3, ("%d charged from %d tiles"):format(charging, distance))
    end
  end)

  local function on_a_hill(t, enemy_stance)
    local elevation = {}
    for y = 0, 60 do elevation[y + 1] = (y >= 40 and y <= 43 and "2" or y == 39 and "1" or "0"):rep(61) end
    local battle = open(t, { line("bows", { 30, 40 }, "N", { archer = 10 }, { loose = loose }) },
      { line("foot", { 30, 25 }, "S", { spearman = 30 }, { stance = enemy_stance }) }, { elevation = elevation })
    return battle, battle:units("ours")
  end

  acies.test(kind .. " archers wait on their hill for an enemy who is coming", function(t)
    local battle, archers = on_a_hill(t, "aggressive")
    for _ = 1, 3 do
      battle:run(1)
      for _, archer in ipairs(archers) do t:equal(battle:terrain(archer).elevation, 2, "on turn " .. battle.turn) end
    end
    assert(archers[1]:ammo("bow") < 12, "he never shot")
  end)

  acies.test(kind .. " archers come down in the end to an enemy who stays out of range", function(t)
    local battle, archers = on_a_hill(t, "passive")
    battle:run(14)
    assert(archers[1]:ammo("bow") < 12, "he never shot")
  end)

  acies.test(kind .. " archers with no arrows left go in with their knives", function(t)
    local battle = open(t, { line("bows", { 30, 28 }, "N", { archer = 10 }, { loose = loose }) },
      { line("baggage", { 30, 20 }, "S", { worker = 9 }, { type = "box", stance = "passive" }) })
    for _, archer in ipairs(battle:units("ours")) do battle:set_ammo(archer, "bow", 0) end
    local before = battle:muster("theirs").strength
    battle:run(6)
    assert(battle:muster("theirs").strength < before)
  end)
end

acies.test("men who run with their backs to a river that they cannot cross leave the field in the end", function(t)
  local rows = {}
  for y = 0, 19 do rows[y + 1] = y > 8 and y < 12 and "~~~~~...~~~~~" or ("~"):rep(13) end
  local battle = t:battle({ dice = false, terrain = rows, settings = { ["base:gives_up_at"] = 0 }, sides = {
    { name = "ours", units = {
      { name = "man", type = "swordsman", at = { 6, 11 }, stance = "passive" },
      { type = "hero", at = { 7, 11 }, stance = "passive" },
    } },
    { name = "theirs", units = { { type = "swordsman", at = { 5, 9 }, stance = "passive" } } },
  } })
  local man = battle:unit("man")
  battle:set_meter(man, "base:shock", 1)
  battle:run(2)
  assert(man.flees)
  battle:run(acies.setting("base:rout_turns"))
  assert(not man.alive)
end)
