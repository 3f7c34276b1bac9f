-- The content of the version 1 files, kept apart from base so that tuning base cannot change them.
acies.register_status("blessed", { bonus = { speed = 0.25 } })
acies.register_skill("pray", {
  phase = "move", cooldown = 9,
  use = function(battle, unit) battle:add_status(unit, "blessed", 20, { add = { regen = 1 } }) end,
})
acies.register_stance("charge", {
  move = function(_, actor)
    if actor.kind == "formation" then return { attack_area = { 8, 4 }, radius = 9, step_out = 1 } end
  end,
  attack = function(_, unit)
    local target = unit:best_target()
    return target and { attack = target }
  end,
})
acies.register_unit("veteran", {
  category = "melee", formations = "any", default_formation = "block", weapon = "melee", stance = "charge",
  hitpoints = 40, melee_damage = 20, skills = { "pray" },
})
acies.register_formation("block", { min = 2, width = 3 })
acies.register_formation("knot", {
  min = 2, shape = "m m m\nm m m\nm m m", faces = "outward",
  slots = { [1] = { bonus = { damage = 0.5 }, tags = { "point" } } },
})
