local tactics = require("base:lib.tactics")

acies.register_formation("two_fronts", {
  layout = function()
    local slots = {}
    for back = 0, 3 do
      for right = -2, 2 do
        slots[#slots + 1] = { right = right, back = back, facing = back < 2 and "N" or "S", accepts = { "melee" } }
      end
    end
    return slots
  end,
})

acies.register_slot_rule("swords_outside", {
  prefers = function(unit, slot)
    local from_the_middle = math.abs(slot.back - 0.5)
    return unit.category == "melee" and from_the_middle or -from_the_middle
  end,
})

acies.register_formation("right_man", { width = 4, slot_rules = { "swords_outside" } })

local DRY_GROUND = { x = 15, y = 21 }

acies.register_stance("feint", {
  move = function(_, formation)
    local enemy = formation:nearest_enemy()
    if formation.kind ~= "formation" then return nil end
    if formation.y < DRY_GROUND.y then return { move = DRY_GROUND, facing = "N" } end
    if not enemy then return nil end

    local command = tactics.assault(formation, enemy, 0)
    command.advance = 0
    command.facing = "N"
    return command
  end,
  attack = tactics.strike,
})
