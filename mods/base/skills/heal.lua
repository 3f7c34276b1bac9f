local AMOUNT = 30

acies.register_skill("heal", {
  description = "Restores " .. AMOUNT .. " health to a friend nearby.",
  phase = "attack", target = "ally", range = 3, cooldown = 3,
  can_use = function(_, unit, target)
    return target ~= unit and target.health < 1 and not target:has_class("mechanical")
  end,
  use = function(battle, _, target)
    battle:heal(target, AMOUNT)
  end,
  -- Stances heal only those who can fight, or a beaten side's last healers could keep each other alive for ever.
  score = function(_, _, target)
    if not target.weapon then return 0 end
    return 1 - target.health
  end,
})
