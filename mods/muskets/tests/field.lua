local function duel(t, row, wind)
  local blank = ("."):rep(#row)
  local battle = t:battle({ terrain = { row, blank, blank }, dice = false, settings = { wind = wind }, sides = {
    { name = "Red", units = { { name = "gun", type = "cannon", at = { 0, 0 } } } },
    { name = "Blue", units = { { name = "rider", type = "cuirassier", at = { #row - 1, 0 } } } },
  } })
  return battle, battle:unit("gun"), battle:unit("rider")
end

local function end_turn(battle)
  local turn = battle.turn
  while battle.turn == turn do battle:play() end
end

acies.test("a bog stops guns and slows horse", function(t)
  local battle, gun, rider = duel(t, ".b...")
  t:equal(battle:terrain({ 1, 0 }, gun).passable, false)
  assert(battle:terrain({ 1, 0 }, rider).cost > battle:terrain({ 1, 0 }).cost)
end)

acies.test("a gun cannot fire at arm's length", function(t)
  local _, gun = duel(t, "..")
  t:equal(gun:targets(), {})
end)

acies.test("smoke drifts with the wind, and is gone in two turns", function(t)
  local battle, gun, rider = duel(t, "......", "S")
  assert(battle:attack(gun, rider))
  t:equal(battle:overlay("smoke")[1].places, { { x = 1, y = 0 } })
  end_turn(battle)
  t:equal(battle:overlay("smoke")[1].places, { { x = 1, y = 1 } })
  end_turn(battle)
  t:equal(battle:overlay("smoke"), {})
end)

acies.test("two banks of smoke hide what one does not", function(t)
  local battle, gun, rider = duel(t, ".......", "calm")
  local other = battle:spawn({ type = "fusilier", side = "Blue", at = { 5, 0 } })
  for _ = 1, 2 do assert(battle:attack(gun, rider)) end
  assert(battle:sees("Red", rider))
  assert(battle:attack(other, gun))
  assert(not battle:sees("Red", rider))
  end_turn(battle)
  assert(battle:sees("Red", rider))
end)
