local stage = require("stage")

local function coalition(t, ally_at)
  local battle = t:battle({ size = { 40, 5 }, dice = false, sides = {
    { name = "foe", units = { { name = "x", type = "foot", at = { 30, 0 } } } },
    { name = "first", team = "league", units = { { name = "a", type = "foot", at = { 0, 0 }, facing = "E" } } },
    { name = "second", team = "league", units = { { name = "b", type = "foot", at = ally_at, facing = "W" } } },
  } })
  return battle, battle:unit("a"), battle:unit("b"), battle:unit("x")
end

acies.test("1.10 allies neither engage nor strike each other, and can pass", function(t)
  local battle, a, b = coalition(t, { 1, 0 })
  t:equal({ a:engagement(), a:targets(), stage.places(a:path_to({ 2, 0 })) }, { "none", {}, "1,0 2,0" })
  t:equal(stage.ask(battle, a, "attack", { attack = b }), "out_of_reach")
  t:equal({ battle:allied("first", "second"), battle:allied("first", "foe") }, { true, false })
end)

acies.test("1.10 allies share sight", function(t)
  local _, a, _, x = coalition(t, { 25, 0 })
  t:equal(a:nearest_enemy(), x)
  t:equal(select(2, coalition(t, { 5, 0 })):nearest_enemy(), nil)
end)

acies.test("1.10 allies win together, under the first one's name", function(t)
  local battle, a, _, x = coalition(t, { 5, 0 })
  battle:damage(a, 1000)
  t:equal(battle.over, false)
  battle:damage(x, 1000)
  t:equal(battle.winner, "first")
  battle = coalition(t, { 5, 0 })
  battle:finish("second")
  t:equal(battle.winner, "first")
end)
