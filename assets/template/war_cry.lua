-- How far the cry carries, in tiles.
local RADIUS = 2

acies.register_status("roused", { description = "Strikes harder.", bonus = { damage = 0.25 } })

acies.register_skill("war_cry", {
  description = "Rouses friends nearby, for this turn and the next.",
  -- A skill of the "move" phase leaves the unit its move. One of the "attack" phase takes the place of its attacks.
  phase = "attack",
  cooldown = 4,
  area = RADIUS,
  use = function(battle, unit)
    for _, friend in ipairs(battle:units_near(unit, RADIUS, unit.side)) do
      battle:add_status(friend, "roused", 2)
    end
  end,
  -- Stances use a skill when its score is above 0: here, once the enemy is close.
  score = function(battle, unit)
    return #battle:enemies_near(unit, RADIUS, unit.side)
  end,
})

acies.register_unit("champion", {
  description = "Leads from the front, and rouses those around him.",
  category = "lead", classes = { "hero" }, cost = 25, hitpoints = 180, initiative = 7, damage = 36, armour = 6,
  -- The usual nerve is 10. He lends his to the men whom he leads.
  nerve = 13,
  skills = { "war_cry" }, sprite = "banner",
})
