local cohesion = require("lib.cohesion")
local field = require("tests.field")

local body = field.body

acies.register_formation("silent", { width = 10 })
acies.register_unit("levy", { based_on = "swordsman", nerve = 5 })
acies.register_unit("golem", { based_on = "swordsman", traits = { "fearless" } })

--- Two passive lines of ours, and an enemy out of sight.
local function camp(t, type, unit)
  local battle = field.open(t, {
    body("first", type or "closed_line", { 20, 40 }, "N", { [unit or "swordsman"] = 20 }, "passive"),
    body("second", "closed_line", { 20, 46 }, "N", { swordsman = 20 }, "passive"),
  }, { body("far", "closed_line", { 50, 5 }, "S", { swordsman = 9 }, "passive") })
  return battle, battle:formation("first"), battle:formation("second")
end

local function wound(battle, formation, amount)
  for _, unit in ipairs(formation.members) do battle:damage(unit, amount) end
  battle:run(1)
end

acies.test("losses wear a formation down by steps, until it breaks, though it says nothing of cohesion", function(t)
  local battle, line = camp(t, "silent")
  local man = line.members[1]
  t:equal({ line:gauge("cohesion") }, { 1 })
  for _, step in ipairs({ "shaken", "wavering" }) do
    wound(battle, line, 14)
    t:equal({ select(2, line:gauge("cohesion")), man.statuses }, { step, { "base:" .. step } })
  end
  wound(battle, line, 14)
  t:equal({ line.alive, man.flees, man:has_status("wavering") }, { false, true, false })
end)

acies.test("half the nerve doubles the shock, and the fearless feel none", function(t)
  local function shock_of(unit)
    local battle, line = camp(t, nil, unit)
    wound(battle, line, 10)
    return line:meter("shock")
  end
  t:near(shock_of("swordsman"), 0.1 * acies.setting("wound_stress"))
  t:near(shock_of("levy"), 2 * shock_of("swordsman"))
  t:equal(shock_of("golem"), 0)
end)

acies.test("when a body breaks, its fearless men stay", function(t)
  local battle = field.open(t, { body("mixed", "closed_line", { 20, 40 }, "N", { swordsman = 9, golem = 1 }) },
    { body("far", "closed_line", { 50, 5 }, "S", { swordsman = 9 }, "passive") })
  local men = battle:formation("mixed").members
  cohesion.shake(battle, battle:formation("mixed"), 1)
  battle:run(1)
  for _, unit in ipairs(men) do t:equal(unit.flees, not unit:has_trait("fearless")) end
end)

acies.test("depth steadies", function(t)
  local function shock_at(depth)
    local battle = field.open(t, { field.line("ours", "N", 9, depth, "passive") },
      { field.line("theirs", "S", 9, 1, "passive") })
    wound(battle, battle:formation("ours"), 10)
    return battle:formation("ours"):meter("shock")
  end
  t:near(shock_at(2) / shock_at(4), 2 ^ acies.setting("depth_steadies"))
  t:near(shock_at(8), shock_at(6))
end)

acies.test("a rout frightens friends, rallies once, and the second time leaves the field", function(t)
  local battle, line, friend = camp(t)
  cohesion.shake(battle, line, 1)
  battle:run(2)
  assert(friend.alive and friend:meter("shock") > 0.3, friend:meter("shock"))
  battle:run(2)
  local rallied = assert(battle:formation("first"))
  t:equal({ rallied.size, rallied.type, rallied.stance }, { 20, "base:closed_line", "base:passive" })
  t:near(rallied:meter("shock"), acies.setting("rallied_shock"))

  local man = rallied.members[1]
  battle:push(man, { 2, 58 })
  assert(battle:deploy("ours", { type = "closed_line", at = { 45, 55 }, units = { hero = 1, swordsman = 60 } }))
  cohesion.shake(battle, rallied, 1)
  battle:run(5)
  t:equal(man.alive, false)
end)

acies.test("breaking ranks and forming again is no cure", function(t)
  local battle, line = camp(t)
  wound(battle, line, 20)
  local men = line.members
  local before = line:gauge("cohesion")
  assert(before < 0.5)
  line:disband()
  t:near((men[1]:gauge("cohesion")), before)
  t:near((battle:form("box", men):gauge("cohesion")), before)
end)

acies.test("a loose unit that is badly hurt runs from the enemy", function(t)
  local battle = t:battle({ size = { 30, 30 }, dice = false, sides = {
    { name = "ours", units = {
      { name = "hurt", type = "swordsman", at = { 15, 12 } }, { type = "hero", at = { 1, 28 }, stance = "passive" },
    } },
    { name = "theirs", units = { { name = "foe", type = "swordsman", at = { 15, 11 }, stance = "passive" } } },
  } })
  battle:damage(battle:unit("hurt"), 60, battle:unit("foe"))
  battle:set_stance(battle:unit("hurt"), "passive")
  battle:run(2)
  assert(battle:unit("hurt"):has_status("broken") and battle:unit("hurt").y > 15)
end)

acies.test("blows from behind tell on a line, and not on a box", function(t)
  local function shock_of(type)
    local battle = field.open(t, { body("ours", type, { 30, 30 }, "N", { swordsman = 36 }, "stand_ground") },
      { body("rear", "closed_line", { 30, 36 }, "N", { swordsman = 12 }) })
    local ours = battle:formation("ours")
    battle:run(1)
    return ours:meter("shock")
  end
  assert(shock_of("box") > 0 and shock_of("closed_line") > 4 * shock_of("box"))
end)

acies.test("missiles alone can break a body", function(t)
  local battle = field.open(t, { body("ours", "closed_line", { 30, 30 }, "N", { swordsman = 12 }, "passive") },
    { body("bows", "closed_line", { 30, 23 }, "S", { archer = 16 }, "stand_ground", { depth = 1 }) })
  local ours = battle:formation("ours")
  battle:run(8)
  assert(not ours.alive and #battle:units("ours") >= 4)
end)

acies.test("a man alone among enemies feels the odds, and one with friends behind and beside does not", function(t)
  local function shock_with(friends)
    local battle = field.open(t, {}, { field.line("theirs", "S", 9, 2, "passive") })
    local man = battle:spawn({ type = "swordsman", side = "ours", at = { 30, 30 }, stance = "passive" })
    for _, at in ipairs(friends and { { 30, 31 }, { 31, 30 } } or {}) do
      battle:spawn({ type = "swordsman", side = "ours", at = at, stance = "passive" })
    end
    battle:damage(man, 1e-5)
    battle:run(1)
    return man:meter("shock")
  end
  t:near(shock_with(false), acies.setting("outnumbered_stress") * 9 / 11)
  t:near(shock_with(true), 0)
end)

acies.test("a broken man takes more harm from a blow, until he rallies", function(t)
  local battle = field.open(t, { field.line("ours", "N", 9, 1, "passive") }, { field.line("theirs", "S", 9, 1) })
  local man = battle:spawn({ type = "swordsman", side = "ours", at = { 5, 5 } })
  local enemy = battle:spawn({ type = "swordsman", side = "theirs", at = { 15, 5 }, stance = "passive" })
  local plain = enemy:preview(man).damage
  battle:set_stance(man, "passive")
  battle:add_status(man, "broken")
  battle:run(1)
  t:near(enemy:preview(man).damage, plain * acies.setting("pursuit_damage"))
  battle:remove_status(man, "broken")
  battle:run(1)
  t:near(enemy:preview(man).damage, plain)
end)
