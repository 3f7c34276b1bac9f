-- Artillery whose target is inside its least range moves out to where it can shoot.
acies.register_unit("mortar", {
  category = "ranged",
  classes = { "military", "ranged" },
  formations = "any",
  hitpoints = 100,
  speed = 3,
  weapons = { { kind = "missile", range = 12, min_range = 6, crush_damage = 20 } },
})
acies.register_unit("post", { category = "melee", weapon = "melee", hitpoints = 5000, stance = "passive" })

local function harm(t, gap, loose)
  local battle = t:battle({
    dice = false,
    size = { 40, 40 },
    sides = {
      {
        name = "ours",
        formations = { { type = "short_line", at = { 20, 10 + gap }, units = { mortar = 4 }, loose = loose } },
      },
      { name = "theirs", units = { { name = "post", type = "post", at = { 20, 10 } } } },
    },
  })
  battle:run(10)
  return 5000 - battle:unit("post").hp
end

acies.test("a battery three tiles from its target gets a shot off in ten turns", function(t)
  assert(harm(t, 3, false) > 0, "it never fired")
end)
acies.test("control: loose ones two tiles off do", function(t)
  assert(harm(t, 2, true) > 0, "they never fired")
end)
acies.test("control: one nine tiles off fires", function(t)
  assert(harm(t, 9, false) > 0)
end)
