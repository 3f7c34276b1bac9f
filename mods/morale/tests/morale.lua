acies.register_unit("levy", {
  category = "melee", formations = "any", weapon = "melee", hitpoints = 100, courage = 4, stance = "passive",
})
acies.register_unit("veteran", { category = "melee", weapon = "melee", hitpoints = 100, stance = "passive" })
acies.register_formation("pair", { min = 1, width = 2 })

local function field(t)
  local battle = t:battle({ size = { 30, 9 }, dice = false, sides = {
    { name = "Us",
      units = { { name = "veteran", type = "veteran", at = { 10, 0 } } },
      formations = { { name = "pair", type = "pair", at = { 10, 4 }, units = { levy = 2 } } } },
    { name = "Them", units = { { type = "veteran", at = { 5, 4 } } } },
  } })
  return battle, unpack(battle:formation("pair").members)
end

acies.test("the same wound routs a levy and not a veteran", function(t)
  local battle, levy = field(t)
  battle:damage(levy, 50)
  battle:damage(battle:unit("veteran"), 50)
  t:equal({ levy:has_status("routed"), levy.stance, levy:stat("attack_rate") }, { true, "morale:flee", 0 })
  t:equal(levy.formation, nil)
  t:equal(battle:unit("veteran"):has_status("routed"), false)
end)

acies.test("a leader close by halves the shock, as the gauge shows", function(t)
  local battle, levy = field(t)
  t:equal(levy:gauge("courage"), nil)
  assert(battle:spawn({ type = "hero", side = "Us", at = { 10, 6 } }))
  battle:damage(levy, 50)
  t:equal({ levy:has_status("routed"), (levy:gauge("courage")) }, { false, 0.5 })
end)

acies.test("a friend's death can be the last straw", function(t)
  local battle, levy, friend = field(t)
  battle:damage(levy, 25)
  t:equal(levy:has_status("routed"), false)
  battle:damage(friend, 100)
  t:equal(levy:has_status("routed"), true)
end)

acies.test("a routed unit runs, and rallies once it is clear", function(t)
  local battle, levy = field(t)
  battle:damage(levy, 50)
  battle:run(1)
  t:equal({ levy.x, levy:has_status("routed") }, { 14, true })
  battle:run(1)
  t:equal({ levy:has_status("routed"), levy.stance }, { false, "base:passive" })
end)

acies.test("a side that is all in flight has lost", function(t)
  local battle, levy, friend = field(t)
  battle:remove(battle:unit("veteran"))
  battle:damage(levy, 50)
  battle:damage(friend, 50)
  battle:run(1)
  t:equal({ battle.winner, levy.alive }, { "Them", true })
end)
