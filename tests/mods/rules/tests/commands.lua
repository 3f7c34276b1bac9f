local stage = require("stage")
local open, ask, at = stage.open, stage.ask, stage.at

local verdict = stage.verdict

stage.unit_type("thrower", { skills = { "lob" } })
acies.register_skill("lob", { phase = "attack", target = "tile", range = 3, cooldown = 5, use = function() end })
acies.register_formation("elite", { min = 3, width = 3, classes = { "elite" } })
acies.register_stance("eastward", { move = function(_, actor) return { move = { actor.x + 1, actor.y } } end })
acies.register_stance("reckless", { move = function(_, actor) return { move = { actor.x + 20, actor.y } } end })

acies.test("check answers as play does, and a refusal changes nothing", function(t)
  local battle, the = open(t, { "a foot 5,6" }, { "e foot 5,5 S" }, { dice = true })
  battle:skip_to(the.a, "move")
  local digest = battle:digest()
  for _, command in ipairs({ { move = { 5, 9 } }, { attack = the.e }, { skill = "lob", target = the.e },
    { become = "rank" } }) do
    local answer = { battle:check(command) }
    t:equal({ answer[1], { battle:play(command) } }, { nil, answer })
  end
  assert(battle:check({ skill = "dodge" }))
  t:equal(battle:digest(), digest)
end)

acies.test("wrong_phase comes before every other refusal", function(t)
  local battle, the = open(t, { "a porter 0,0", "b thrower 1,0" }, { "e foot 20,20" })
  t:equal(ask(battle, the.a, "move", { attack = the.e }), "wrong_phase")
  t:equal(ask(battle, the.b, "move", { skill = "lob", target = the.e }), "wrong_phase")
  t:equal(ask(battle, the.a, "attack", { move = { 99, 99 } }), "wrong_phase")
  t:equal(verdict(battle:form("elite", { the.a })), "wrong_phase")
end)

acies.test("cannot_attack comes before out_of_reach", function(t)
  local battle, the = open(t, { "a porter 0,0", "f shell 5,5 foot=2" }, { "e foot 20,20" })
  t:equal(ask(battle, the.f.commander, "attack", { attack = the.e }), "cannot_attack")
  t:equal(ask(battle, the.a, "attack", { attack = the.e }), "cannot_attack")
end)

acies.test("not_allowed comes before too_few", function(t)
  local battle, units = stage.muster(t, "foot guard guard")
  t:equal(verdict(battle:form("elite", { units[1] })), "not_allowed")
  t:equal(verdict(battle:form("elite", { units[2], units[3] })), "too_few")
end)

acies.test("a friend, the dead and oneself cannot be attacked", function(t)
  local battle, the = open(t, { "a foot 0,1 E", "b foot 1,1" }, { "c foot 1,0", "d foot 9,9" })
  battle:damage(the.c, 100)
  for _, name in ipairs({ "a", "b", "c" }) do
    assert(ask(battle, the.a, "attack", { attack = the[name] }) ~= "ok", name)
  end
end)

acies.test("a skill has a range, and must be the unit's own", function(t)
  local battle, the = open(t, { "b foot 9,9", "a thrower 0,0" })
  t:equal(ask(battle, the.a, "attack", { skill = "lob", target = { 3, 3 } }), "ok")
  t:equal(ask(battle, the.a, "attack", { skill = "lob", target = { 4, 0 } }), "out_of_reach")
  t:equal(ask(battle, the.b, "attack", { skill = "lob", target = { 9, 8 } }), "not_allowed")
end)

acies.test("a member may dodge and move by itself, while its formation stays active", function(t)
  local battle, the = open(t, { "f rank 5,6 foot=3" }, { "e foot 5,5 S" })
  local member = the.f.commander
  t:equal(ask(battle, the.f, "move", { unit = member, move = { 5, 9 } }), "engaged")
  assert(battle:play({ unit = member, skill = "dodge" }))
  assert(battle:play({ unit = member, move = { 5, 9 } }))
  t:equal({ battle:active(), verdict(battle:check({ unit = member, move = { 5, 8 } })) }, { the.f, "wrong_phase" })
  assert(battle:play({}))
  t:equal(at(member), "5,9")
end)

acies.test("a stance is asked only when no Move stands, and its answer leaves no order", function(t)
  local battle, the = open(t, { "a foot 0,0 eastward", "f rank 5,20 eastward foot=2" })
  the.a:order({ move = { 0, 8 } })
  battle:run(3)
  t:equal({ at(the.a), at(the.f), the.a.current_order, the.f.current_order }, { "1,8", "8,20" })
end)

acies.test("a stance's illegal command is an error that leaves the battle alone", function(t)
  local battle = open(t, { "a foot 0,0 reckless" })
  local digest = battle:digest()
  stage.fails("reckless", battle.run, battle, 1)
  t:equal(battle:digest(), digest)
end)

acies.test("nothing is played once the battle is over", function(t)
  local battle, the = open(t, { "a foot 0,0" }, { "b foot 5,5" })
  battle:damage(the.b, 100)
  t:equal({ verdict(battle:play({})), battle:queue() }, { "wrong_phase", {} })
end)
