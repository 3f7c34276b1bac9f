-- Shows cohesion in the window: on every formation that has it, and on a loose unit once it has lost some.
local cohesion = require("lib.cohesion")

local COLOURS = { [0] = "#7fd36b", "#f0d04a", "#f08a3c", "#f2f2f2" }

acies.register_gauge("cohesion", {
  description = "Losses, blows on a flank or the rear, and friends who flee wear it down. At nothing, the body runs.",
  value = function(battle, body)
    if cohesion.nerve(body) == 0 then return nil end
    local shock = body.kind == "unit" and body:has_status("broken") and 1 or cohesion.shock(battle, body)
    if shock == 0 and body.kind == "unit" then return nil end
    local step = cohesion.step(shock)
    return { share = 1 - shock, label = cohesion.STEPS[step], colour = COLOURS[step] }
  end,
})
