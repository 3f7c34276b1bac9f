local register_numbers = require("lib.numbers")
local tactics = require("lib.tactics")

local numbers = register_numbers("Stand ground stance", "stand_ground", {
  strike = { 1, "In turning, a loose man gives this weight to having a target.", max = 1000 },
  damage = { 1, "In turning, a loose man gives this weight to each point of damage that he expects to do.", max = 100 },
})

acies.register_stance("stand_ground", {
  description = "Never moves, but turns and attacks.",
  move = function(_, actor)
    local skill = tactics.movement_skill(actor)
    if skill then return skill end

    local enemy = actor:nearest_enemy()
    if not enemy then return nil end

    if actor.kind == "formation" then
      ---@cast actor acies.Formation
      local command = tactics.assault(actor, enemy, 0)
      command.advance = 0
      command.facing = command.facing or actor.facing
      return command
    end

    ---@cast actor acies.Unit
    local weights = { strike = numbers.strike, damage = numbers.damage, home = actor, leash = 0, watch = enemy }
    local best = actor:best_move(weights)
    return { facing = best.facing }
  end,
  attack = tactics.strike,
})
