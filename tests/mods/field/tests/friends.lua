local map = require("map")

acies.register_formation("block", { width = 4 })

acies.test("three formations sent to one place stand beside each other, each in its own shape", function(t)
  local bodies = {}
  for i = 1, 3 do
    bodies[i] = { type = "block", at = { 10 * i, 26 }, units = { foot = 12 }, stance = "stand_ground" }
  end
  local battle = t:battle({ dice = false, size = { 40, 32 }, sides = { { name = "ours", formations = bodies } } })
  for _, formation in ipairs(battle:formations()) do assert(formation:order({ move = { 20, 10 }, facing = "N" })) end
  battle:run(15)
  local astray = 0
  for _, formation in ipairs(battle:formations()) do
    assert(battle:distance(formation, { 20, 10 }) <= 8, "it stopped far from the place")
    for _, slot in ipairs(formation:slots()) do astray = astray + math.min(battle:distance(slot.unit, slot), 1) end
  end
  t:equal(astray, 0, "members off their slots")
end)

for _, loose in ipairs({ false, true }) do
  acies.test((loose and "two groups" or "two formations") .. " of one side cross a long bridge in opposite directions",
    function(t)
    local battle = t:battle({ dice = false, terrain = map(21, 30, { { "~", 0, 10, 20, 19 }, { ".", 10, 10, 10, 19 } }),
      sides = {
      { name = "ours", formations = {
        { name = "a", type = "line", at = { 10, 24 }, units = { foot = 10 }, stance = "stand_ground", loose = loose },
        { name = "b", type = "line", at = { 10, 5 }, facing = "S", units = { bow = 10 }, stance = "stand_ground",
          loose = loose },
      } },
    } })
    local up, down = {}, {}
    for _, unit in ipairs(battle:units()) do table.insert(unit.y > 15 and up or down, unit) end
    if loose then
      assert(battle:order(up, { move = { 10, 3 } }) and battle:order(down, { move = { 10, 26 } }))
    else
      assert(battle:formation("a"):order({ move = { 10, 3 } }) and battle:formation("b"):order({ move = { 10, 26 } }))
    end
    battle:run(40)
    local over = 0
    for _, unit in ipairs(up) do over = over + (unit.y < 10 and 1 or 0) end
    for _, unit in ipairs(down) do over = over + (unit.y > 19 and 1 or 0) end
    t:equal(over, 20, "men across after 40 turns")
  end)
end

acies.test("a man on the far bank, taken in with the rest, does not slow the formation to a crawl", function(t)
  local battle = t:battle({ dice = false, terrain = map(20, 40, { { "~", 13, 0, 15, 39 } }), sides = { { name = "ours",
    units = { { type = "foot", at = { 17, 36 } } },
    formations = { { type = "line", at = { 8, 36 }, units = { foot = 9 }, loose = true } },
  } } })
  local men = assert(battle:form("line", battle:units(), { at = { 8, 36 } }))
  battle:set_stance(men, "stand_ground")
  assert(men:order({ move = { 8, 4 } }))
  battle:run(12)
  t:equal(men.y, 4, "32 tiles at 4 a turn, after 12 turns")
end)

acies.test("one man joining the tail of a column moves few of the others", function(t)
  for size = 18, 30 do
    local battle = t:battle({ dice = false, size = { 20, 30 }, sides = { { name = "ours",
      units = { { name = "new", type = "base:swordsman", at = { 10, 22 } } },
      formations = { { name = "men", type = "base:closed_column", at = { 10, 12 },
        units = { ["base:swordsman"] = size }, stance = "stand_ground" } },
    } } })
    local men, before, moved = battle:formation("men"), {}, 0
    for _, unit in ipairs(men.members) do before[unit] = { unit.x, unit.y } end
    assert(men:join(battle:unit("new")))
    battle:run(5)
    for unit, from in pairs(before) do moved = moved + (battle:distance(unit, from) > 0 and 1 or 0) end
    assert(moved <= size / 4, moved .. " of " .. size .. " moved")
  end
end)

acies.test("a group lines up the same way in whatever order its units are listed", function(t)
  local function places(backward)
    local battle = t:battle({ dice = false, size = { 20, 24 }, sides = { { name = "ours", formations = {
      { type = "line", at = { 10, 20 }, units = { foot = 10, bow = 5 }, stance = "stand_ground", loose = true },
    } } } })
    local units, listed, goals = battle:units(), {}, {}
    for i, unit in ipairs(units) do listed[backward and #units + 1 - i or i] = unit end
    assert(battle:order(listed, { move = { 10, 3 } }))
    for i, unit in ipairs(units) do goals[i] = unit.current_order.move.x .. "," .. unit.current_order.move.y end
    return table.concat(goals, " ")
  end
  t:equal(places(true), places(false))
end)

acies.test("a Move is not done while friends shut members out", function(t)
  local battle = t:battle({ dice = false, terrain = map(11, 30, { { "~", 0, 10, 10, 17 }, { ".", 5, 10, 5, 17 } }),
    sides = {
    { name = "ours", formations = {
      { name = "men", type = "line", at = { 5, 21 }, units = { foot = 10 }, stance = "stand_ground" },
    } },
  } })
  for y = 10, 17 do battle:spawn({ type = "dummy", side = "ours", at = { 5, y } }) end
  local men = battle:formation("men")
  assert(men:order({ move = { 5, 4 } }))
  battle:run(20)
  local arrived = true
  for _, unit in ipairs(men.members) do arrived = arrived and unit.in_place end
  assert(men.current_order or arrived and men.y == 4)
end)
