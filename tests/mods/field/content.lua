-- Units of the tests' own, so that tuning base breaks none of them.
acies.register_unit("foot", {
  category = "melee", weapon = "melee", formations = "any", hitpoints = 100, melee_damage = 25,
})
acies.register_unit("bow", {
  category = "ranged", weapon = "missile", formations = "any", hitpoints = 60, pierce_damage = 15, range = 8,
})
acies.register_unit("dummy", { category = "protected", formations = "any", hitpoints = 1000, stance = "passive" })
acies.register_formation("line", { width = 5 })
