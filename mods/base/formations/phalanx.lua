acies.register_formation("phalanx", {
  description = "Four ranks of eight spears. With more men it becomes a syntagma.",
  min = 12, classes = { "foot_spear" }, factions = { "temenid" },
  bonus = { armour = 0.8 }, penalty = { speed = 0.2 },
  next = "syntagma",
  shape = [[
    m   m   m   lm  m   m   m   m
    m   m   m   m   m   m   m   m
    mr  mr  mr  mr  mr  mr  mr  mr
    mrp mrp mrp mrp mrp mrp mrp mrp
  ]],
})
