-- A map that is given only a size is filled with the terrain whose symbol is ".".
acies.register_terrain("grass", { symbol = ".", colour = "#7d9b5a", sprite = "grass" })
acies.register_terrain("mud", { symbol = "m", cost = 2, colour = "#8f7c57", sprite = "mud" })
acies.register_terrain("forest", {
  symbol = "f", cost = 2, hides = true, cover = 0.2, colour = "#557a48", sprite = "forest",
})
acies.register_terrain("water", { symbol = "~", passable = false, colour = "#4c7fa6", sprite = "water" })
acies.register_terrain("rock", { symbol = "#", passable = false, hides = true, colour = "#77756f", sprite = "rock" })
