-- A withdrawal is no escape. An enemy who has yet to move can follow by himself, and one who has moved steps after it.
acies.register_rule("following_up", {
  description = "A file follows the enemy who withdraws from it.",
  on = {
    ground_given = function(battle, event)
      local enemy = event.enemy
      local has_lost_touch = enemy.alive and enemy.moved and #enemy:contacts() == 0
      local formation = enemy.formation
      local is_willing = formation and formation.advancing and formation.can_attack and enemy.weapon == "melee"
      if has_lost_touch and is_willing then battle:push_file(enemy, enemy.front) end
    end,
  },
})
