local function register(id, category, classes)
  acies.register_unit(id, {
    category = category, classes = classes, formations = "any", weapon = "melee", hitpoints = 100, melee_damage = 20,
  })
end
register("pike", "melee", { "foot_spear" })
register("porter", "protected", { "support" })
register("rider", "melee", { "mounted" })
register("walker", "melee", {})

local function ring(t)
  local battle = t:battle({ size = { 15, 15 }, dice = false, sides = {
    { name = "Ring", formations = {
      { name = "ring", type = "schiltron", at = { 7, 7 }, units = { pike = 8, porter = 1 } },
    } },
    { name = "Foe", units = {
      { name = "rider", type = "rider", at = { 7, 2 } }, { name = "walker", type = "walker", at = { 7, 1 } },
    } },
  } })
  return battle, battle:unit_at({ 7, 6 })
end

acies.test("the spears face outward around those they shelter", function(t)
  local battle = ring(t)
  t:equal(battle:unit_at({ 7, 7 }).type, "schiltron:porter")
  for _, unit in ipairs(battle:formation("ring").members) do
    if unit.category == "melee" then t:equal(unit.facing, battle:direction({ 7, 7 }, unit)) end
  end
end)

acies.test("a member engages five tiles, and three once it is loose", function(t)
  local battle, pike = ring(t)
  t:equal(#pike:engaged_tiles(), 5)
  assert(battle:formation("ring"):disband())
  t:equal(#pike:engaged_tiles(), 3)
end)

acies.test("a rider deals half of what the same man would on foot", function(t)
  local battle, pike = ring(t)
  t:near(battle:unit("rider"):preview(pike).damage, battle:unit("walker"):preview(pike).damage / 2)
end)
