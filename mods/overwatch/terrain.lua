acies.register_terrain("stakes", {
  description = "Slow to cross, and some shelter from missiles. Archers can shoot over them.",
  symbol = "x", cost = 3, cover = 0.15, colour = "#8a9460", sprite = "sprites/stakes.png",
})
