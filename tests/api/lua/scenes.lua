-- Leads the engine to give every value that the annotations say it can.
local annotations = require("annotations")
local observer = require("tests.observer")
local sample = require("tests.sample")
require("tests.spies")

local call = observer.call

acies.register_unit("leader", { category = "lead", hitpoints = 10 })
acies.register_unit("archer", { category = "ranged", classes = { "sample" }, weapon = "missile",
  hitpoints = 10, formations = "any" })
acies.register_unit("porter", { category = "protected", hitpoints = 10, formations = "any" })

acies.register_setting("flag", { default = true })
acies.register_setting("word", { default = "a" })
-- Gives the spies, which come later in the chain, a fraction and a barred step.
acies.override("status", "sample", { hooks = {
  overhead = function() return 0.5 end,
  steps = function() return 2.5 end, step_cost = function(_, step) return step.to.x > 4 and 1.5 end,
} })

local function read_all(battle)
  observer.read(battle)
  for _, unit in ipairs(battle:units()) do observer.read(unit) end
  for _, formation in ipairs(battle:formations()) do observer.read(formation) end
end

--- Calls every method with its example arguments, each in a new battle that `prepare` has changed.
local function call_all(t, prepare)
  for name, item in pairs(annotations) do
    local class, method = name:match("^(%w+):(.+)")
    if class then
      local battle = sample.start(t)
      local unit, formation = battle:unit("sample"), battle:formation("sample")
      local object = ({ Battle = battle, Unit = unit, Formation = formation, Test = t })[class] or sample.dice(t)
      local arguments = { item.example(battle, t) }
      prepare(battle, unit, formation)
      local ok, problem = pcall(call, object, method, unpack(arguments, 1, #item.parameters))
      -- It is an error to skip to one who never comes up.
      if not ok and method ~= "skip_to" then observer.complain(name, problem) end
      if type(object) == "userdata" then observer.read(object) end
    end
  end
end

acies.test("a new battle", observer.spy("acies.test(body)", function(t) call_all(t, read_all) end))

acies.test("a member", function(t)
  call_all(t, function(_, unit, formation) assert(formation:join(unit)) end)
end)

acies.test("the dead and the disbanded", function(t)
  call_all(t, function(battle, unit, formation)
    battle:damage(unit, 1000)
    formation:disband()
  end)
end)

acies.test("a man who was taken off", function(t)
  local battle = sample.start(t)
  call(battle, "remove", battle:unit("sample"))
  call(battle, "muster", "sample")
  call(battle, "announce", "News", battle:unit("foe"), { sound = "rout", plays_out = 1 })
end)

acies.test("a withdrawal, with a meter", function(t)
  local battle = sample.start(t)
  local formation = battle:formation("sample")
  battle:set_meter(formation, "sample", 0.5)
  call(formation, "meter", "sample")
  call(formation.commander, "meter", "sample")
  call(formation, "meters")
  call(formation.commander, "meters")
  battle:set_stance(formation, "sample")
  battle:set_stance(formation.commander, "sample")
  observer.read(formation)
  observer.read(formation.commander)
  call(formation, "stat", "hitpoints")
  battle:push(battle:unit("foe"), { 1, 3 })
  call(formation, "order", { withdraw = { 1, 6 } })
  observer.read(formation)
  battle:run(1)
end)

acies.test("a battle that is won", function(t)
  call_all(t, function(battle) battle:damage(battle:unit("foe"), 1000, battle:unit("sample")) end)
end)

acies.test("a draw", function(t)
  local battle = sample.start(t)
  battle:run(200)
  read_all(battle)
end)

acies.test("callbacks", sample.call_callbacks)

acies.test("places", function(t)
  local battle = sample.start(t)
  for eighths = 0, 7 do
    local facing = call(battle, "turned", "N", eighths)
    local foe = battle:unit("foe")
    call(battle, "direction", foe, battle:step(foe, facing))
    call(battle, "arc", foe, battle:step(foe, facing))
    call(foe, "engages", battle:step(foe, facing))
  end
  call(battle, "terrain", { 6, 6 })
  call(battle, "terrain", { -1, -1 })
  call(battle, "path", { 0, 0 }, { 3, 3 })
  call(battle, "path", { 0, 0 }, { 7, 7 })
  call(battle, "unit_at", { 5, 1 })
  call(battle, "unit", "nobody")
  call(battle, "units_near", { 5, 1 }, 3)
  call(battle, "muster", "foes")
  call(battle, "enemies_near", { 5, 1 }, 3, "sample")
  call(battle, "mark", { -1, -1 })
end)

acies.test("a fight", function(t)
  local battle = t:battle(sample.scenario)
  local unit, foe = battle:unit("sample"), battle:unit("foe")
  call(battle, "attack", unit, foe)
  battle:heal(foe, 0.5)
  battle:add_status(unit, "sample")
  call(unit, "steps")
  call(unit, "preview", foe)
  call(unit, "stat", "hitpoints")
  call(unit, "best_move", { strike = 0.5 })
  read_all(battle)
  battle:remove_status(unit, "sample")
  battle:skip_to(unit, "move")
  call(battle, "active")
  call(battle, "play", { move = { 0, 0 } })
  call(battle, "play", { attack = foe })
  call(battle, "play", { skill = "sample" })
  call(battle, "check", { skill = "sample" })
  battle:skip_to(unit, "attack")
  call(unit, "best_skill")
  call(battle, "play", { skill = "aimed", target = foe })
  battle:skip_to(foe, "attack")
  call(battle, "play", { skill = "placed", target = { 4, 1 } })
  battle:push(foe, { 1, 3 })
  call(battle:formation("sample"), "engaged")
  call(unit, "path_to", { 4, 4 })
  local member = battle:formation("sample").members[1]
  battle:damage(member, 1000, foe)
  observer.read(member)
end)

acies.override("skill", "sample", { score = function(_, unit) return unit.formation and 1 or 0 end })

acies.override("skill", "drill", { cooldown = 2, score = function(battle) return battle.scenario and 0.5 or 0 end })

acies.test("a member's skill", function(t)
  call(sample.start(t):formation("sample"), "member_skill")
end)

acies.test("a script", function(t)
  local battle = t:battle("rolled")
  local unit, formation = battle:unit("sample"), battle:formation("sample")
  for _, id in ipairs({ "sample", "flag", "word" }) do observer.results("acies.setting", acies.setting(id)) end
  observer.results("acies.settings", acies.settings({ number = "sample", flag = "flag", word = "word" }))
  local fight = sample.start(t)
  observer.results("acies.strike", acies.strike(fight, fight:unit("sample")))
  observer.results("acies.strike", acies.strike(fight, fight:formation("sample").members[1]))
  local apart = t:battle({ size = { 20, 3 }, sides = {
    { name = "west", units = { { name = "far", type = "sample", at = { 0, 1 } } } },
    { name = "east", units = { { type = "sample", at = { 19, 1 } } } },
  } })
  observer.results("acies.strike", acies.strike(apart, apart:unit("far")))
  observer.results("acies.definition", acies.definition("unit", "sample"))
  call(battle, "pause", "a note")
  for _, actor in ipairs({ unit, formation }) do
    call(actor, "reserve", "sample", false)
    call(actor, "reserve", "placed", false)
  end
  call(formation.members[1], "reserve", "drill")
  call(battle:form("ruled", { battle:spawn({ type = "porter", side = "sample", at = { 7, 0 } }) }), "reserve", "drill")
  battle:message("hello")
  call(battle, "record", "sample")
  call(battle, "record", "sample", 2)
  call(battle, "messages")
  call(battle, "set_terrain", { 0, 0 }, "s")
  call(battle, "set_terrain", { -1, 0 }, "s")
  for _, y in ipairs({ 6, -1 }) do
    call(battle, "deploy", "sample", { type = "sample", at = { 2, y }, units = { sample = 2 } })
  end
  call(battle, "line", { 0, 0 }, { 3, 0 })
  call(battle, "set_ammo", battle:spawn({ type = "porter", side = "sample", at = { 0, 7 } }), "sample", 1)
  call(unit, "ammo", "missile")
  call(formation, "set_params", { sample = 2 })
  battle:skip_to(formation, "move")
  call(formation, "best_skill")
  battle:play({ skill = "drill" })
  call(formation, "best_skill")
  read_all(battle)
  battle:attack(battle:spawn({ type = "archer", side = "foes", at = { 4, 2 } }), unit)
end)

acies.register_commander("talker", {
  plan = function(battle) battle:explain(battle:unit("sample"), "a role") end,
})
acies.override("formation", "ruled", { traits = { "sample" } })

acies.test("planning", function(t)
  local battle = sample.start(t)
  local unit, formation = battle:unit("sample"), battle:formation("sample")
  for _, commander in ipairs({ "sample", "talker" }) do
    battle:set_commander("sample", commander)
    battle:run(1)
  end
  battle:explain(unit, "a reason")
  call(battle, "reason", unit)
  call(battle, "commander", "sample")
  call(battle, "forms", formation.members)
  call(battle, "fork", "sample", observer.spy("Battle:fork(body)", function(fork)
    call(fork, "fork", "sample", function() end)
    call(fork, "set_commander", "sample", "sample")
  end))
end)

acies.test("orders", function(t)
  local battle = sample.start(t)
  local unit, formation = battle:unit("sample"), battle:formation("sample")
  call(unit, "order", { move = { 1, 1 }, via = { { 2, 2 } }, facing = "E" })
  call(formation, "order", { attack_area = { 5, 1 }, advance = 1, step_out = 1, facing = "N" })
  read_all(battle)
  battle:skip_to(formation, "move")
  call(battle, "active")
  call(battle, "order", { unit }, { move = { 3, 3 } })
  battle:run(1)
  call(unit, "path_to", { 6, 6 })
end)

acies.test("forming", function(t)
  local battle, units = sample.start(t), {}
  for i, kind in ipairs({ "leader", "sample", "archer", "porter", "porter" }) do
    units[i] = call(battle, "spawn", { type = kind, side = "sample", at = { i - 1, 7 } })
  end
  call(battle, "spawn", { type = "sample", side = "sample", at = { 6, 6 } })
  call(battle, "attack", units[4], battle:unit("foe"))
  call(battle, "form", "laid_out", { units[2] })
  local formation = call(battle, "form", "laid_out", { units[2], units[3], units[4] })
  call(formation, "join", units[5])
  call(formation, "slots")
  call(formation, "swap", units[2], units[3])
  read_all(battle)
  call(formation, "become", "sample")
  call(formation, "swap", units[2], units[3])
  call(formation, "leave", units[2])
end)

-- Tests run in order, so this one stays last.
acies.test("the report", function()
  for _, problem in ipairs(observer.problems()) do print(problem) end
end)
