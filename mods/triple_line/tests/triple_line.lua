--- The fatigue of the front and the rear man of a file, a turn after both had 0.5.
local function after_a_turn(t, kind)
  local battle = t:battle({ size = { 21, 21 }, dice = false, sides = {
    { name = "Rome", formations = { { type = kind, at = { 5, 5 }, stance = "passive", units = { swordsman = 9 } } } },
    { name = "Foe", units = { { type = "worker", at = { 20, 20 }, stance = "passive" } } },
  } })
  battle:set_meter(battle:formations()[1], "fatigue", 0.5)
  battle:run(1)
  return battle:unit_at({ 5, 5 }):meter("fatigue"), battle:unit_at({ 5, 6 }):meter("fatigue")
end

acies.test("the rear ranks rest faster than the front", function(t)
  local front, rear = after_a_turn(t, "triple_line")
  t:near(front - rear, 0.04)
end)

acies.test("those of another line do not", function(t)
  local front, rear = after_a_turn(t, "closed_line")
  t:equal(rear, front)
end)
