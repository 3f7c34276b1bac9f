--- Slots in ranks, each filled from the middle, where the colours stand.
---@param roster acies.Roster
---@param width integer
---@return acies.SlotDefinition[]
local function ranks(roster, width)
  local slots = {}
  for i = 0, roster.count - 1 do
    local file = i % width
    local right = file % 2 == 0 and file / 2 or -(file + 1) / 2
    slots[i + 1] = { right = right, back = math.floor(i / width), accepts = { "melee", "ranged" } }
  end
  if roster.classes.colours then
    slots[1].accepts = { "lead" }
    slots[1].classes = { "colours" }
  end
  return slots
end

return ranks
