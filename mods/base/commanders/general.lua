local command = require("general.command")

acies.register_commander("general", {
  description = "Follows the best of a handful of plans, and gives each formation a role and a shape for it.",
  plan = command.plan,
})
