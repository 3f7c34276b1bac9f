local front = require("lib.front")
local layout = require("lib.layout")

-- Two deep puts the most men in the fight. Past this many, a third rank fills the holes and guards the back.
local MOST_IN_TWO_RANKS = 18
local BEHIND_SHIELDS = { pierce_armour = 10 }

acies.register_formation("closed_line", {
  description = "Shoulder to shoulder, with the strongest in front and the shooters behind their shields.",
  min = 9, classes = { "mechanical", "military", "hero" },
  traits = { "cohesive" }, arcs = "slot", support = front.SUPPORT,
  bonus = { melee_damage = 0.45, pierce_damage = 0.45 },
  penalty = { speed = 0.1, pierce_armour = 0.1 },
  marches_as = "closed_column", prior = "short_line",
  params = {
    depth = { description = "Ranks. At 0 it has two, or three if large.", default = 0, min = 0, max = 8, step = 1 },
  },
  layout = function(roster, params)
    local depth = params.depth > 0 and params.depth or roster.count <= MOST_IN_TWO_RANKS and 2 or 3
    local slots = layout.deal(layout.line(roster, depth --[[@as integer]]), roster)
    for _, slot in ipairs(slots) do
      if slot.back > 0 and slot.accepts[1] ~= "melee" and roster.melee > 0 then slot.add = BEHIND_SHIELDS end
    end
    return slots
  end,
})
