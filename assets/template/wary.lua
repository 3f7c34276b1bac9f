-- The pieces that the stock stances are made of.
local tactics = require("base:lib.tactics")

-- It attacks once an enemy is this near.
local ALARM = 8

-- A stance returns a command, or nil to pass. The actor is a loose unit or a whole formation.
acies.register_stance("wary", {
  description = "Waits until an enemy comes near, and then attacks.",
  move = function(_, actor)
    local enemy, distance = actor:nearest_enemy()
    if not enemy or distance > ALARM then return nil end
    if actor.kind == "formation" then
      return { attack_area = enemy, radius = ALARM, step_out = 2 }
    end

    -- A loose unit picks its best tile by these weights. The brackets keep only the first result, which is the command.
    ---@cast actor acies.Unit
    return (actor:best_move({ strike = 10, damage = 1, approach = 1, toward = enemy }))
  end,
  attack = tactics.strike,
})
