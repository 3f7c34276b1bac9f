-- The stock order is every move, lowest roll first, and then every attack. Going through the moves backward puts
-- the highest roll first, and a formation's attack stands for those of all its members.
acies.hook("turn_order", function(_, _, entries)
  local order = {}
  for i = #entries, 1, -1 do
    local entry = entries[i]
    if entry.phase == "move" then
      order[#order + 1] = entry
      order[#order + 1] = { actor = entry.actor, phase = "attack" }
    end
  end
  return order
end)
