acies.register_formation("squadron", {
  description = "Horse, knee to knee.",
  classes = { "horse" }, min = 2, width = 3,
})
