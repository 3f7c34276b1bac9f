--- A battle without dice, on open grass.
---@param t acies.Test
---@param red table[]
---@param blue table[]
---@return acies.Battle
local function fight(t, red, blue)
  local sides = { { name = "red", units = red }, { name = "blue", units = blue } }
  return t:battle({ size = { 15, 15 }, dice = false, sides = sides })
end

--- A swordsman named "a" at (7, 7), fully engaged from the north, with another enemy to the south.
---@param t acies.Test
---@return acies.Battle, acies.Unit
local function pinned(t)
  local battle = fight(t, { { name = "a", type = "swordsman", at = { 7, 7 } } }, {
    { type = "spearman", at = { 7, 6 }, facing = "S", stance = "passive" },
    { type = "spearman", at = { 7, 9 }, facing = "N", stance = "passive" },
  })
  battle:skip_to(battle:unit("a"), "move")
  return battle, battle:unit("a")
end

acies.test("a dodge frees one move from those who engage the unit, but not from others", function(t)
  local battle, unit = pinned(t)
  t:equal(select(2, battle:check({ move = { 4, 7 } })), "engaged")
  assert(battle:play({ skill = "dodge" }))
  assert(battle:check({ move = { 4, 7 } }))
  for _, step in ipairs(unit:path_to({ 5, 9 })) do t:equal(battle:unit_at({ 7, 9 }):engages(step), "none") end
  assert(battle:play({ move = { 7, 8 } }))
  t:equal(unit:engagement(), "full")
end)

acies.test("a dodge leaves the attack", function(t)
  local battle, unit = pinned(t)
  assert(battle:play({ skill = "dodge" }))
  assert(battle:play({ move = { 7, 5 }, facing = "S" }))
  battle:skip_to(unit, "attack")
  local target = battle:unit_at({ 7, 6 })
  t:equal(unit:preview(target).arc, "rear")
  assert(battle:play({ attack = target }))
end)

acies.test("a dodge is ready again three turns later", function(t)
  local battle, unit = pinned(t)
  assert(battle:play({ skill = "dodge" }))
  for turn = 2, 4 do
    assert(battle:play({}))
    battle:skip_to(unit, "move")
    t:equal({ battle.turn, (select(2, battle:check({ skill = "dodge" }))) }, { turn, turn < 4 and "cooldown" or nil })
  end
end)

--- A healer whose attack has come, among friends that have each lost 40 health.
---@param t acies.Test
---@return acies.Battle
local function infirmary(t)
  local battle = fight(t, {
    { name = "healer", type = "healer", at = { 2, 2 }, stance = "stand_ground" },
    { name = "near", type = "swordsman", at = { 3, 2 }, stance = "passive" },
    { name = "worst", type = "archer", at = { 2, 5 }, stance = "passive" },
    { name = "far", type = "archer", at = { 6, 2 }, stance = "passive" },
    { name = "engine", type = "catapult", at = { 1, 2 }, stance = "passive" },
  }, { { name = "enemy", type = "worker", at = { 2, 1 }, stance = "passive" } })
  for _, unit in ipairs(battle:units()) do battle:damage(unit, 40) end
  battle:skip_to(battle:unit("healer"), "attack")
  return battle
end

acies.test("heal restores a friend nearby, and then must wait", function(t)
  local battle = infirmary(t)
  local heal = { skill = "heal", target = battle:unit("near") }
  assert(battle:play(heal))
  t:near(heal.target.hp, 90)
  battle:skip_to(battle:unit("healer"), "attack")
  t:equal(select(2, battle:check(heal)), "cooldown")
end)

acies.test("heal is not for the healer, machines, enemies or those far off", function(t)
  local battle = infirmary(t)
  for _, name in ipairs({ "healer", "engine", "enemy", "far" }) do
    assert(not battle:check({ skill = "heal", target = battle:unit(name) }), name .. " could be healed")
  end
end)

acies.test("a stance heals the friend who is worst off", function(t)
  local battle = infirmary(t)
  battle:run(1)
  t:near(battle:unit("worst").hp, 50)
  t:near(battle:unit("near").hp, 60)
end)
