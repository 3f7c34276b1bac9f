acies.register_unit("fusilier", {
  description = "Line infantry, with ten rounds and a bayonet.",
  category = "ranged", classes = { "foot" }, sprite = "spear", cost = 10,
  formations = { "line", "column", "square" }, default_formation = "line",
  hitpoints = 50, speed = 2, sight = 14,
  weapons = {
    { name = "musket", kind = "missile", range = 5, min_range = 2, ammo = 10, accuracy = 0.3, shot_damage = 28 },
    { name = "bayonet", kind = "melee", accuracy = 0.6, melee_damage = 18 },
  },
})

acies.register_unit("ensign", {
  description = "Carries the colours. A battalion is steadier while he lives.",
  category = "lead", classes = { "foot", "colours" }, sprite = "cross", cost = 20,
  formations = { "line", "column", "square" }, default_formation = "line",
  hitpoints = 70, speed = 2, sight = 14,
  weapons = { { name = "sword", kind = "melee", accuracy = 0.6, melee_damage = 18 } },
})
