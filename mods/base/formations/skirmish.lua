local layout = require("lib.layout")

acies.register_formation("skirmish", {
  description = "A thin screen that runs up, shoots and falls back.",
  min = 9, classes = { "ranged" }, stance = "skirmish",
  bonus = { speed = 0.2, attack_rate = 0.45, sight = 0.25 }, penalty = { melee_armour = 0.3 },
  params = { files = layout.FILES },
  layout = function(roster, params)
    local count = layout.size(roster)
    local files = params.files > 0 and params.files or math.ceil(count / 2)
    return layout.deal(layout.staggered(layout.rows(count, files --[[@as integer]])), roster)
  end,
})
