local layout = require("base:lib.layout")

--- The `count` tiles nearest to the anchor, nearest first.
---@param count integer
---@return acies.Spot[]
local function disc(count)
  local radius = math.ceil(math.sqrt(count / 2))
  local spots = {}
  for back = -radius, radius do
    for right = -radius, radius do
      spots[#spots + 1] = { right = right, back = back }
    end
  end

  table.sort(spots, function(a, b)
    local a_distance = a.right ^ 2 + a.back ^ 2
    local b_distance = b.right ^ 2 + b.back ^ 2
    if a_distance ~= b_distance then return a_distance < b_distance end
    if a.back ~= b.back then return a.back < b.back end
    return a.right < b.right
  end)
  return { unpack(spots, 1, count) }
end

acies.register_formation("schiltron", {
  description = "A ring of spears around whoever needs shelter. Horse can do little against it.",
  min = 8, classes = { "foot_spear", "ranged", "support", "hero" },
  traits = { "all_round" },
  bonus = { melee_armour = 0.4 }, penalty = { speed = 0.3 },
  faces = "outward", stance = "stand_ground",
  -- The spears come last, so they are outermost, and the ring shrinks as they fall.
  layout = function(roster)
    return layout.deal(disc(layout.size(roster)), roster, { "lead", "protected", "ranged", "melee" })
  end,
  hooks = {
    -- Points bristle to either side too, so there is no slipping along the rim.
    engages = function(battle, context, engagement)
      local unit = context.unit
      if engagement ~= "none" or battle:arc(unit, context.tile) ~= "flank" then return nil end
      if unit.weapon == "melee" and unit.in_place then return "partial" end
    end,
    damage_taken = function(_, context, damage)
      local is_rider = context.attacker:has_class("mounted") and context.attacker.weapon == "melee"
      if is_rider and context.target.in_place then return damage / 2 end
    end,
  },
})
