-- Round numbers of the tests' own, so that tuning base breaks none of them.
local stage = require("stage")

-- These tests are of the engine, so base's battle model stays out of them.
for _, rule in ipairs({
  "charge", "cohesion", "disorder", "fatigue", "flanks", "following_up", "outnumbered", "overhead", "panic", "pursuit",
  "pushing", "relief", "rout", "wounds",
}) do
  acies.remove("rule", "base:" .. rule)
end

stage.unit_type("foot", {})
stage.unit_type("pike", { range = 3 })
stage.unit_type("guard", { cost = 20, classes = { "elite" } })
stage.unit_type("chief", { category = "lead" })
stage.unit_type("bow", { category = "ranged", weapon = "missile", range = 5, accuracy = 0.8 })
acies.register_unit("porter", { category = "protected", formations = "any", stance = "passive", cost = 0 })

acies.register_formation("rank", { min = 2, width = 5 })
acies.register_formation("block", { min = 2, width = 3, bonus = { melee_armour = 1 }, add = { armour = 5 } })
acies.register_formation("shell", { min = 2, width = 3, can_attack = false })

acies.register_status("blank", {})
