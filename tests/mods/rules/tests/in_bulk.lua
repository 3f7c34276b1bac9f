-- Queries and effects that work on many units in one call.
local stage = require("stage")

local names = stage.names

acies.register_meter("heat", {})
acies.register_meter("cold", {})
acies.register_status("running", { flees = true })
acies.register_status("marked", {})
acies.register_formation("threes", { width = 3 })
acies.register_setting("far", { default = 7 })
acies.register_setting("motto", { default = "onward" })
acies.register_stance("ready_made", { attack = acies.strike })
acies.register_stance("spelt_out", { attack = function(_, unit) return unit:best_skill() or unit:best_attack() end })
acies.register_skill("jab", {
  phase = "attack", target = "enemy", range = 1, cooldown = 2,
  use = function(battle, _, target) battle:damage(target, 3) end,
  score = function() return 1 end,
})
stage.unit_type("jabber", { skills = { "jab" } })

local function three_sides(t)
  local function man(name, x) return { name = name, type = "foot", at = { x, 0 } } end
  local battle = t:battle({ size = { 20, 9 }, dice = false, sides = {
    { name = "first", team = "league", units = { man("a", 0), man("b", 1) } },
    { name = "second", team = "league", units = { man("c", 2) } },
    { name = "foe", units = { man("x", 4), man("y", 9) } },
  } })
  battle:add_status(battle:unit("b"), "running")
  battle:set_meter(battle:unit("a"), "heat", 0.5)
  battle:set_meter(battle:unit("x"), "heat", 0.25)
  battle:set_meter(battle:unit("c"), "cold", 1)
  return battle
end

acies.test("a filter chooses by side, flight, status and meter, and by all that it is given", function(t)
  local battle = three_sides(t)
  t:equal(names(battle:units({})), "a b c x y")
  t:equal(names(battle:units({ side = "first" })), "a b")
  t:equal(names(battle:units({ allied_with = "second" })), "a b c")
  t:equal(names(battle:units({ hostile_to = "second" })), "x y")
  t:equal(names(battle:units({ flees = true })), "b")
  t:equal(names(battle:units({ status = "running" })), "b")
  t:equal(names(battle:units({ meter = "heat" })), "a x")
  t:equal(names(battle:units({ meter = { "heat", "cold" }, at_least = 0.5 })), "a c")
  t:equal(names(battle:units({ allied_with = "first", flees = false, meter = "heat" })), "a")
  t:equal(names(battle:units({ side = "foe", allied_with = "first" })), "")
end)

acies.test("units_near and count_near agree, under a filter and without", function(t)
  local battle = three_sides(t)
  local standing_friends = { allied_with = "first", flees = false }
  t:equal(names(battle:units_near({ 2, 0 }, 2, standing_friends)), "a c")
  t:equal(battle:count_near({ 2, 0 }, 2, standing_friends), 2)
  t:equal({ battle:count_near({ 2, 0 }, 2), battle:count_near({ 2, 0 }, 2, "foe") }, { 4, 1 })
end)

acies.test("a formation passes a filter by the mean of its men, and never flees", function(t)
  local battle, the = stage.open(t, { "f threes 5,5 foot=4", "u foot 0,0" })
  battle:set_meter(the.f.members[1], "heat", 1)
  battle:add_status(the.f, "running")
  t:equal(names(battle:actors({ meter = "heat", at_least = 0.25 })), "f")
  t:equal(names(battle:formations({ meter = "heat", at_least = 0.3 })), "")
  t:equal(names(battle:actors({ flees = false })), "f u")
  t:equal({ #battle:actors({ flees = true }), #battle:units({ flees = true }) }, { 0, 4 })
end)

acies.test("an effect takes a list or a filter, even from storage, and is one step to undo", function(t)
  local battle = three_sides(t)
  battle.storage.foes = { hostile_to = "first" }
  battle:add_status(battle.storage.foes, "marked")
  t:equal(names(battle:units({ status = "marked" })), "x y")
  battle:remove_status({ battle:unit("x"), battle:unit("a") }, "marked")
  t:equal(names(battle:units({ status = "marked" })), "y")

  battle:add_meter({ meter = "heat" }, "cold", 0.5)
  t:equal(names(battle:units({ meter = "cold" })), "a c x")
  battle:undo()
  battle:add_meter({}, "cold", 0.5)
  t:equal(names(battle:units({ meter = "cold" })), "c")
end)

acies.test("a faulty filter is an error that names the cause", function(t)
  local battle = three_sides(t)
  local function problem(filter) return select(2, pcall(battle.units, battle, filter)) end
  assert(problem({ at_least = 1 }):find("needs a `meter`", 1, true))
  assert(problem({ flee = true }):find("did you mean `flees`", 1, true))
  assert(problem({ meter = "haet" }):find("unknown meter", 1, true))
end)

acies.test("contacts can be asked for by arc and by filter", function(t)
  local battle, the = stage.open(t, { "a foot 5,5 N", "b foot 9,5 N" }, { "x foot 6,5 W", "y foot 9,4 S" })
  t:equal({ #the.a:contacts({ "flank", "rear" }), #the.a:contacts({ "front" }) }, { 1, 0 })
  t:equal(#the.b:contacts({ "front" }), 1)
  battle:set_meter(the.y, "heat", 1)
  local hot = battle:contacts({ meter = "heat" })
  t:equal({ #hot, hot[1].unit, #battle:contacts("west") }, { 1, the.y, 2 })
end)

acies.test("acies.settings gives what acies.setting does, under the caller's own keys", function(t)
  stage.open(t, { "a foot 0,0" }, nil, { settings = { ["rules:far"] = 9 } })
  local ids = { distance = "far", words = "motto" }
  t:equal(acies.settings(ids), { distance = 9, words = "onward" })
  t:equal(ids.distance, "far")
end)

acies.test("a stance that attacks with acies.strike fights as one that spells it out", function(t)
  local function health_after(stance)
    local battle, the = stage.open(t, { "a jabber 5,5 E " .. stance }, { "x foot 6,5 W", "y foot 6,6 NW" })
    battle:run(3)
    return { the.x.hp, the.y.hp }
  end
  local ready_made = health_after("ready_made")
  t:equal(ready_made, health_after("spelt_out"))
  -- It jabs on the first turn and the third, and strikes on the second.
  t:equal(ready_made[1] + ready_made[2], 200 - 3 - 10 - 3)
end)
