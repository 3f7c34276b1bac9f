local layout = require("base:lib.layout")

-- The fatigue that a man in the rear ranks sheds each turn, beyond what anyone does.
local REST = 0.04

acies.register_status("tired", { description = "Comes from an older save, and soon wears off." })

acies.register_formation("triple_line", {
  description = "Three ranks, drilled so that those behind the front truly rest.",
  min = 6, classes = { "foot_sword", "foot_spear" }, factions = { "roman" },
  bonus = { melee_armour = 0.7 }, penalty = { speed = 0.1 },
  layout = function(roster)
    local count = layout.size(roster)
    return layout.deal(layout.rows(count, math.ceil(count / 3)), roster)
  end,
})

--- Those who have a place behind the front rank, and no enemy beside them.
---@param formation acies.Formation
---@return acies.Unit[]
local function resting(formation)
  local men = {}
  for _, slot in ipairs(formation:slots()) do
    local unit = slot.unit
    if unit and slot.back > 0 and #unit:contacts() == 0 then
      men[#men + 1] = unit
    end
  end
  return men
end

-- Base's rules tire the front rank and relieve it. This one builds on their meter.
acies.register_rule("drill", {
  description = "The rear ranks of a triple line get their breath back quickly.",
  on = {
    turn_ended = function(battle)
      for _, formation in ipairs(battle:formations()) do
        if formation.type == "triple_line:triple_line" then
          battle:add_meter(resting(formation), "fatigue", -REST)
        end
      end
    end,
  },
})
