local function slope(t, high, low, gap)
  local battle = t:battle({ size = { 30, 1 }, elevation = { "2" .. ("0"):rep(29) }, dice = false, sides = {
    { name = "high", units = { { name = "high", type = high, at = { 0, 0 }, facing = "E" } } },
    { name = "low", units = { { name = "low", type = low, at = { gap, 0 }, facing = "W" } } },
  } })
  return battle, battle:unit("high"), battle:unit("low")
end

acies.test("high ground strikes harder hand to hand", function(t)
  local _, high, low = slope(t, "swordsman", "swordsman", 1)
  t:near(high:preview(low).damage / low:preview(high).damage, 1.3 / 0.7)
end)

acies.test("high ground shoots and sees farther", function(t)
  local _, high, low = slope(t, "archer", "archer", 11)
  t:equal({ #high:targets(), #low:targets() }, { 1, 0 })
  local battle, watcher, watched = slope(t, "archer", "archer", 16)
  t:equal({ battle:sees("high", watched), battle:sees("low", watcher) }, { true, false })
end)

acies.test("a hill hides what is behind it, and overlooks a wood", function(t)
  local function clear(terrain, elevation)
    local battle = t:battle({ terrain = { terrain }, elevation = { elevation }, sides = { {} } })
    return battle:clear_line({ 0, 0 }, { 2, 0 })
  end
  t:equal({ clear("...", "010"), clear("...", "110"), clear(".f.", "100"), clear(".f.", "200") },
    { false, true, false, true })
end)

acies.test("legionaries throw before they close", function(t)
  local battle = t:battle({ size = { 30, 15 }, sides = {
    { formations = { { name = "legion", at = { 5, 7 }, facing = "E", units = { legionary = 12 } } } },
    { formations = { { at = { 18, 7 }, facing = "W", stance = "stand_ground", units = { swordsman = 12 } } } },
  } })
  local legion = battle:formation("legion")
  local thrown = 0
  while #legion:engaged() == 0 and battle.turn < 10 do battle:run(1) end
  for _, unit in ipairs(legion.members) do thrown = thrown + 1 - unit:ammo("pilum") end
  assert(#legion:engaged() > 0 and thrown >= 10, thrown .. " threw")
end)

acies.test("every skirmish has woods, hills and a river that can be crossed", function(t)
  for seed = 1, 25 do
    local battle = t:battle("skirmish", seed)
    local found = {}
    for y = 0, battle.height - 1 do
      for x = 0, battle.width - 1 do
        local ground = battle:terrain({ x, y })
        found[ground.id], found.hill = true, found.hill or ground.elevation > 0
      end
    end
    assert(found["base:forest"] and found["base:water"] and found.hill, "seed " .. seed)
    assert(battle:connected(battle:formations("West")[1], battle:formations("East")[1]), "seed " .. seed)
    assert(math.abs(battle:muster("West").fielded / battle:muster("East").fielded - 1) < 0.05, "seed " .. seed)
  end
end)
