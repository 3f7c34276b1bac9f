local search = require("base:lib.search")
local tactics = require("base:lib.tactics")

-- How far a rider makes off when he feigns flight.
local FLIGHT = 6

acies.register_status("feigning", {
  description = "Seems to flee, and no enemy can hold it.",
  hooks = {
    engaged_by = function() return "none" end,
    stopped_by = function() return false end,
  },
})

acies.register_status("lured", { description = "Has broken ranks to give chase.", penalty = { armour = 0.5 } })

acies.register_skill("feign_flight", {
  description = "Breaks off the fight. Enemies that engage the unit leave their formation and give chase.",
  phase = "move", cooldown = 5,
  can_use = function(_, unit)
    return unit:engagement() ~= "none"
  end,
  use = function(battle, unit)
    for _, enemy in ipairs(unit:engagers()) do
      if enemy.category ~= "lead" then
        if enemy.formation then enemy.formation:leave(enemy) end
        battle:set_stance(enemy, "aggressive")
        battle:add_status(enemy, "lured", 4)
      end
    end
    battle:add_status(unit, "feigning", 1)
  end,
})

-- The statuses and the cooldown are all the memory that it needs.
acies.register_stance("feint", {
  description = "Charges, flees as if beaten, and turns on whoever follows.",
  move = function(battle, actor)
    local enemy = actor:nearest_enemy()
    if not enemy then return tactics.advance(actor, search.goal(battle, actor)) end
    if actor.kind == "formation" then
      return tactics.assault(actor --[[@as acies.Formation]], enemy, 3)
    end

    ---@cast actor acies.Unit
    if actor:has_status("feigning") then
      local away = battle:direction(enemy, actor) or actor.facing
      return (actor:best_move({ approach = 1, toward = battle:step(actor, away, FLIGHT), engaged = -5 }))
    end

    local feint = { skill = "feign_flight" }
    if enemy.formation and battle:check(feint) then return feint end
    -- The lured take more damage, so weighing damage is enough to single them out.
    return (actor:best_move({ strike = 10, damage = 0.5, exposed = -2, engaged = -2, approach = 0.5, toward = enemy }))
  end,
  attack = tactics.strike,
})

acies.register_unit("raider", {
  description = "Light horse, who strike hardest at those they have lured.",
  category = "melee", classes = { "military", "mounted" }, formations = "any", default_formation = "closed_line",
  weapon = "melee", cost = 18, hitpoints = 140, nerve = 18, speed = 8, sight = 14, initiative = 9,
  melee_damage = 34, armour = 4, skills = { "feign_flight" }, stance = "feint", sprite = "horse",
  hooks = {
    damage_dealt = function(_, context, damage)
      if context.target:has_status("lured") then return damage * 1.5 end
    end,
  },
})
