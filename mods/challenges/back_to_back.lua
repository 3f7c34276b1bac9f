-- The formation that the challenge `right_man` gives to the player.
local FILES = { 0, -1, 1, -2 }
-- It is filled from the middle outward.
local RANKS = { 2, 3, 1, 4, 0, 5 }
local MIDDLE = 2

acies.register_formation("back_to_back", {
  name = "Back to Back",
  description = "Three ranks face forward, and three face the rear.",
  min = 8, classes = { "military" }, factions = { "rearguard" },
  bonus = { melee_armour = 0.7, pierce_damage = 0.3 }, penalty = { speed = 0.1, pierce_armour = 0.1 },
  layout = function()
    local slots = {}
    for _, rank in ipairs(RANKS) do
      for _, file in ipairs(FILES) do
        local facing = rank <= MIDDLE and "N" or "S"
        local accepts = { "melee", "ranged" }
        slots[#slots + 1] = { right = file, back = rank - MIDDLE, facing = facing, accepts = accepts }
      end
    end
    return slots
  end,
})
