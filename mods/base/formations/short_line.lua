acies.register_formation("short_line", {
  description = "What is left of a Closed Line that has lost too many. With a ninth man it is one again.",
  min = 4, classes = { "mechanical", "military", "hero" },
  bonus = { melee_armour = 0.7, pierce_damage = 0.3 }, penalty = { speed = 0.1, pierce_armour = 0.1 },
  next = "closed_line",
  shape = [[
    mrp3 lmrp1 mrp2 mrp4
    mrp7 mrp5  mrp6 mrp8
  ]],
})
