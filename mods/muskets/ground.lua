acies.register_terrain("field", { symbol = ".", colour = "#7d9455", sprite = "grass" })

acies.register_terrain("hedge", {
  symbol = "h", colour = "#48663a", sprite = "forest",
  cost = 2, costs = { horse = 3 }, cover = 0.05,
})

acies.register_terrain("bog", {
  symbol = "b", colour = "#5f6248", sprite = "mud",
  cost = 2, costs = { horse = 4 }, closed_to = { "gun" },
})

acies.register_terrain("yard", { symbol = "y", colour = "#b39b6b", cover = 0.05 })

acies.register_terrain("barn", { symbol = "#", colour = "#8a5a44", sprite = "rock", passable = false, hides = true })

acies.register_slope("ridge", {
  description = "High ground lengthens sight and range, and hides what is behind it.",
  sight = 1, range = 1, most = 2, hides = 2,
})
