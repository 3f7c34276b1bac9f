acies.register_formation("brand_new", {
  min = 4, width = 6, support = 0.2, bonus = { melee_damage = 3 }, classes = { "recruit" },
})
acies.register_unit("recruit", {
  category = "melee", classes = { "recruit", "military" }, formations = "any", weapon = "melee",
  hitpoints = 100, melee_damage = 20, cost = 10,
})

local function lines(commanders, ours, more)
  local scenario = { size = { 44, 25 }, sides = {
    { name = "A", commander = commanders[1], formations = ours or {
      { type = "closed_line", at = { 8, 12 }, facing = "E", units = { swordsman = 18 } },
    } },
    { name = "B", commander = commanders[2], formations = {
      { type = "closed_line", at = { 35, 12 }, facing = "W", units = { swordsman = 18 } },
    } },
  } }
  for name, value in pairs(more or {}) do scenario[name] = value end
  return scenario
end

local function drawn(symbol_at)
  local rows = {}
  for y = 0, 24 do
    rows[y + 1] = ""
    for x = 0, 43 do rows[y + 1] = rows[y + 1] .. symbol_at(x, y) end
  end
  return rows
end

local function wins_of(t, scenario, seeds)
  local wins = 0
  for seed = 1, seeds do
    local battle = t:battle(scenario, seed)
    battle:run(60)
    wins = wins + (battle.winner == "A" and 1 or 0)
  end
  return wins
end

acies.test("the general beats an equal line with no commander", function(t)
  local wins = wins_of(t, lines({ "general" }), 12)
  assert(wins >= 9, wins .. " wins")
end)

acies.test("he beats archers who stand still in close order, at 70% of his numbers", function(t)
  local scenario = lines({ "general" }, {
    { type = "closed_line", at = { 8, 12 }, facing = "E", units = { swordsman = 30 } },
  })
  scenario.sides[2].formations[1].units = { archer = 21 }
  scenario.sides[2].formations[1].stance = "stand_ground"
  local wins = wins_of(t, scenario, 10)
  assert(wins >= 8, wins .. " wins")
end)

acies.test("he splits a wing off, and it strikes the enemy's flank", function(t)
  local battle = t:battle(lines({ "general" }, nil, { dice = false }))
  local main, wing = unpack(battle:formations("A"))
  t:equal({ main.size, wing.size }, { 14, 4 })
  local enemy = battle:formations("B")[1]
  while #wing:contacts() == 0 and battle.turn < 12 do battle:run(1) end
  assert(#main:contacts() > 0, "the front is not held")
  t:equal(wing.facing == "N" or wing.facing == "S", true, "it faces " .. wing.facing)
  t:equal(wing:contacts()[1].enemy.formation, enemy)
end)

acies.test("he forms loose men up, in a formation that he has never heard of", function(t)
  local mob = { type = "box", loose = true, at = { 8, 12 }, units = { recruit = 11 } }
  local battle = t:battle(lines({ "general" }, { mob }))
  t:equal(battle:formations("A")[1].type, "base:brand_new")
end)

acies.test("he makes for a hill, and says so", function(t)
  local elevation = drawn(function(x) return math.max(0, 3 - math.abs(x - 11)) end)
  local battle = t:battle(lines({ "general" }, nil, { elevation = elevation }))
  battle:run(2)
  assert(battle:reason("A"):find("holding the hill"), battle:reason("A"))
  assert(battle:terrain(battle:formations("A")[1]).elevation >= 2)
end)

acies.test("he holds a ford, and forces it when nobody comes", function(t)
  local terrain = drawn(function(x, y) return x == 16 and math.abs(y - 12) > 2 and "~" or "." end)
  local battle = t:battle(lines({ "general" }, nil, { terrain = terrain }))
  battle:set_stance(battle:formations("B")[1], "stand_ground")
  local plans = {}
  while not battle.over do
    plans[battle:reason("A"):match("^[^:]*")] = true
    battle:run(1)
  end
  assert(plans["holding the crossing"] and plans["forcing the crossing"] and battle.winner)
end)

acies.test("two commanders fight it out, and a seed decides how", function(t)
  local function played()
    local battle = t:battle(lines({ "strategist", "general" }), 3)
    battle:run(60)
    assert(battle.winner)
    return battle:digest()
  end
  t:equal(played(), played())
end)
