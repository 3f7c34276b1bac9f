-- A man with nobody at his back, or nobody at either shoulder, feels the odds around him when he is wounded. That is
-- why a crowd cannot stand against ranks.
local register_numbers = require("lib.numbers")

register_numbers("Stress", nil, {
  outnumbered_stress = { 0.9, "The further stress of a turn's wounds, with nobody behind and only enemies around." },
})

-- A man counts the friends and the enemies who are this near.
local AROUND = 2

--- How badly a man is outnumbered: 0 at even odds or better, and nearly 1 when he is alone among many.
---@param battle acies.Battle
---@param unit acies.Unit
---@return number
local function odds_against(battle, unit)
  local side = unit.side
  local friends = battle:count_near(unit, AROUND, { allied_with = side, flees = false })
  local enemies = battle:count_near(unit, AROUND, { hostile_to = side, flees = false })
  return math.max(enemies - friends, 0) / (enemies + friends)
end

acies.register_rule("outnumbered", {
  description = "It is a stress to be hit with nobody behind or beside, among more enemies than friends.",
  on = {
    turn_ended = function(battle)
      local stress = acies.setting("outnumbered_stress")
      for _, contact in ipairs(battle:contacts({ meter = "wounds" })) do
        if contact.depth == 1 or contact.shoulders == 0 then
          battle:add_meter(contact.unit, "outnumbered", stress * odds_against(battle, contact.unit))
        end
      end
    end,
  },
})
