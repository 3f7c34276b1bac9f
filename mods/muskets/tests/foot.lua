local function field(t, enemy, params)
  local battle = t:battle({ size = { 24, 21 }, dice = false, sides = {
    { name = "Red", formations = {
      { name = "ours", at = { 5, 10 }, facing = "E", params = params, units = { fusilier = 11, ensign = 1 } },
    } },
    { name = "Blue", formations = { enemy } },
  } })
  return battle, battle:formation("ours")
end

local function target(x)
  return { name = "theirs", at = { x, 10 }, facing = "W", units = { fusilier = 12 } }
end

acies.test("a line has its colours in the middle, and as many ranks as its depth", function(t)
  local _, ours = field(t, target(20), { depth = 3 })
  t:equal({ ours.commander.type, ours.commander.x, ours.commander.y }, { "muskets:ensign", 5, 10 })
  t:equal(ours:slots()[12].back, 2)
end)

acies.test("a line wheels by an eighth in a turn", function(t)
  local battle, ours = field(t, target(20))
  battle:skip_to(ours, "move")
  assert(battle:play({ facing = "W" }))
  assert(ours.facing == "NE" or ours.facing == "SE")
end)

acies.test("a volley takes a round from every man, and shakes the enemy", function(t)
  local battle, ours = field(t, target(8))
  local theirs = battle:formation("theirs")
  battle:skip_to(ours, "attack")
  assert(battle:play({ skill = "volley", target = theirs.commander }))
  for i = 2, 12 do t:equal(ours.members[i]:ammo("musket"), 9) end
  assert(ours:cooldown("volley") > 0)
  assert(theirs:gauge("nerve") < 1)
end)

acies.test("foot forms square when horse is near, and only then", function(t)
  for x, expected in pairs({ [11] = "muskets:square", [23] = "muskets:column" }) do
    local battle, ours = field(t, { at = { x, 10 }, facing = "W", units = { cuirassier = 3 } })
    battle:run(1)
    t:equal(ours.type, expected)
  end
end)

acies.test("a battalion breaks well before its last man", function(t)
  local battle, ours = field(t, target(20))
  for _ = 1, 8 do battle:damage(ours.members[ours.size], 1000) end
  t:equal({ ours.size, ours:gauge("nerve") }, { 4, 0, "shaken" })
  battle:run(1)
  t:equal(battle.winner, "Blue")
end)
