acies.register_unit("dummy", { category = "melee", hitpoints = 100, stance = "passive" })

local function facing_off(t, row, facing)
  local battle = t:battle({ terrain = { row }, dice = false, sides = {
    { name = "Us", units = { { name = "a", type = "brawler", at = { 0, 0 }, facing = facing or "E" } } },
    { name = "Them", units = { { name = "b", type = "dummy", at = { 1, 0 }, facing = "W" } } },
  } })
  battle:skip_to(battle:unit("a"), "attack")
  return battle, battle:unit("b")
end

acies.test("a shove drives its target back and off balance", function(t)
  local battle, target = facing_off(t, "....")
  assert(battle:play({ skill = "shove", target = target }))
  t:equal({ target.x, target.facing, target.hp }, { 2, "W", 90 })
  t:near(target:stat("accuracy"), 0.4)
end)

acies.test("a target with nowhere to go is slammed", function(t)
  for _, row in ipairs({ "..#.", ".." }) do
    local battle, target = facing_off(t, row)
    assert(battle:play({ skill = "shove", target = target }))
    t:equal({ target.x, target.hp }, { 1, 70 }, row)
  end
end)

acies.test("nobody shoves backward", function(t)
  local battle, target = facing_off(t, "....", "W")
  t:equal(select(2, battle:check({ skill = "shove", target = target })), "not_allowed")
end)

acies.test("a stance shoves when that beats a blow", function(t)
  local battle, target = facing_off(t, "..#.")
  t:equal(battle:unit("a"):best_skill().target, target)
  battle = facing_off(t, "....")
  t:equal(battle:unit("a"):best_skill(), nil)
end)
