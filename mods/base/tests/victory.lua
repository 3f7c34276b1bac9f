-- When an army gives up, and who then wins.
acies.register_scenario("second_wave", {
  hooks = { victory = function(battle) if battle.turn < 5 then return false end end },
})

local verdict = nil
acies.on("battle_ended", function(_, event) verdict = event.reason end)

local function crowd(name, count, row)
  local units = {}
  for i = 1, count do units[i] = { type = "swordsman", at = { 10 + 6 * i, row }, stance = "passive" } end
  return { name = name, units = units }
end

local function field(t, sides, script)
  return t:battle({ dice = false, size = { 90, 120 }, sides = sides, script = script })
end

local function frighten(battle, side, count, wound)
  for i = 1, count do require("lib.cohesion").shake(battle, battle:units(side)[i], 9) end
  for _, unit in ipairs(battle:units(side)) do battle:damage(unit, wound or 0) end
end

acies.test("a victory hook can keep a battle going after an army has given up", function(t)
  local battle = field(t, { crowd("A", 2, 20), crowd("B", 2, 60) }, "second_wave")
  frighten(battle, "B", 2)
  battle:run(4)
  t:equal(battle.over, false)
  battle:run(1)
  t:equal(battle.winner, "A")
end)

acies.test("men who are taken off in good order are no loss, and those who flee are", function(t)
  for _, case in ipairs({ { broken = 1, over = false }, { broken = 7, over = true } }) do
    local battle = field(t, { crowd("A", 10, 20), crowd("B", 2, 60) })
    local units = battle:units("A")
    frighten(battle, "A", case.broken)
    for i = 2, case.broken do battle:add_status(units[i], "broken") end
    for i = 2, 7 do battle:remove(units[i]) end
    battle:run(4)
    t:equal(battle.over, case.over)
  end
end)

acies.test("an army that gave up earlier does not win when the last two give up together", function(t)
  local battle = field(t, { crowd("A", 2, 20), crowd("B", 2, 60), crowd("C", 2, 100) })
  frighten(battle, "C", 2)
  battle:run(1)
  t:equal(battle.over, false)
  frighten(battle, "A", 2, 20)
  frighten(battle, "B", 2, 10)
  battle:run(4)
  t:equal(battle.winner, "B")
end)

acies.test("the verdict waits for the pursuit, gives its reason, and is not undone by a rally", function(t)
  local battle = field(t, { crowd("A", 2, 20), crowd("B", 2, 60) })
  frighten(battle, "B", 2)
  battle:run(3)
  t:equal(battle.over, false)
  battle:run(1)
  t:equal({ battle.winner, battle:units("B")[1].flees }, { "A", false })
  t:equal(verdict, "B gives up on turn 1, with 0 of its 2 men fallen and 2 in flight.")
end)

acies.test("those of a beaten army who still stand run too, and so cannot beat the winners", function(t)
  local battle = t:battle({ dice = false, size = { 60, 60 }, sides = {
    { name = "ours", formations = {
      { name = "main", type = "closed_line", at = { 15, 40 }, units = { swordsman = 30 }, stance = "passive" },
      { name = "rest", type = "closed_line", at = { 45, 40 }, units = { swordsman = 10 }, stance = "passive" },
    } },
    { name = "theirs", units = { { type = "swordsman", at = { 30, 5 }, stance = "passive" } } },
  } })
  local last_man = battle:formation("rest").commander
  battle:set_meter(battle:formation("main"), "shock", 1)
  battle:run(1)
  assert(last_man.flees and not battle.over)
  battle:run(3)
  t:equal(battle.winner, "theirs")
end)
