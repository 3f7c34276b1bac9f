acies.register_unit("guard", {
  category = "melee", formations = "any", weapon = "melee", hitpoints = 500, melee_damage = 1, melee_armour = 10,
})
acies.register_formation("rank", { min = 1, width = 7 })

local function contact(t)
  local battle = t:battle({ size = { 15, 20 }, dice = false, sides = {
    { name = "Raid", units = { { name = "raider", type = "raider", at = { 7, 11 }, facing = "S" } } },
    { name = "Guard", formations = {
      { name = "rank", type = "rank", at = { 7, 12 }, stance = "passive", units = { guard = 7 } },
    } },
  } })
  local raider = battle:unit("raider")
  battle:skip_to(raider, "move")
  return battle, raider, battle:unit_at({ 7, 12 })
end

acies.test("the feint frees the raider, and draws out only those who engaged it", function(t)
  local battle, _, guard = contact(t)
  t:equal(select(2, battle:check({ move = { 7, 5 } })), "engaged")
  assert(battle:play({ skill = "feign_flight" }))
  assert(battle:play({ move = { 7, 5 } }))
  t:equal({ guard.stance, #battle:formation("rank").members }, { "base:aggressive", 4 })
end)

acies.test("the lured are easier prey", function(t)
  local battle, raider, guard = contact(t)
  local before = raider:preview(guard).damage
  assert(battle:play({ skill = "feign_flight" }))
  t:near(raider:preview(guard).damage, before * (20 / 15) * 1.5)
end)

acies.test("the stance flees, and then turns on its pursuers", function(t)
  local battle, raider = contact(t)
  battle:run(1)
  t:equal(raider.y, 5)
  battle:run(1)
  local target = assert(raider:best_target())
  assert(target:has_status("lured") and target.health < 1 and target.y < 12)
end)
