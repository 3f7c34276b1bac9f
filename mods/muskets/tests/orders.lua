acies.test("a player's Attack outranks the stance's own plan", function(t)
  local battle = t:battle({ size = { 24, 21 }, sides = {
    { name = "Red", formations = { { name = "ours", type = "column", at = { 5, 12 }, units = { fusilier = 6 } } } },
  } })
  local ours = battle:formation("ours")
  assert(ours:order({ attack_area = { 5, 0 } }))
  battle:run(2)
  t:equal({ ours.x, ours.y }, { 5, 6 })
end)
