acies.register_unit("cuirassier", {
  description = "Heavy horse. Deadly on a flank, and useless against a square.",
  category = "melee", classes = { "horse" }, sprite = "horse", cost = 20,
  formations = { "squadron" }, default_formation = "squadron",
  hitpoints = 70, shot_armour = 2, speed = 6, sight = 14, initiative = 4,
  weapons = { { name = "sabre", kind = "melee", accuracy = 0.7, melee_damage = 24 } },
  hooks = {
    damage_dealt = function(_, blow, damage)
      if blow.arc ~= "front" then return damage * 2 end
    end,
  },
})
