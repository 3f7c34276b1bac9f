acies.register_unit("foot", {
  category = "melee",
  weapon = "melee",
  formations = "any",
  hitpoints = 100,
  melee_damage = 25,
})
acies.register_formation("line", { width = 5 })

acies.test("two formations sent to one place both arrive, and come to rest", function(t)
  local battle = t:battle({
    dice = false,
    size = { 30, 26 },
    sides = {
      {
        name = "ours",
        formations = {
          { name = "a", type = "line", at = { 6, 21 }, units = { foot = 15 } },
          { name = "b", type = "line", at = { 22, 21 }, units = { foot = 15 } },
        },
      },
    },
  })
  local a, b = battle:formation("a"), battle:formation("b")
  for _, each in ipairs({ a, b }) do
    battle:set_stance(each, "stand_ground")
    assert(each:order({ move = { 14, 5 }, facing = "N" }))
  end
  battle:run(15)
  for _, unit in ipairs(battle:units()) do
    assert(battle:distance(unit, { 14, 5 }) <= 6, "one stopped short")
  end
  t:equal({ a.current_order == nil, b.current_order == nil }, { true, true }, "whether each Move is done")
end)
