--- A solid block, as near square as the numbers allow, with the colours at its centre.
---@param roster acies.Roster
---@return acies.SlotDefinition[]
local function block(roster)
  local width = math.ceil(math.sqrt(roster.count))
  local depth = math.ceil(roster.count / width)

  local slots = { { right = 0, back = 0, accepts = { "ranged" } } }
  if roster.classes.colours then
    slots[1].accepts = { "lead" }
    slots[1].classes = { "colours" }
  end

  for i = 0, width * depth - 1 do
    local right = i % width - math.floor(width / 2)
    local back = math.floor(i / width) - math.floor(depth / 2)
    if right ~= 0 or back ~= 0 then
      slots[#slots + 1] = { right = right, back = back, accepts = { "ranged" } }
    end
  end
  return slots
end

acies.register_formation("square", {
  description = "Bayonets on every side. Horse cannot break it, but it crawls, fires thinly and is hard to miss.",
  classes = { "foot" }, min = 4,
  layout = block, faces = "outward",
  traits = { "against_horse" },
  bonus = { melee_damage = 1 }, penalty = { speed = 0.5, shot_damage = 0.4 },
  hooks = {
    damage_taken = function(_, blow, damage)
      -- A man who is still running to his place has no shelter yet.
      if blow.attacker:has_class("horse") and blow.target.in_place then return damage * 0.2 end
      if blow.weapon_kind == "missile" then return damage * 1.4 end
    end,
  },
})
