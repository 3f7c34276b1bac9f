local tactics = require("lib.tactics")

acies.register_stance("stand_ground", {
  description = "Never moves, but turns and attacks.",
  move = function(_, actor)
    local enemy = actor:nearest_enemy()
    if not enemy then return nil end

    if actor.kind == "formation" then
      ---@cast actor acies.Formation
      local command = tactics.assault(actor, enemy, 0)
      command.advance = 0
      command.facing = command.facing or actor.facing
      return actor:member_skill() or command
    end

    ---@cast actor acies.Unit
    local best = actor:best_move({ strike = 1, damage = 1, home = actor, leash = 0, watch = enemy })
    return { facing = best.facing }
  end,
  attack = tactics.strike,
})
