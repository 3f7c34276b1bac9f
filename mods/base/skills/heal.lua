local AMOUNT = 25

acies.register_skill("heal", {
  description = "Restores " .. AMOUNT .. " health to a friend nearby.",
  phase = "attack", target = "ally", range = 3,
  can_use = function(_, _, target)
    return target.health < 1 and not target:has_class("mechanical")
  end,
  use = function(battle, _, target)
    battle:heal(target, AMOUNT)
  end,
  score = function(_, _, target)
    return 1 - target.health
  end,
})
