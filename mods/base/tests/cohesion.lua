local function body(name, type, at, facing, units, stance)
  return { name = name, type = type, at = at, facing = facing, units = units, stance = stance }
end

local function field(t, ours, theirs)
  return t:battle({ size = { 60, 60 }, dice = false, sides = {
    { name = "ours", formations = ours }, { name = "theirs", formations = theirs },
  } })
end

--- Two passive lines of ours, and an enemy out of sight.
local function camp(t, type)
  local battle = field(t, {
    body("first", type or "closed_line", { 20, 40 }, "N", { swordsman = 20 }, "passive"),
    body("second", "closed_line", { 20, 48 }, "N", { swordsman = 20 }, "passive"),
  }, { body("far", "closed_line", { 50, 5 }, "S", { swordsman = 9 }, "passive") })
  return battle, battle:formation("first"), battle:formation("second")
end

local function wound(battle, formation, amount)
  for _, unit in ipairs(formation.members) do battle:damage(unit, amount) end
  battle:run(1)
end

acies.test("losses wear a formation down by steps, until it breaks", function(t)
  local battle, line = camp(t)
  local man = line.members[1]
  t:equal({ line:gauge("cohesion") }, { 1 })
  for _, step in ipairs({ "shaken", "wavering" }) do
    wound(battle, line, 29)
    t:equal({ select(2, line:gauge("cohesion")), man.statuses }, { step, { "base:" .. step } })
  end
  wound(battle, line, 29)
  t:equal({ line.alive, man.statuses, man:stat("attack_rate") }, { false, { "base:broken" }, 0 })
end)

acies.test("a rout shakes friends, and left alone it rallies once", function(t)
  local battle, line, friend = camp(t)
  wound(battle, line, 75)
  assert(friend:gauge("cohesion") < 0.85)
  battle:run(3)
  local rallied = assert(battle:formation("first"))
  t:equal({ rallied.alive, rallied.size, rallied.type }, { true, 20, "base:closed_line" })
  t:equal({ rallied.stance, rallied.members[1].statuses }, { "base:passive", { "base:shaken" } })

  local man = rallied.members[1]
  for _, unit in ipairs(rallied.members) do battle:heal(unit, 100) end
  wound(battle, rallied, 75)
  battle:run(6)
  t:equal({ man.alive, man:has_status("broken") }, { true, true })
end)

acies.test("an army that is mostly broken has lost, with its men alive", function(t)
  local battle, line, second = camp(t)
  wound(battle, line, 75)
  t:equal(battle.winner, nil)
  wound(battle, second, 75)
  t:equal({ battle.winner, #battle:units("ours") }, { "theirs", 40 })
end)

acies.register_formation("silent", { width = 10 })

acies.test("a formation that does not opt in never breaks", function(t)
  local battle, line = camp(t, "silent")
  wound(battle, line, 95)
  t:equal({ line.alive, line.members[1].statuses, line:gauge("cohesion") == nil }, { true, {}, true })
end)

acies.test("breaking ranks and forming again is no cure", function(t)
  local battle, line = camp(t)
  wound(battle, line, 40)
  local men, before = line.members, line:gauge("cohesion")
  line:disband()
  t:near((men[1]:gauge("cohesion")), before)
  assert(battle:form("closed_line", men):gauge("cohesion") < before + 0.02)
end)

acies.test("a loose unit that is badly hurt runs from the enemy", function(t)
  local battle = t:battle({ size = { 30, 30 }, dice = false, sides = {
    { name = "ours", units = {
      { name = "hurt", type = "swordsman", at = { 15, 12 } }, { type = "hero", at = { 1, 28 }, stance = "passive" },
    } },
    { name = "theirs", units = { { name = "foe", type = "swordsman", at = { 15, 11 }, stance = "passive" } } },
  } })
  battle:damage(battle:unit("hurt"), 80, battle:unit("foe"))
  battle:run(2)
  assert(battle:unit("hurt"):has_status("broken") and battle:unit("hurt").y > 15)
end)

acies.test("a line that is held in front cannot face the rear, and a box need not", function(t)
  local function beset(type)
    local battle = field(t, { body("ours", type, { 30, 30 }, "N", { swordsman = 36 }) }, {
      body("front", "closed_line", { 30, 24 }, "S", { swordsman = 14 }),
      body("rear", "closed_line", { 30, 37 }, "N", { swordsman = 14 }),
    })
    battle:run(3)
    return battle:formation("ours").members[1]:has_status("beset")
  end
  t:equal({ beset("closed_line"), beset("box") }, { true, false })
end)

acies.test("fresh troops who come into a fight dismay the enemy", function(t)
  local battle = field(t, {
    body("first", "closed_line", { 30, 31 }, "N", { swordsman = 18 }),
    body("reserve", "closed_line", { 30, 50 }, "N", { swordsman = 18 }, "passive"),
  }, { body("enemy", "closed_line", { 30, 30 }, "S", { swordsman = 18 }) })
  battle:run(3)
  local ours, enemy, man = battle:formation("first"), battle:formation("enemy"), battle:formation("reserve").members[1]
  local before = enemy:gauge("cohesion")
  battle:damage(enemy.members[1], 1, ours.members[1])
  assert(enemy:gauge("cohesion") > before - 0.01)
  battle:damage(enemy.members[1], 1, man)
  assert(enemy:gauge("cohesion") < before - 0.15)
end)

acies.test("a charge hits hard, unless it meets set spears in front", function(t)
  local function gain(foot, facing)
    local battle = t:battle({ size = { 9, 12 }, dice = false, sides = {
      { name = "ours", units = { { name = "horse", type = "cavalry", at = { 4, 8 } } } },
      { name = "theirs", units = { { name = "foot", type = foot, at = { 4, 3 }, facing = facing } } },
    } })
    local horse, target = battle:unit("horse"), battle:unit("foot")
    local at_speed = horse:preview(target, { 4, 4 }).damage
    battle:push(horse, { 4, 4 })
    return at_speed / horse:preview(target).damage
  end
  assert(gain("swordsman", "S") > 2 and gain("spearman", "N") > 2 and gain("spearman", "S") < 1)
end)

acies.test("a wedge comes out behind a thin line still a wedge, but not behind depth or spears", function(t)
  local function comes_through(type, units)
    local battle = field(t, { body("wedge", "wedge", { 30, 34 }, "N", { swordsman = 16 }) },
      { body("line", type, { 30, 30 }, "S", units, "stand_ground") })
    local wedge = battle:formation("wedge")
    for _ = 1, 5 do
      battle:run(1)
      local behind = 0
      for _, unit in ipairs(wedge.members) do behind = behind + (unit.y < 28 and unit.in_place and 1 or 0) end
      if behind >= 14 then return true end
    end
    return false
  end
  t:equal(comes_through("closed_line", { swordsman = 18 }), true)
  t:equal(comes_through("closed_line", { spearman = 18 }), false)
  t:equal(comes_through("box", { swordsman = 25 }), false)
end)

acies.test("a testudo sheds missiles and suffers in melee", function(t)
  local battle = t:battle({ size = { 20, 20 }, dice = false, sides = {
    { name = "ours", units = { { name = "loose", type = "swordsman", at = { 2, 10 } } },
      formations = { body("testudo", "testudo", { 10, 10 }, "N", { swordsman = 9 }) } },
    { name = "theirs", units = {
      { name = "bow", type = "archer", at = { 6, 4 } }, { name = "sword", type = "swordsman", at = { 7, 4 } },
    } },
  } })
  local function share(name)
    local attacker = battle:unit(name)
    return attacker:preview(battle:formation("testudo").members[1]).damage
      / attacker:preview(battle:unit("loose")).damage
  end
  assert(share("bow") < 0.2 and share("sword") > 1.3)
end)

acies.test("a wedge that a box stops is blunted, and one that meets a line is not", function(t)
  local function is_blunted(type)
    local battle = field(t, { body("wedge", "wedge", { 30, 34 }, "N", { swordsman = 12 }) },
      { body("enemy", type, { 30, 30 }, "S", { swordsman = 12 }, "stand_ground") })
    battle:run(1)
    return battle:formation("wedge").commander:has_status("blunted")
  end
  t:equal({ is_blunted("box"), is_blunted("closed_line") }, { true, false })
end)

acies.test("a line below its minimum stays a body, and is a line again with enough men", function(t)
  local battle = field(t, { body("line", "closed_line", { 20, 40 }, "N", { swordsman = 9 }, "passive") },
    { body("far", "closed_line", { 50, 5 }, "S", { swordsman = 9 }, "passive") })
  local line = battle:formation("line")
  battle:damage(line.members[9], 1000)
  t:equal({ line.type, line.size }, { "base:short_line", 8 })
  assert(line:join(battle:spawn({ type = "swordsman", side = "ours", at = { 20, 44 } })))
  t:equal({ line.type, line.size }, { "base:closed_line", 9 })
end)
