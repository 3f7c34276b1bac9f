--- A battle between one red unit or formation, named "a", and blue units, the first being named "b".
---@param t acies.Test
---@param red table
---@param blue table[]
---@param terrain? string[]
---@return acies.Battle, any, acies.Unit
local function fight(t, red, blue, terrain)
  red.name, blue[1].name = "a", "b"
  local battle = t:battle({
    size = not terrain and { 41, 41 } or nil, terrain = terrain, turn_limit = 400,
    sides = { { name = "red", [red.units and "formations" or "units"] = { red } }, { name = "blue", units = blue } },
  })
  return battle, battle:formation("a") or battle:unit("a"), battle:unit("b")
end

acies.register_unit("post", { based_on = "elephant", traits = { "fearless" } })

--- A unit that does nothing, and stands much punishment.
---@param x integer
---@param y integer
---@param facing? acies.Facing
---@return table
local function post(x, y, facing)
  return { type = "post", at = { x, y }, facing = facing, stance = "passive" }
end

--- A loose unit or a formation of nine, in the middle of the map and facing north.
---@param kind "unit"|"formation"
---@param stance string
---@param type? string
---@return table
local function actor(kind, stance, type)
  type = type or "swordsman"
  if kind == "unit" then return { type = type, at = { 20, 20 }, stance = stance } end
  return { units = { [type] = 9 }, at = { 20, 20 }, stance = stance }
end

---@param place acies.Place
---@return integer[]
local function tile(place) return { place.x, place.y } end

--- Open ground with a copse in each block of seven tiles.
---@type string[]
local WOODS = {}
for y = 1, 56 do WOODS[y] = (y % 7 < 3 and "....fff" or "......."):rep(8) end

for _, kind in ipairs({ "unit", "formation" }) do
  acies.test("aggressive: a " .. kind .. " closes and strikes", function(t)
    local battle, _, enemy = fight(t, actor(kind, "aggressive"), { post(28, 12) })
    battle:run(6)
    assert(enemy.health < 1)
  end)

  for stance, type in pairs({ aggressive = "swordsman", skirmish = "javelineer" }) do
    acies.test(stance .. ": a " .. kind .. " hunts down an enemy hidden behind it", function(t)
      local hider = { type = "worker", at = { 54, 49 }, stance = "passive" }
      local battle = fight(t, actor(kind, stance, type), { hider }, WOODS)
      battle:run(400)
      t:equal(battle.winner, "red")
    end)
  end

  acies.test("defensive: a " .. kind .. " meets an enemy who is near, leaves one who is not, and returns", function(t)
    local battle, own, near = fight(t, actor(kind, "defensive"), { post(20, 16), post(20, 10) })
    battle:run(4)
    assert(near.health < 1 and battle:distance(own, { 20, 20 }) > 0, "it never went out")
    battle:damage(near, 1000)
    battle:run(4)
    t:equal({ tile(own), battle:unit_at({ 20, 10 }).health }, { { 20, 20 }, 1 })
  end)

  acies.test("stand_ground: a " .. kind .. " turns and strikes, but never moves", function(t)
    local battle, own, behind = fight(t, actor(kind, "stand_ground"), { post(20, kind == "unit" and 21 or 22) })
    battle:run(4)
    assert(behind.health < 1)
    t:equal(tile(own), { 20, 20 })
    battle, own, behind = fight(t, actor(kind, "stand_ground"), { post(20, 18) })
    battle:run(4)
    t:equal({ tile(own), behind.health }, { { 20, 20 }, 1 })
  end)

  acies.test("passive: a " .. kind .. " neither moves nor attacks", function(t)
    local battle, own, enemy = fight(t, actor(kind, "passive"), { post(20, 19) })
    battle:run(4)
    t:equal({ tile(own), enemy.health }, { { 20, 20 }, 1 })
  end)

  acies.test("skirmish: a " .. kind .. " runs up to shoot, and gives ground to one who comes on", function(t)
    local battle, _, enemy = fight(t, actor(kind, "skirmish", "javelineer"), { post(20, 9) })
    battle:run(5)
    assert(enemy.health < 1, "it never shot")
    local chaser = { type = "elephant", at = { 20, 17 }, facing = "S" }
    battle, _, enemy = fight(t, actor(kind, "skirmish", "horse_archer"), { chaser })
    battle:run(3)
    assert(enemy.health < 1, "it never shot")
    for _, unit in ipairs(battle:units("red")) do t:equal(unit.health, 1, "it was caught") end
  end)

  for _, stance in ipairs({ "aggressive", "defensive", "stand_ground", "passive", "skirmish" }) do
    acies.test(stance .. ": a " .. kind .. " obeys a Move", function(t)
      local battle, own = fight(t, actor(kind, stance), { post(20, 12) })
      assert(own:order({ move = { 20, 32 } }))
      for _ = 1, 8 do
        if own.current_order then battle:run(1) end
      end
      t:equal(tile(own), { 20, 32 })
    end)
  end
end

acies.test("aggressive: a unit goes round an enemy who has moved", function(t)
  local slow = { type = "elephant", at = { 20, 17 }, facing = "S", stance = "passive" }
  local battle, hero, enemy = fight(t, actor("unit", "aggressive", "hero"), { slow })
  battle:run(1)
  assert(hero:preview(enemy).arc ~= "front")
end)

acies.test("aggressive: the last healers do not stall a battle", function(t)
  local healers = {}
  for i = 1, 4 do healers[i] = { type = "healer", at = { 18 + i, 14 } } end
  local battle = fight(t, actor("unit", "aggressive", "archer"), healers)
  battle:run(60)
  t:equal(battle.winner, "red")
end)

acies.register_unit("mole", {
  category = "melee", weapon = "melee", hitpoints = 100, melee_damage = 50, sight = 3,
})

acies.test("aggressive: one who sees little searches more closely", function(t)
  local field = {}
  for y = 1, 30 do field[y] = ("."):rep(30) end
  local hider = { type = "worker", at = { 29, 29 }, stance = "passive" }
  local battle = fight(t, actor("unit", "aggressive", "mole"), { hider }, field)
  battle:run(200)
  t:equal(battle.winner, "red")
end)

acies.test("aggressive: a testudo opens into a line to fight", function(t)
  local testudo = { type = "testudo", units = { swordsman = 9 }, at = { 20, 20 } }
  local battle, formation, enemy = fight(t, testudo, { post(20, 10) })
  battle:run(1)
  t:equal(formation.type, "base:testudo")
  battle:run(7)
  t:equal({ formation.type, enemy.health < 1 }, { "base:closed_line", true })
end)

acies.test("aggressive: an enemy that no way leads to does not distract it from one that it can reach", function(t)
  local battle = t:battle({
    dice = false,
    terrain = { ".~~.........", ".~~........." },
    sides = {
      { units = { { type = "swordsman", at = { 3, 0 } } } },
      {
        units = {
          { type = "worker", at = { 0, 0 }, stance = "passive" },
          { name = "far", type = "worker", at = { 11, 0 }, stance = "passive" },
        },
      },
    },
  })
  battle:run(10)
  t:equal(battle:unit("far").alive, false)
end)
