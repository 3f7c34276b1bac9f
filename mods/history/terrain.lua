acies.register_terrain("scree", {
  based_on = "base:mud", description = "Loose stones and gullies, over which no ranks keep their order.",
  symbol = "s", colour = "#9a9378",
})
acies.register_terrain("sand", { based_on = "base:grass", symbol = "d", colour = "#b8a671" })
