acies.register_unit("sentry", {
  category = "ranged", weapon = "missile", hitpoints = 50, pierce_damage = 20, range = 4, accuracy = 0.5,
  skills = { "overwatch" },
})
acies.register_unit("runner", { category = "melee", hitpoints = 100, speed = 6 })

local function watched(t, row)
  local battle = t:battle({ terrain = { row or ".........." }, dice = false, sides = {
    { name = "Watch", units = { { name = "sentry", type = "sentry", at = { 0, 0 } } } },
    { name = "Raid", units = { { name = "runner", type = "runner", at = { 7, 0 } } } },
  } })
  local sentry = battle:unit("sentry")
  local runner = battle:unit("runner")
  battle:skip_to(sentry, "attack")
  assert(battle:play({ skill = "overwatch" }))
  battle:skip_to(runner, "move")
  return battle, sentry, runner
end

acies.test("the first step into range draws a shot, which ends the move", function(t)
  local battle, sentry, runner = watched(t)
  assert(battle:play({ move = { 1, 0 } }))
  t:equal(runner.x, 4)
  t:near(runner.hp, 100 - 20 * 0.6)
  t:equal(sentry:has_status("watching"), false)
end)

acies.test("being pushed draws no shot", function(t)
  local battle, sentry, runner = watched(t)
  assert(battle:push(runner, { 3, 0 }))
  t:equal({ runner.hp, sentry:has_status("watching") }, { 100, true })
end)

acies.test("a watch ends with the moves", function(t)
  local battle, sentry, runner = watched(t)
  assert(battle:play({ move = { 5, 0 } }))
  t:equal({ battle.phase, runner.hp, sentry:has_status("watching") }, { "attack", 100, false })
end)

acies.test("stakes slow a runner", function(t)
  local battle = watched(t, ".....xx...")
  t:equal(select(2, battle:check({ move = { 4, 0 } })), "unreachable")
end)

acies.test("archers have the skill", function(t)
  local battle = t:battle("overwatch")
  t:equal(table.remove(battle:units("Bowmen")[1].skills), "overwatch:overwatch")
end)
