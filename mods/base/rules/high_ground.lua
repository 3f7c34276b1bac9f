-- What a blow gains for each level that it comes down, and loses for each that it goes up.
local EDGE = 0.15
local MOST_LEVELS = 2

acies.register_slope("high_ground", {
  description = "For each level above, a unit sees 2 farther, shoots 1 farther, and strikes 15% harder hand to hand.",
  sight = 2, range = 1, most = 3, hides = 2,
  hooks = {
    damage_dealt = function(_, blow, damage)
      if blow.weapon_kind ~= "melee" then return nil end
      return damage * (1 + EDGE * math.max(-MOST_LEVELS, math.min(blow.rise, MOST_LEVELS)))
    end,
  },
})
