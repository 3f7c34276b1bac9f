acies.register_unit("drake", {
  based_on = "cavalry",
  description = "Flies over rivers and ranks, and falls on whoever stands behind.",
  classes = { "beast" }, traits = { "flies", "fearless" }, default_formation = false,
  hitpoints = 300, speed = 7, damage = 30, fire_damage = 20, fire_armour = 30, cost = 50,
  figure = "art/drake.png", figure_size = 1.8, effect = "art/flames.png",
})
