local layout = require("lib.layout")

acies.register_formation("testudo", {
  description = "Locked shields shed missiles. It crawls, cannot strike, and is too cramped to parry.",
  min = 9, classes = { "foot_sword" }, factions = { "roman" },
  support = 0,
  bonus = { pierce_armour = 20, crush_armour = 2, melee_armour = 0.1 }, penalty = { speed = 0.5 },
  can_attack = false, cannot_become = { "flank" },
  hooks = {
    damage_taken = function(_, blow, damage)
      if blow.weapon_kind == "melee" then return damage * 1.5 end
    end,
  },
  layout = layout.square,
})
