acies.register_formation("battery", {
  description = "Guns, wheel to wheel.",
  classes = { "gun" }, width = 4, support = 0,
})
