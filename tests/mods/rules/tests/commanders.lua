local function field(ours, options)
  options = options or {}
  return { size = { 40, 12 }, seed = options.seed, sides = {
    {
      name = "A", commander = ours,
      units = { { name = "scout", type = "swordsman", at = { 2, 1 } }, { type = "swordsman", at = { 2, 2 } } },
      formations = { { name = "line", type = "closed_line", at = { 4, 6 }, facing = "E", units = { swordsman = 10 } } },
    },
    {
      name = "B",
      units = { options.lurker and { name = "lurker", type = options.lurker, at = { 30, 6 } } },
      formations = { { name = "foe", type = "closed_line", at = { 10, 6 }, facing = "W", units = { swordsman = 10 } } },
    },
  } }
end

local on_plan
acies.register_commander("scripted", { plan = function(battle, side) return on_plan and on_plan(battle, side) end })

--- The error, if any, of a commander who does this on the second turn.
local function attempt(t, action)
  on_plan = nil
  local battle = t:battle(field("scripted", { lurker = "cavalry" }))
  battle:set_stance(battle:unit("lurker"), "passive")
  on_plan = action
  local ok, problem = pcall(battle.run, battle, 1)
  on_plan = nil
  return not ok and problem or nil, battle
end

acies.test("8.1 a commander plans once as each turn begins, and a side with none has none", function(t)
  on_plan = function(battle, side)
    battle.storage.calls = (battle.storage.calls or "") .. side .. battle.turn .. tostring(battle:unit("scout").moved)
  end
  local battle = t:battle(field("scripted"))
  battle:run(1)
  on_plan = nil
  t:equal(battle.storage.calls, "A1falseA2false")
  t:equal({ battle:commander("A"), battle:commander("B") }, { "rules:scripted" })
end)

acies.test("8.2 it may do what a player may", function(t)
  local problem, battle = attempt(t, function(battle, side)
    local line, scout = battle:formation("line"), battle:unit("scout")
    assert(line:order({ move = { 4, 8 } }))
    assert(line:join(scout) and line:leave(scout) and line:become("box") and line:become("closed_line"))
    assert(line:set_params({ depth = 3 }) and battle:set_stance(scout, "passive"))
    assert(battle:order({ scout }, { move = { 0, 0 } }))
    assert(battle:form("short_line", { unpack(line.members, 1, 4) }, { name = "party" }))
    battle:explain(side, "testing")
    battle:explain(scout, "scouting")
  end)
  t:equal(problem, nil)
  t:equal(battle:formation("party").size, 4)
  t:equal(battle:unit("scout").current_order.move, { x = 0, y = 0 })
  t:equal({ battle:reason("A"), select(2, battle:reason(battle:unit("scout"))) }, { "testing", "scouting" })
end)

acies.test("8.2 anything else is an error with its line, and what it did first is taken back", function(t)
  for _, overstep in ipairs({
    function(battle) battle:damage(battle:formation("foe").commander, 10) end,
    function(battle) battle:push(battle:unit("scout"), { 0, 0 }) end,
    function(battle) battle:formation("foe"):order({ move = { 20, 6 } }) end,
    function(battle) battle:formation("foe"):disband() end,
    function(battle) battle:formation("line"):join(battle:formation("foe").commander) end,
    function(battle) battle:formation("line"):set_anchor({ 5, 5 }) end,
    function(battle) battle:set_stance(battle:formation("foe"), "passive") end,
    function(battle) battle:form("short_line", battle:formation("foe").members) end,
    function(battle) battle:set_commander("B", "scripted") end,
    function(battle) battle:explain("B", "surrendering") end,
    function(battle) battle:finish("A") end,
    function(battle) battle:run(1) end,
  }) do
    local problem, battle = attempt(t, function(battle)
      battle:formation("line"):become("box")
      overstep(battle)
    end)
    assert(problem and problem:match("commanders.lua:%d+"), problem)
    t:equal(battle:formation("line").type, "base:closed_line")
  end
end)

acies.test("8.3 it sees only what its side does", function(t)
  local problem, battle = attempt(t, function(battle)
    assert(#battle:units("B") == battle:formation("foe").size)
    assert(not battle:unit("lurker") and not battle:unit_at({ 30, 6 }) and #battle:units_near({ 30, 6 }, 3) == 0)
    assert(battle:muster("B").fielded == 100)
    assert(not battle:reason(battle:formation("foe")))
  end)
  t:equal(problem, nil)
  assert(battle:unit("lurker").alive and battle:reason(battle:formation("foe")))
end)

local function played_out(battle, seed)
  return battle:fork("A", function(fork)
    fork:run(4)
    return fork:digest()
  end, seed)
end

acies.test("8.4 a fork leaves no trace", function(t)
  local battle, untouched = t:battle(field()), t:battle(field())
  local before, scout = battle:digest(), battle:unit("scout")
  t:equal(battle:fork("A", function(fork)
    fork:damage(scout, 1000)
    fork.storage.note = { 1 }
    fork:run(3)
    return { fork.forked, scout.alive, fork.turn }
  end), { true, false, 4 })
  assert(not pcall(battle.fork, battle, "A", function(fork) fork:run(1) error("oops") end))
  t:equal({ battle:digest(), scout.alive, battle.forked, battle.storage.note }, { before, true, false })
  battle:run(5)
  untouched:run(5)
  t:equal(battle:digest(), untouched:digest())
end)

acies.test("8.4 a fork knows nothing of the dice to come", function(t)
  local one, other = t:battle(field()), t:battle(field())
  other:random(6)
  assert(one:digest() ~= other:digest())
  t:equal(played_out(one, 5), played_out(other, 5))
  assert(played_out(one, 5) ~= played_out(one, 6))
  local foreseen = one:fork("A", function(fork) return fork:random(1e9) end, 1)
  assert(foreseen ~= one:random(1e9))
end)

acies.test("8.4 a fork knows nothing of unseen enemies", function(t)
  local function with(lurker, at)
    local battle = t:battle(field(nil, { lurker = lurker }))
    battle:push(battle:unit("lurker"), at)
    return played_out(battle, 1)
  end
  t:equal(with("cavalry", { 30, 2 }), with("elephant", { 20, 9 }))
  assert(with("cavalry", { 30, 2 }) ~= with("cavalry", { 12, 2 }))
end)

acies.test("8.5 forks have a budget of work, and cannot be forked", function(t)
  local battle = t:battle(field())
  t:equal(battle:fork("A", function(fork) return (select(2, fork:fork("A", error))) end), "not_allowed")
  local before = battle.foresight
  battle:fork("A", function(fork) fork:run(1) end)
  t:equal(before - battle.foresight, 2 * 22)
  local made = 0
  while battle:fork("A", function() return true end) do made = made + 1 end
  t:equal(made, math.floor((before - 44) / 22))
end)

acies.test("forms says what each type would make of some units", function(t)
  local battle = t:battle(field())
  local by_type = {}
  for _, form in ipairs(battle:forms(battle:formation("line").members)) do by_type[form.type] = form end
  local line = by_type["base:closed_line"]
  t:equal({ line.seated, line.width, line.depth, by_type["base:phalanx"] }, { 10, 5, 2 })
  t:near(line.stats.melee_damage, battle:formation("line").commander:stat("melee_damage"))
end)
