-- Each man who breaks frightens the friends around him, so a man feels a rout by the share of his neighbours in it.
local cohesion = require("lib.cohesion")

require("lib.numbers")({
  panic_stress = { 2, "The stress of one man's flight, which the friends near him share." },
  panic_in_ranks = { 0.4, "The part of it that is felt by men who stand in their places in a formation." },
  panic_range = { 10, "How far the sight of a man who breaks is felt." },
})

acies.register_rule("panic", {
  description = "Men who break frighten the friends around them.",
  on = {
    status_added = function(battle, event)
      if event.status ~= "base:broken" then return end
      local friends = cohesion.friends_near(battle, event.unit, acies.setting("panic_range") --[[@as number]])
      local share = acies.setting("panic_stress") / math.max(#friends, 1)
      local in_ranks = {}
      local others = {}
      for _, friend in ipairs(friends) do table.insert(friend.in_place and in_ranks or others, friend) end
      battle:add_meter(in_ranks, "fright", share * acies.setting("panic_in_ranks"))
      battle:add_meter(others, "fright", share)
    end,
  },
})
