-- Whoever stands higher sees farther, shoots farther and strikes harder.
local maths = require("lib.maths")

-- What a blow gains for each level that it comes down, and loses for each that it goes up.
local GAIN_PER_LEVEL = 0.15
local MOST_LEVELS = 2

acies.register_slope("high_ground", {
  description = "For each level above, a unit sees 2 farther, shoots 1 farther, and strikes 15% harder hand to hand.",
  sight = 2, range = 1, most = 3, hides = 2,
  hooks = {
    damage_dealt = function(_, blow, damage)
      if blow.weapon_kind ~= "melee" then return nil end
      local levels = maths.clamp(blow.rise, -MOST_LEVELS, MOST_LEVELS)
      return damage * (1 + GAIN_PER_LEVEL * levels)
    end,
  },
})
