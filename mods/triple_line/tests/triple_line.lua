local function line(name, x)
  return { name = name, type = "triple_line", at = { x, 9 }, facing = "E", units = { swordsman = 16 } }
end

--- Three lines that face east, the first of them at grips with an enemy who does nothing.
local function at_grips(t, settings)
  local enemy = { at = { 21, 9 }, facing = "W", stance = "passive", units = { swordsman = 40 }, params = { depth = 5 } }
  local battle = t:battle({ size = { 32, 19 }, dice = false, settings = settings, sides = {
    { name = "Rome", formations = { line("first", 20), line("second", 18), line("third", 16) } },
    { name = "Gaul", formations = { enemy } },
  } })
  return battle, battle:formation("first"), battle:formation("second"), battle:formation("third")
end

local function is_fighting(formation)
  return #formation:contacts() > 0
end

acies.test("a fresh line fights, and the others wait behind it", function(t)
  local battle, first, second, third = at_grips(t)
  battle:run(2)
  t:equal({ is_fighting(first), is_fighting(second), is_fighting(third) }, { true, false, false })
end)

acies.test("a tired line withdraws through the next, which takes up the fight", function(t)
  local battle, first, second = at_grips(t)
  battle:set_meter(first, "fatigue", 0.6)
  battle:run(4)
  assert(first.x < second.x, "the first line is still in front")
  t:equal({ is_fighting(first), is_fighting(second) }, { false, true })
  t:equal({ first.facing, first.size }, { "E", 16 })
end)

acies.test("a wavering line withdraws too", function(t)
  local battle, first = at_grips(t, { tired_at = 1 })
  battle:set_meter(first, "shock", 0.8)
  battle:run(2)
  t:equal(battle:reason(first), "withdrawing through the next line")
end)

acies.test("a tired line stays if the others are tired too", function(t)
  local battle, first, second = at_grips(t)
  battle:set_meter(battle:units("Rome"), "fatigue", 0.6)
  battle:run(3)
  assert(is_fighting(first) and first.x > second.x)
end)

acies.test("a tired line stays if the passage is switched off", function(t)
  local battle, first, second = at_grips(t, { passage = false })
  battle:set_meter(first, "fatigue", 0.6)
  battle:run(3)
  assert(is_fighting(first) and first.x > second.x)
end)

acies.test("in the scenario, the principes relieve the hastati", function(t)
  local battle = t:battle("triple_line", 1)
  local hastati = battle:formation("Hastati")
  local principes = battle:formation("Principes")
  while not battle.over and hastati.alive and principes.alive do
    if hastati.x < principes.x and is_fighting(principes) then return end
    battle:run(1)
  end
  error("the lines never changed places")
end)
