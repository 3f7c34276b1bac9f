acies.register_unit("huscarl", {
  description = "Heavy foot with a round shield.",
  based_on = "swordsman", traits = { "shield" }, skills = {}, default_formation = "shield_wall",
  cost = 12, hitpoints = 110, initiative = 4, armour_weight = 3, damage = 28, melee_armour = 6, pierce_armour = 5,
  sprite = "sprites/huscarl.png",
})

-- The anchor is in the middle rank, so the wall is the slots ahead of it.
acies.register_slot_rule("shields_in_front", {
  description = "Only a unit with a shield may stand in the wall.",
  accepts = function(unit, slot)
    return slot.back >= 0 or unit:has_trait("shield")
  end,
  -- The badly hurt keep out of the wall while there is room behind it.
  prefers = function(unit, slot)
    local is_behind_the_wall = slot.back >= 0
    if is_behind_the_wall and unit.health < 0.5 then return 1 end
    return 0
  end,
})

local END_OF_WALL = { bonus = { melee_armour = 0.5 } }

acies.register_formation("shield_wall", {
  description = "Locked shields, which stop most missiles from the front.",
  min = 6, classes = { "foot_sword", "foot_spear", "ranged", "hero" },
  bonus = { armour = 0.8, melee_damage = 0.4 }, penalty = { speed = 0.25 }, support = 0.17,
  shape = [[
    m8   m6   m4   m2   m1   m3   m5   m7   m9
    m    m    m    m    lm   m    m    m    m
    mr   mr   mr   mr   mr   mr   mr   mr   mr
  ]],
  slots = { [8] = END_OF_WALL, [9] = END_OF_WALL },
  slot_rules = { "shields_in_front" },
  hooks = {
    damage_taken = function(_, context, damage)
      if context.arc ~= "front" or context.attacker.weapon ~= "missile" then return nil end
      if context.target.in_place and context.target:has_trait("shield") then return damage / 4 end
    end,
  },
})
