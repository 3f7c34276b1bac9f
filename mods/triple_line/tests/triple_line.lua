acies.register_unit("legionary", {
  category = "melee", classes = { "foot_sword" }, formations = "any",
  weapon = "melee", hitpoints = 100, melee_damage = 10,
})

-- The foe engages the whole front rank, and nobody strikes.
local function held(t, foe_at)
  local battle = t:battle({ size = { 11, 11 }, dice = false, sides = {
    { name = "Rome", formations = {
      { name = "line", type = "triple_line", at = { 5, 5 }, stance = "passive", units = { legionary = 9 } },
    } },
    { name = "Foe", units = { { type = "legionary", at = foe_at, facing = "S", stance = "passive" } } },
  } })
  return battle, battle:unit_at({ 5, 5 }), battle:unit_at({ 5, 6 })
end

acies.test("fighting weakens the front rank", function(t)
  local battle, front, second = held(t, { 5, 4 })
  battle:run(1)
  t:near(front:stat("melee_damage"), second:stat("melee_damage") - 1)
end)

acies.test("a spent man is relieved from his own file, and recovers", function(t)
  local battle, front, second = held(t, { 5, 4 })
  battle:run(1)
  t:equal(front.slot, 1)
  battle:run(1)
  t:equal({ second.slot, second.y, front.y }, { 1, 5, 6 })
  battle:run(2)
  t:equal(front:has_status("tired"), false)
end)

acies.test("nobody changes places away from the enemy", function(t)
  local battle, front = held(t, { 5, 0 })
  battle:run(4)
  t:equal({ front.slot, front.statuses }, { 1, {} })
end)
