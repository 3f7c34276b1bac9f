acies.register_unit("rider", {
  category = "ranged", classes = { "mounted" }, formations = "any", weapon = "missile", hitpoints = 100,
})
acies.register_unit("guard", { category = "melee", weapon = "melee", hitpoints = 100, stance = "passive" })

local function circle(t, guard_at)
  local battle = t:battle({ size = { 15, 15 }, dice = false, sides = {
    { name = "Riders", formations = {
      { name = "ring", type = "circle", at = { 7, 7 }, stance = "passive", units = { rider = 12 } },
    } },
    { name = "Foe", units = { { type = "guard", at = guard_at, facing = "S" } } },
  } })
  return battle, battle:formation("ring")
end

acies.test("each rider goes one place clockwise a turn", function(t)
  local battle, ring = circle(t, { 7, 0 })
  local riders = ring.members
  local slots = ring:slots()
  battle:run(1)
  for i, rider in ipairs(riders) do
    local ahead = slots[i % 12 + 1]
    t:equal({ rider.slot, rider.x, rider.y }, { ahead.index, ahead.x, ahead.y })
  end
end)

acies.test("a rider shoots twice on coming to the front", function(t)
  local battle, ring = circle(t, { 7, 0 })
  local last = ring.members[12]
  t:near(last:stat("attack_rate"), 1)
  battle:run(1)
  t:near(last:stat("attack_rate"), 2)
end)

acies.test("the ring stops once it is engaged", function(t)
  local battle, ring = circle(t, { 7, 4 })
  local riders = ring.members
  battle:run(1)
  t:equal(ring.members, riders)
end)
