acies.register_unit("cannon", {
  description = "Roundshot far off, canister close in, and nothing at arm's length.",
  category = "ranged", classes = { "gun" }, sprite = "catapult", cost = 45,
  formations = { "battery" }, default_formation = "battery",
  hitpoints = 80, speed = 1, sight = 16,
  weapons = {
    -- Splash is what makes close order a good target.
    { name = "ball", kind = "missile", range = 12, min_range = 4, ammo = 14,
      accuracy = 0.35, roundshot_damage = 45, splash = 0.4 },
    { name = "canister", kind = "missile", range = 4, min_range = 2, ammo = 4,
      accuracy = 0.7, shot_damage = 35, splash = 0.6 },
  },
})
