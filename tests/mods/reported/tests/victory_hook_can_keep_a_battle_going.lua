-- A scenario whose victory hook says to go on until the second wave has come is not ended when the first wave runs.
acies.register_scenario("waves", {
  hooks = {
    victory = function(battle)
      if battle.turn < 6 then
        return false
      end
    end,
  },
  on = {
    turn_started = function(battle)
      if battle.turn == 5 then
        battle:deploy("theirs", { type = "closed_line", at = { 20, 2 }, facing = "S", units = { swordsman = 18 } })
      end
    end,
  },
})

local function after_first_wave(t, wound)
  local battle = t:battle({
    dice = false,
    size = { 40, 40 },
    script = "reported:waves",
    sides = {
      { name = "ours", units = { { type = "swordsman", at = { 20, 30 }, stance = "passive" } } },
      {
        name = "theirs",
        formations = {
          { type = "closed_line", at = { 20, 20 }, facing = "S", units = { swordsman = 9 }, stance = "passive" },
        },
      },
    },
  })
  for _, unit in ipairs(battle:units("theirs")) do
    battle:damage(unit, wound)
  end
  battle:run(4)
  return { battle.over, battle.turn }
end

acies.test("the first wave breaks", function(t)
  t:equal(after_first_wave(t, 85), { false, 5 }, "over, and the turn")
end)
acies.test("control: the first wave is killed", function(t)
  t:equal(after_first_wave(t, 1000), { false, 5 })
end)
