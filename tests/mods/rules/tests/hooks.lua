local stage = require("stage")
local open, act, ask = stage.open, stage.act, stage.ask

local function constant(value) return function() return value end end

--- Registers a unit type that bears one hook.
local function bearer(id, hook, run) stage.unit_type(id, { hooks = { [hook] = run } }) end

bearer("lucky", "chance", constant(1))
bearer("stabber", "damage_dealt", function(_, blow, damage) return blow.arc == "rear" and damage * 3 or nil end)
bearer("tough", "damage_taken", function(_, blow, damage) return damage - blow.attacker.cost end)
bearer("whirl", "engages", function(_, zone) return zone.tile.y == zone.unit.y and "full" or "none" end)
bearer("eel", "engaged_by", constant("partial"))
bearer("ghost", "stopped_by", constant(false))
bearer("hasty", "steps", function(_, _, steps) return steps + 2 end)
bearer("early", "roll", function(_, context, roll) return roll - context.unit.id end)
bearer("muddled", "chance", constant("high"))

acies.register_status("doubled", { hooks = { damage_dealt = function(_, _, damage) return damage * 2 end } })
acies.hook("damage_dealt", function(battle, _, damage) return damage + (battle.storage.extra or 0) end)
acies.register_formation("fury", { width = 2, hooks = { damage_dealt = function(_, _, damage)
  return damage * 10
end } })

acies.hook("turn_order", function(battle)
  if not battle.storage.classic then return nil end
  local entries = {}
  for _, unit in ipairs(battle:units()) do
    table.insert(entries, { actor = unit, phase = "move" })
    table.insert(entries, { actor = unit, phase = "attack" })
  end
  return entries
end)
acies.hook("victory", function(battle) return battle.storage.verdict end)

acies.test("chance runs after the limits, for the attacker only", function(t)
  local _, the = open(t, { "a lucky 0,0 E" }, { "b foot 1,0 W" })
  t:equal({ the.a:preview(the.b).chance, the.b:preview(the.a).chance }, { 1, 0.5 })
end)

acies.test("damage_dealt knows the arc, and nil leaves the value", function(t)
  local battle, the = open(t, { "a stabber 0,0 E" }, { "b foot 1,0 W" })
  t:equal(the.a:preview(the.b).damage, 20)
  battle:face(the.b, "E")
  act(battle, the.a, "attack", { attack = the.b })
  t:near(the.b.hp, 100 - 60 * 0.7)
end)

acies.test("damage_taken belongs to the target, and cannot make a blow heal", function(t)
  local battle, the = open(t, { "a foot 0,0 E", "g guard 0,1 E" }, { "b tough 1,0 W" })
  t:equal({ the.a:preview(the.b).damage, the.b:preview(the.a).damage }, { 10, 20 })
  battle:add_status(the.g, "blank", 1, { penalty = { damage = 0.5 } })
  t:equal(the.g:preview(the.b).damage, 0)
end)

acies.test("hooks of statuses, formations and everyone chain in load order", function(t)
  local battle, the = open(t, { "f fury 5,5 foot=1" }, { "b foot 5,4" })
  local unit = the.f.commander
  battle.storage.extra = 1
  battle:add_status(unit, "doubled", 1)
  t:equal(unit:preview(the.b).damage, 410)
  the.f:disband()
  battle:remove_status(unit, "doubled")
  t:equal(unit:preview(the.b).damage, 21)
end)

acies.test("engages chooses the tiles that a unit holds", function(t)
  local _, the = open(t, { "a foot 4,5", "b foot 5,4" }, { "e whirl 5,5 N" })
  t:equal({ stage.area(the.e:engaged_tiles()), the.a:engagement(), the.b:engagement() }, { "4,5 6,5", "full", "none" })
end)

acies.test("engaged_by loosens a hold, and does not make one from afar", function(t)
  local _, the = open(t, { "a eel 5,6", "b eel 15,15" }, { "e foot 5,5 S" })
  t:equal({ the.a:engagement(), #the.a:reachable(), the.b:engagement() }, { "partial", 7, "none" })
end)

acies.test("stopped_by lets a move run through engagement tiles", function(t)
  local _, the = open(t, { "a ghost 0,1" }, { "e foot 2,0 S" }, { terrain = { "##.##", "....." } })
  t:equal(#the.a:reachable(), 4)
end)

acies.test("steps lengthens a move", function(t)
  local battle, the = open(t, { "a hasty 0,0" })
  t:equal(ask(battle, the.a, "move", { move = { 6, 0 } }), "ok")
  t:equal(ask(battle, the.a, "move", { move = { 7, 0 } }), "unreachable")
end)

acies.test("roll changes the order of the turn", function(t)
  local battle, the = open(t, { "a foot 0,0", "b early 1,0" })
  t:equal({ the.b.roll, stage.names(battle:queue()) }, { -2, "b a" })
end)

acies.test("turn_order can interleave the phases", function(t)
  local battle = open(t, { "a foot 0,0", "b foot 1,0" })
  battle.storage.classic = true
  stage.next_turn(battle)
  local order = {}
  while battle.turn == 2 do
    order[#order + 1] = battle:active().name .. " " .. battle.phase
    battle:play({})
  end
  t:equal(order, { "a move", "a attack", "b move", "b attack" })
end)

acies.test("victory names a winner, calls a draw, or plays on", function(t)
  for verdict, outcome in pairs({ east = { true, "east" }, draw = { true }, [false] = { false } }) do
    local battle, the = open(t, { "a foot 0,0" }, { "b foot 9,9" })
    battle.storage.verdict = verdict
    battle:damage(the.b, 100)
    t:equal({ battle.over, battle.winner }, outcome)
  end
end)

acies.test("a hook that returns the wrong type is an error that names it", function(t)
  local _, the = open(t, { "a muddled 0,0 E" }, { "b foot 1,0" })
  stage.fails("chance", the.a.preview, the.a, the.b)
end)

bearer("lancer", "damage_dealt", function(_, blow) return 100 * blow.from.x + blow.steps end)

acies.test("5.7 hooks are told where a blow comes from and after how many steps, in a preview too", function(t)
  local battle, the = open(t, { "a lancer 5,5 E" }, { "b foot 9,5 E" })
  t:equal(the.a:preview(the.b, { 8, 5 }).damage, 803)
  act(battle, the.a, "move", { move = { 8, 5 } })
  t:equal({ the.a.walked, the.a:preview(the.b).damage }, { 3, 803 })
  stage.next_turn(battle)
  t:equal(the.a:preview(the.b).damage, 800)
end)

bearer("runner", "damage_dealt", function(_, blow) return blow.steps end)

acies.test("5.7 best_move weighs each tile with its own steps", function(t)
  local _, the = open(t, { "a runner 5,5 E" }, { "b foot 7,5 E" })
  t:equal(the.a:best_move({ strike = 1, damage = 1 }).move.x, 8)
end)
