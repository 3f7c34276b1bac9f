-- Troops that a scenario takes off the map in safety do not make their army give up.
local function winner(t, escape)
  local units = { { name = "coward", type = "swordsman", at = { 20, 22 }, stance = "passive" } }
  for i = 1, 3 do
    units[#units + 1] = { type = "swordsman", at = { 2 * i, 38 }, stance = "passive" }
  end
  for i = 1, 6 do
    units[#units + 1] = { name = "saved" .. i, type = "swordsman", at = { 25 + 2 * i, 39 }, stance = "passive" }
  end
  local battle = t:battle({
    dice = false,
    size = { 40, 40 },
    sides = {
      { name = "ours", units = units },
      { name = "theirs", units = { { name = "foe", type = "swordsman", at = { 20, 18 }, stance = "passive" } } },
    },
  })
  for i = 1, escape and 6 or 0 do
    assert(battle:remove(battle:unit("saved" .. i)))
  end
  battle:damage(battle:unit("coward"), 85, battle:unit("foe"))
  battle:run(2)
  return battle.winner
end

acies.test("six men got away, nobody died and one broke: the battle goes on", function(t)
  t:equal(winner(t, true), nil, "the winner")
end)
acies.test("control: it goes on if the six stay", function(t)
  t:equal(winner(t, false), nil)
end)
