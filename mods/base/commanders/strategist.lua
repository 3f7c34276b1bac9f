local foresight = require("general.foresight")

acies.register_commander("strategist", {
  description = "Plays the general's plans out on copies of the battle, and follows the one that ends best.",
  plan = foresight.plan,
})
