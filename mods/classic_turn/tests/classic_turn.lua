local function register(id, initiative)
  acies.register_unit(id, {
    category = "melee", formations = "any", weapon = "melee", initiative = initiative,
    hitpoints = 100, melee_damage = 50,
  })
end
-- A run-up would add to the blow that is measured here.
acies.remove("rule", "base:charge")

register("quick", 9)
register("slow", 1)
acies.register_formation("pair", { min = 2, width = 2 })

local function field(t)
  local battle = t:battle({ size = { 9, 9 }, dice = false, sides = {
    { name = "Slow", formations = { { name = "pair", type = "pair", at = { 4, 7 }, units = { slow = 2 } } } },
    { name = "Quick", units = { { name = "quick", type = "quick", at = { 4, 3 }, facing = "S" } } },
  } })
  return battle, battle:unit("quick"), battle:formation("pair")
end

acies.test("the highest roll moves and strikes before anyone else stirs", function(t)
  local battle, quick, pair = field(t)
  t:equal(battle:active(), quick)
  assert(battle:play({ move = { 4, 6 } }))
  assert(battle:play({ attack = pair.commander }))
  t:near(pair.commander.hp, 100 - 50 * 0.7)
  t:equal({ battle:active(), battle.phase, battle.turn }, { pair, "move", 1 })
end)

acies.test("a formation's members attack straight after its move", function(t)
  local battle, _, pair = field(t)
  battle:skip_to(pair, "move")
  assert(battle:play({}))
  t:equal({ battle.phase, battle:queue() }, { "attack", pair.members })
end)
