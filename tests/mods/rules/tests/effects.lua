local stage = require("stage")
local open, ask, at = stage.open, stage.ask, stage.at

local verdict = stage.verdict

-- Each place where effects are errors tries whatever `storage.attempt` names.
local function attempt(battle, place)
  local wanted = battle.storage.attempt
  if not wanted or wanted.place ~= place then return nil end
  if wanted.what == "damage" then battle:damage(battle:unit(1), 1) end
  if wanted.what == "random" then battle:random(6) end
  if wanted.what == "storage" then battle.storage.written = true end
  if wanted.what == "play" then battle:play({}) end
end
acies.register_stance("meddler", { move = function(battle) attempt(battle, "stance") end })
acies.hook("chance", function(battle) attempt(battle, "hook") end)
acies.on("unit_healed", function(battle) attempt(battle, "handler") end)
acies.register_slot_rule("meddling", { accepts = function(_, _, battle)
  return attempt(battle, "slot rule") or true
end })
acies.register_formation("meddled", { width = 2, slot_rules = { "meddling" } })
acies.register_skill("meddle", {
  phase = "move", use = function(battle) attempt(battle, "use") end,
  can_use = function(battle) return attempt(battle, "can_use") or true end,
})
stage.unit_type("meddler", { stance = "meddler", skills = { "meddle" } })

acies.test("effects, dice and storage work only where they should", function(t)
  local places = {
    stance = { "random storage", function(battle) battle:run(1) end },
    hook = { "", function(_, the) the.a:preview(the.e) end },
    handler = { "damage random storage", function(battle, the) battle:heal(the.a, 2) end },
    ["slot rule"] = { "", function(battle, the) battle:form("meddled", { the.a }) end },
    can_use = { "", function(battle) battle:check({ skill = "meddle" }) end },
    use = { "damage random storage", function(battle) battle:play({ skill = "meddle" }) end },
  }
  for place, case in pairs(places) do
    for _, what in ipairs({ "damage", "random", "storage", "play" }) do
      local battle, the = open(t, { "a meddler 0,0 E" }, { "e porter 1,0" })
      battle:damage(the.a, 5)
      battle.storage.attempt = { place = place, what = what }
      local digest, allowed = battle:digest(), case[1]:find(what) ~= nil
      t:equal(pcall(case[2], battle, the), allowed, what .. " in " .. place)
      t:equal(battle:digest() ~= digest, allowed, what .. " in " .. place)
    end
  end
end)

acies.test("damage ignores armour, and heal neither overfills nor revives", function(t)
  local battle, the = open(t, { "f block 5,5 foot=2", "a foot 0,0" })
  local unit = the.f.commander
  battle:damage(unit, 30)
  t:equal(unit.hp, 70)
  battle:heal(unit, 500)
  battle:damage(the.a, 100)
  battle:heal(the.a, 50)
  t:equal({ unit.hp, the.a.hp }, { 100, 0 })
  for _, amount in ipairs({ -1, 0 / 0, math.huge, "3" }) do
    stage.fails("number", battle.damage, battle, unit, amount)
  end
end)

acies.test("attack is a free blow, within reach", function(t)
  local battle, the = open(t, { "a foot 0,0 E" }, { "b porter 1,0 W", "c porter 5,5" })
  assert(battle:attack(the.a, the.b))
  t:equal({ the.b.hp, verdict(battle:attack(the.a, the.c)), (verdict(battle:attack(the.b, the.a))) },
    { 90, "out_of_reach", "cannot_attack" })
  t:equal(ask(battle, the.a, "attack", { attack = the.b }), "ok")
end)

acies.test("push, swap, face and halt", function(t)
  local battle, the = open(t, { "a foot 0,0 S" }, { "b foot 3,0" }, { terrain = { "....~" } })
  t:equal({ verdict(battle:push(the.a, { 4, 0 })), verdict(battle:push(the.a, { 0, 1 })) },
    { "unreachable", "unreachable" })
  battle:push(the.a, { 1, 0 })
  battle:swap(the.a, the.b)
  battle:face(the.b, "W")
  t:equal({ at(the.a), the.a.facing, at(the.b), the.b.facing }, { "3,0", "S", "1,0", "W" })
  t:equal({ battle:unit_at({ 1, 0 }), battle:unit_at({ 3, 0 }) }, { the.b, the.a })
  battle:halt(the.a)
  t:equal(the.a:reachable(), {})
  battle:run(1)
  t:equal(#the.a:reachable(), 1)
end)

acies.test("a formation's swap trades slots and tiles, even under engagement", function(t)
  local _, the = open(t, { "f block 5,5 foot=4" }, { "e foot 5,4 S" })
  local front, back = the.f.members[1], the.f.members[4]
  assert(the.f:swap(front, back))
  t:equal({ front.slot, at(front), back.slot, at(back) }, { 4, "5,6", 1, "5,5" })
  t:equal(verdict(the.f:swap(front, the.e)), "not_allowed")
end)

acies.test("a status added twice is one, and one with no term stays until removed", function(t)
  local battle, the = open(t, { "a foot 0,0" })
  battle:add_status(the.a, "blank", 1, { bonus = { speed = 1 } })
  battle:add_status(the.a, "blank", nil, { bonus = { speed = 0.5 } })
  battle:run(5)
  t:equal(the.a:stat("speed"), 6)
  battle:remove_status(the.a, "blank")
  t:equal(the.a:stat("speed"), 4)
end)

acies.test("spawn adds to this turn, and remove takes off the board", function(t)
  local battle, the = open(t, { "a foot 0,0" })
  battle:spawn({ type = "bow", side = "west", at = { 2, 2 }, name = "b", facing = "E", stance = "skirmish" })
  t:equal({ stage.names(battle:queue()), the.b.facing, the.b.stance }, { "a b", "E", "base:skirmish" })
  t:equal(verdict(battle:spawn({ type = "bow", side = "west", at = the.b })), "unreachable")
  battle:remove(the.a)
  t:equal({ battle:units(), battle:active(), the.a.alive }, { { the.b }, the.b, false })
end)

acies.test("log and mark are accepted, but not off the map", function(t)
  local battle = open(t, { "a foot 0,0" })
  t:equal({ battle:log("hello"), battle:mark({ 1, 1 }, { colour = "#ff0000", label = "x", turns = 2 }) },
    { true, true })
  t:equal(verdict(battle:mark({ 99, 1 })), "unreachable")
end)

acies.test("random covers 1 to n, and undo takes the draw back", function(t)
  local battle, faces = open(t, { "a foot 0,0" }), {}
  for _ = 1, 100 do faces[battle:random(3)] = true end
  t:equal(faces, { true, true, true })
  local drawn = battle:random(1e9)
  battle:undo()
  t:equal(battle:random(1e9), drawn)
end)

acies.test("undo takes back each effect and play, one at a time", function(t)
  local battle, the = open(t, { "a foot 0,0 E", "f rank 9,9 foot=3" }, { "e foot 1,0" }, { dice = true })
  local f, digests = the.f, {}
  local changes = {
    function() battle:add_status(the.a, "blank", 2) end, function() battle:push(the.e, { 1, 1 }) end,
    function() battle:attack(the.a, the.e) end, function() f:become("block") end, function() f:join(the.a) end,
    function() f:order({ move = { 20, 20 } }) end, function() battle:set_stance(f, "defensive") end,
    function() battle:spawn({ type = "bow", side = "east", at = { 5, 5 } }) end, function() battle:play({}) end,
    function() battle:run(2) end, function() f:disband() end, function() battle:damage(the.a, 100) end,
  }
  for i, change in ipairs(changes) do
    digests[i] = battle:digest()
    change()
    assert(battle:digest() ~= digests[i], "change " .. i .. " changed nothing")
  end
  for i = #changes, 1, -1 do
    battle:undo()
    t:equal(battle:digest(), digests[i], "change " .. i)
  end
end)

acies.test("3.8 finish ends a battle once, for a side or as a draw", function(t)
  for _, winner in ipairs({ "east", "draw" }) do
    local battle = open(t, { "a foot 5,5" }, { "b foot 9,5" })
    stage.fails("nobody", battle.finish, battle, "nobody")
    assert(battle:finish(winner))
    t:equal({ battle.over, battle.winner }, { true, winner ~= "draw" and winner or nil })
    t:equal(stage.verdict(battle:finish("west")), "wrong_phase")
  end
end)

acies.test("set_anchor moves the slots and not the men", function(t)
  local battle, the = open(t, { "f rank 10,10 N foot=3" })
  assert(the.f:set_anchor({ 10, 7 }))
  t:equal({ the.f:slots()[1].y, the.f.members[1].y, the.f.size }, { 7, 10, 3 })
  assert(not the.f:set_anchor({ -1, 7 }))
  battle:undo()
  t:equal(the.f.y, 10)
end)

acies.register_gauge("vigour", { value = function(_, actor) return actor.kind == "unit" and 2 * actor.health
  or nil end })

acies.test("a gauge reads from 0 to 1, or not at all", function(t)
  local battle, the = open(t, { "a foot 5,5", "f rank 10,10 N foot=3" })
  t:equal({ (the.a:gauge("vigour")), the.f:gauge("vigour") == nil }, { 1, true })
  battle:damage(the.a, 75)
  t:equal((the.a:gauge("vigour")), 0.5)
end)
