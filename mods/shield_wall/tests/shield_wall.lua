-- The axeman is dearer, so without the slot rule he would choose first and take the wall.
acies.register_unit("axeman", {
  category = "melee", classes = { "foot_sword" }, formations = "any", cost = 99, hitpoints = 100,
})
acies.register_unit("slinger", { category = "ranged", weapon = "missile", hitpoints = 50, pierce_damage = 20 })

local function wall(t)
  local battle = t:battle({ size = { 15, 15 }, dice = false, sides = {
    { name = "Wall", formations = {
      { name = "wall", type = "shield_wall", at = { 7, 7 }, units = { huscarl = 5, axeman = 4 } },
    } },
    { name = "Foe", units = { { name = "slinger", type = "slinger", at = { 7, 1 } } } },
  } })
  return battle, battle:formation("wall")
end

acies.test("only shields stand in the wall", function(t)
  local _, formation = wall(t)
  for _, slot in ipairs(formation:slots()) do
    if slot.unit then t:equal(slot.unit:has_trait("shield"), slot.back < 0) end
  end
  local members = formation.members
  t:equal(select(2, formation:swap(members[1], members[#members])), "no_slot")
end)

acies.test("the badly hurt are seated behind the wall", function(t)
  local battle, formation = wall(t)
  local hurt = formation.members[1]
  battle:damage(hurt, hurt.hp * 0.6)
  assert(formation:reseat())
  t:equal(formation:slots()[hurt.slot].back, 0)
end)

acies.test("the wall stops missiles from the front only", function(t)
  local battle, formation = wall(t)
  local slinger = battle:unit("slinger")
  local huscarl = formation.members[1]
  t:near(slinger:preview(huscarl).damage, slinger:preview(huscarl, { 7, 13 }).damage / 4)
end)
