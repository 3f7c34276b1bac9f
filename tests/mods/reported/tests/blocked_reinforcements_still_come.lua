-- Reinforcements, written as the modding guide shows, are not lost because one man stands where one of them would.
acies.register_scenario("relief", {
  on = {
    turn_ended = function(battle)
      if battle.turn == 2 then
        battle:deploy("ours", { type = "closed_line", at = { 10, 1 }, units = { cavalry = 9 } })
      end
    end,
  },
})

local function men(t, x)
  local battle = t:battle({
    dice = false,
    size = { 30, 30 },
    script = "reported:relief",
    sides = {
      { name = "ours", units = { { type = "swordsman", at = { x, 1 }, stance = "passive" } } },
      { name = "theirs", units = { { type = "swordsman", at = { 28, 28 }, stance = "passive" } } },
    },
  })
  battle:run(4)
  return #battle:units("ours")
end

acies.test("a friend stands on the road", function(t)
  t:equal(men(t, 10), 10, "our men")
end)
acies.test("control: the road is clear", function(t)
  t:equal(men(t, 25), 10)
end)
