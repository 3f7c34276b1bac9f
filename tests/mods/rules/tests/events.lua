local stage = require("stage")
local open, act, at = stage.open, stage.act, stage.at

local EVENTS = { "battle_started", "battle_ended", "turn_started", "turn_ended", "phase_started", "unit_spawned",
  "unit_stepped", "move_ended", "unit_attacked", "unit_damaged", "unit_healed", "unit_died", "skill_used",
  "status_added", "status_removed", "formation_formed", "formation_changed", "formation_disbanded", "unit_joined",
  "unit_left" }

for _, name in ipairs(EVENTS) do
  acies.on(name, function(battle, event)
    battle.storage.heard = battle.storage.heard or {}
    table.insert(battle.storage.heard, { name = name, event = event })
  end)
end

--- The events of one name so far.
local function heard(battle, name)
  local events = {}
  for _, entry in ipairs(battle.storage.heard) do
    if entry.name == name then events[#events + 1] = entry.event end
  end
  return events
end

local function sequence(battle)
  local names = stage.names(battle.storage.heard)
  battle.storage.heard = {}
  return names
end

acies.on("unit_stepped", function(battle, event)
  local trap = battle.storage.trap
  if not trap or at(event.to) ~= trap.tile then return end
  if trap.kind == "snare" then battle:halt(event.unit) end
  if trap.kind == "pit" then battle:damage(event.unit, 1000) end
  if trap.kind == "wall" then battle:spawn({ type = "porter", side = "west", at = { 4, 0 } }) end
  if trap.kind == "fault" then error("the trap is broken") end
end)

for _, letter in ipairs({ "a", "b" }) do
  acies.on("unit_healed", function(battle) battle.storage.trail = (battle.storage.trail or "") .. letter end)
end
stage.unit_type("priest", { skills = { "bless" } })
acies.register_skill("bless", { phase = "move", target = "ally", use = function(battle, _, target)
  battle:heal(target, 1)
  battle.storage.trail = "skill "
end })

acies.test("turns and phases are announced in order", function(t)
  local battle = open(t, { "a foot 0,0" }, nil, { turn_limit = 2 })
  t:equal(sequence(battle):match("battle_started.*"), "battle_started turn_started phase_started")
  battle:run(1)
  t:equal({ heard(battle, "turn_ended"), heard(battle, "turn_started") }, { { { turn = 1 } }, { { turn = 2 } } })
  t:equal(heard(battle, "phase_started"), { { phase = "attack" }, { phase = "move" } })
  sequence(battle)
  battle:run(1)
  t:equal(sequence(battle), "move_ended phase_started turn_ended battle_ended")
end)

acies.test("each step is announced, and then the end of the move", function(t)
  local battle, the = open(t, { "a foot 0,0" })
  act(battle, the.a, "move", { move = { 2, 0 } })
  t:equal(heard(battle, "unit_stepped"), {
    { unit = the.a, from = { x = 0, y = 0 }, to = { x = 1, y = 0 }, pushed = false },
    { unit = the.a, from = { x = 1, y = 0 }, to = { x = 2, y = 0 }, pushed = false },
  })
  t:equal(heard(battle, "move_ended"), { { actor = the.a } })
end)

acies.test("a handler between steps can halt, kill or block the mover, loose or formed", function(t)
  for _, mover in ipairs({ "a foot 0,0", "a shell 0,0 W foot=2" }) do
    for kind, ending in pairs({ snare = "2,0", pit = "2,0", wall = false }) do
      local battle, the = open(t, { mover, "b foot 9,9" })
      local unit = battle:unit_at({ 0, 0 })
      battle.storage.trap = { tile = "2,0", kind = kind }
      act(battle, the.a, "move", { move = { 4, 0 } })
      t:equal(unit.alive, kind ~= "pit")
      if ending then t:equal(at(unit), ending, kind) else assert(at(unit) ~= "4,0") end
    end
  end
end)

acies.test("a handler that fails takes the whole command back", function(t)
  local battle, the = open(t, { "a foot 0,0" }, nil, { dice = true })
  battle.storage.trap = { tile = "3,0", kind = "fault" }
  local digest = battle:digest()
  stage.fails("the trap is broken", battle.play, battle, { move = { 4, 0 } })
  t:equal({ battle:digest(), at(the.a), battle:active() }, { digest, "0,0", the.a })
end)

acies.test("a killing blow is an attack, damage, a death and the end", function(t)
  local battle, the = open(t, { "a foot 0,0 E" }, { "b foot 1,0 W" })
  battle:damage(the.b, 90)
  battle:skip_to(the.a, "attack")
  sequence(battle)
  battle:play({ attack = the.b })
  local blow = heard(battle, "unit_attacked")[1]
  t:equal({ blow.attacker, blow.target, blow.arc, blow.chance, blow.hit }, { the.a, the.b, "front", 0.5, true })
  t:equal(heard(battle, "unit_damaged"),
    { { unit = the.b, amount = 10, source = the.a, arc = "front", weapon = "melee", weapon_kind = "melee" } })
  t:equal({ heard(battle, "unit_died"), heard(battle, "battle_ended") },
    { { { unit = the.b, killer = the.a } },
      { { winner = "west", reason = "The beaten have nobody left on the field." } } })
  t:equal(sequence(battle), "unit_attacked unit_damaged unit_died battle_ended")
end)

acies.test("handlers run in load order, once the skill is through", function(t)
  local battle, the = open(t, { "a priest 0,0", "b foot 1,0" })
  battle:damage(the.b, 0.5)
  act(battle, the.a, "move", { skill = "bless", target = the.b })
  t:equal(battle.storage.trail, "skill ab")
  t:equal(heard(battle, "skill_used"), { { unit = the.a, skill = "rules:bless", target = the.b } })
  t:equal(heard(battle, "unit_healed"), { { unit = the.b, amount = 0.5 } })
end)

acies.test("statuses and new units are announced", function(t)
  local battle = open(t, { "a foot 0,0" })
  sequence(battle)
  local unit = battle:spawn({ type = "bow", side = "west", at = { 3, 3 } })
  battle:add_status(unit, "blank", 1)
  battle:run(1)
  local status = { { unit = unit, status = "rules:blank" } }
  t:equal({ heard(battle, "unit_spawned"), heard(battle, "status_added"), heard(battle, "status_removed") },
    { { { unit = unit } }, status, status })
end)

acies.test("a formation's life is announced", function(t)
  local battle, units = stage.muster(t, "foot foot foot")
  local formation = battle:form("rank", { units[1], units[2] })
  t:equal(heard(battle, "formation_formed"), { { formation = formation } })
  sequence(battle)
  formation:join(units[3])
  formation:become("block")
  formation:leave(units[1])
  t:equal(heard(battle, "unit_joined"), { { unit = units[3], formation = formation } })
  t:equal(heard(battle, "unit_left"), { { unit = units[1], formation = formation } })
  t:equal(heard(battle, "formation_changed"),
    { { formation = formation, old_type = "rules:rank", old_form = "rules:rank" } })
  battle:damage(units[2], 100)
  t:equal(heard(battle, "unit_died"), { { unit = units[2], formation = formation } })
  t:equal(heard(battle, "formation_disbanded"), { { formation = formation } })
end)
