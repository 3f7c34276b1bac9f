-- Base is not loaded, but its general is a library that judges by stats and traits.
local command = require("base:general.command")

acies.register_commander("general", {
  description = "Base's general, who knows nothing of this game but its numbers.",
  plan = function(battle, side)
    local goal = battle.storage.goal
    local objective = goal and { x = goal[1], y = goal[2] }
    command.plan(battle, side, objective)
  end,
})
