-- Run these with `acies test my_mod`. With `dice = false` a battle has no luck in it.
local function field(t, enemy_at)
  return t:battle({ size = { 15, 20 }, dice = false, sides = {
    { name = "Us", formations = {
      { name = "ours", type = "arrowhead", at = { 7, 15 }, stance = "wary", units = { champion = 1, swordsman = 5 } },
    } },
    { name = "Them", units = { { type = "worker", at = enemy_at, stance = "passive" } } },
  } })
end

acies.test("the champion stands at the point", function(t)
  local battle = field(t, { 7, 0 })
  t:equal(battle:unit_at({ 7, 14 }).type, "my_mod:champion")
end)

acies.test("a war cry rouses friends nearby", function(t)
  local battle = field(t, { 7, 0 })
  local champion, friend = unpack(battle:formation("ours").members)
  local before = friend:stat("melee_damage")
  battle:skip_to(champion, "attack")
  assert(battle:play({ skill = "war_cry" }))
  assert(friend:stat("melee_damage") > before)
end)

acies.test("the wary advance only on an enemy who is near", function(t)
  local far = field(t, { 7, 4 })
  local near = field(t, { 7, 8 })
  far:run(1)
  near:run(1)
  t:equal(far:formation("ours").y, 15)
  assert(near:formation("ours").y < 15)
end)
