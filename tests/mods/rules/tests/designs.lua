local stage = require("stage")
local open, act, ask = stage.open, stage.act, stage.ask

acies.register_formation("files", {
  params = { depth = { default = 2, min = 1, max = 4, step = 1 } }, turn_rate = 1, skills = { "salvo" },
  layout = function(roster, params)
    local slots = {}
    for i = 0, roster.count - 1 do
      slots[i + 1] = { right = math.floor(i / params.depth), back = i % params.depth, accepts = { "melee" } }
    end
    return slots
  end,
})
acies.register_formation("escort", {
  layout = function(roster)
    local slots = {}
    for i = 1, roster.count do
      slots[i] = { right = i, back = 0, accepts = { "melee" } }
      if i > roster.count - (roster.classes.elite or 0) then slots[i].classes = { "elite" } end
    end
    return slots
  end,
})
acies.register_formation("locked", {
  width = 2, hooks = { becomes = function(_, change) return change.type == "rules:rank" end },
})
acies.register_formation("elite_only", { shape = "m m", slots = { [2] = { classes = { "elite" } } } })
acies.register_skill("salvo", {
  phase = "attack", target = "enemy", range = 3, cooldown = 2, score = function() return 1 end,
  use = function(battle, formation, target) battle:damage(target, formation.size) end,
})

local function depth(formation)
  local most = 0
  for _, slot in ipairs(formation:slots()) do most = math.max(most, slot.back + 1) end
  return most
end

acies.test("6.14 a slot by class goes to that class, which the roster counts", function(t)
  local _, the = open(t, { "f escort 5,5 foot=2 guard=2" })
  t:equal(stage.seats(the.f), "foot foot guard guard")
end)

acies.test("6.14 a slot by class stays empty rather than take another", function(t)
  local battle, units = stage.muster(t, "foot foot guard")
  local formation = battle:form("elite_only", { units[1], units[2] })
  t:equal(stage.seats(formation), "foot -")
  assert(formation:join(units[3]))
  t:equal(stage.seats(formation), "foot guard")
end)

acies.test("6.15 a parameter reshapes a formation, which may still move", function(t)
  local battle, the = open(t, { "f files 5,5 foot=8" })
  t:equal({ the.f.params, depth(the.f) }, { { depth = 2 }, 2 })
  act(battle, the.f, "move", { params = { depth = 4 } })
  t:equal({ the.f.params, depth(the.f), battle:active() }, { { depth = 4 }, 4, the.f })
  battle:undo()
  t:equal({ the.f.params, depth(the.f) }, { { depth = 2 }, 2 })
end)

acies.test("6.15 a parameter is held to its name, bounds and step", function(t)
  local battle, the = open(t, { "f files 5,5 foot=8" })
  for _, params in ipairs({ { depth = 5 }, { depth = 1.5 }, { depth = true }, { width = 2 } }) do
    t:equal(ask(battle, the.f, "move", { params = params }), "not_allowed")
  end
end)

acies.test("6.15 a choice outlasts a change of type", function(t)
  local _, the = open(t, { "f files 5,5 foot=8" })
  assert(the.f:set_params({ depth = 4 }) and the.f:become("rank") and the.f:become("files"))
  t:equal(depth(the.f), 4)
end)

acies.test("6.16 a formation's skill spends every attack, and has one cooldown", function(t)
  local battle, the = open(t, { "f files 5,5 foot=4" }, { "b foot 9,5", "c foot 10,5" })
  t:equal(ask(battle, the.f, "attack", { skill = "salvo", target = the.c }), "out_of_reach")
  assert(battle:play(battle:active():best_skill()))
  t:equal({ the.b.hp, battle.turn, the.f:cooldown("salvo") }, { 96, 2, 1 })
  t:equal(ask(battle, the.f, "attack", { skill = "salvo", target = the.b }), "cooldown")
end)

acies.test("7.10 a formation turns no faster than its turn_rate", function(t)
  local battle, the = open(t, { "f files 15,15 N foot=4", "g rank 5,5 N foot=4" })
  the.f:order({ facing = "SE" })
  the.g:order({ facing = "SE" })
  for _, facing in ipairs({ "NE", "E", "SE" }) do
    battle:run(1)
    t:equal({ the.f.facing, the.g.facing }, { facing, "SE" })
  end
end)

acies.test("6.12 the becomes hook refuses a change of type", function(t)
  local battle, the = open(t, { "f locked 5,5 foot=4" })
  t:equal(ask(battle, the.f, "move", { become = "block" }), "not_allowed")
  t:equal(ask(battle, the.f, "move", { become = "rank" }), "ok")
end)
