-- Base is not loaded, but its general is a library that judges by stats and traits.
acies.register_commander("general", {
  description = "Base's general, who knows nothing of this game but its numbers.",
  plan = require("base:general.command").plan,
})
