local field = require("tests.field")

local body = field.body

-- Nothing but a drawing, which is deep at its point.
acies.register_formation("spike", { shape = [[
  . . . m . . .
  . . m m m . .
  . . m m m . .
  . m m m m m .
  m m m m m m m
]] })

--- How far north of row 30 a formation's foremost man is.
local function gained(formation)
  local most = -math.huge
  for _, unit in ipairs(formation.members) do most = math.max(most, 30 - unit.y) end
  return most
end

acies.test("a deep line drives a thin one back, and equals stand fast", function(t)
  local function ground_won(depth)
    local battle = field.open(t, { field.line("ours", "N", 9, depth) }, { field.line("theirs", "S", 9, 2) })
    battle:run(2)
    return gained(battle:formation("ours"))
  end
  t:equal({ ground_won(2), ground_won(6) }, { 0, 2 })
end)

acies.test("any shape that is deep at its point bends a thin line there, and not a deep one", function(t)
  local function fight(depth)
    local battle = field.open(t, { body("ours", "spike", { 30, 32 }, "N", { swordsman = 19 }) },
      { field.line("theirs", "S", 15, depth, "stand_ground") })
    battle:run(4)
    for _, unit in ipairs(battle:formation("theirs").members) do assert(unit.in_place, "out of place") end
    return gained(battle:formation("ours")), battle:unit_at({ 24, 29 }) ~= nil
  end
  local into_thin, end_stands = fight(2)
  t:equal({ into_thin >= 2, end_stands }, { true, true })
  t:equal((fight(5)), 0)
end)

acies.test("the front rank tires, and the rank behind relieves it", function(t)
  local battle = field.open(t, { field.line("ours", "N", 9, 2, "passive") },
    { field.line("theirs", "S", 9, 2, "passive") })
  local first = battle:unit_at({ 30, 30 })
  local second = battle:unit_at({ 30, 31 })
  battle:run(1)
  t:equal({ first:meter("fatigue"), second:meter("fatigue") }, { acies.setting("fatigue_rate"), 0 })
  assert(first:stat("melee_damage") < second:stat("melee_damage"))
  battle:run(1)
  t:equal({ first.y, second.y }, { 31, 30 })
end)

acies.test("fresh men beat a larger body of tired ones", function(t)
  local function winner(fatigue)
    local battle = field.open(t, { field.line("ours", "N", 9, 3) }, { field.line("theirs", "S", 10, 3) })
    battle:set_meter(battle:formation("theirs"), "fatigue", fatigue)
    battle:run(40)
    return battle.winner
  end
  t:equal({ winner(0), winner(0.8) }, { "theirs", "ours" })
end)

acies.test("bad ground disorders pikes and horse most, and missile troops not at all", function(t)
  local function disorder_of(unit, symbol)
    local ours = body("ours", "closed_line", { 30, 30 }, "N", { [unit] = 9 }, "passive")
    local battle = field.open(t, { ours }, {}, symbol)
    battle:run(1)
    return battle:formation("ours"):meter("disorder"), battle:formation("ours"):stat("range")
  end
  t:equal({ disorder_of("spearman", ".") }, { 0, 2 })
  local disorder, reach = disorder_of("spearman", "m")
  assert(disorder == 1 and reach < 2)
  t:equal({ disorder_of("cavalry", "f"), (disorder_of("archer", "m")) }, { 1, 0 })
  t:near((disorder_of("swordsman", "m")), acies.setting("foot_disorder"))
end)

acies.test("a charge takes a straight run-up, goes by speed and weight, and fails on set spears", function(t)
  local function gain(rider, foot, facing, from)
    local battle = t:battle({ size = { 12, 12 }, dice = false, sides = {
      { name = "ours", units = { { name = "rider", type = rider, at = from or { 4, 8 } } } },
      { name = "theirs", units = { { name = "foot", type = foot, at = { 4, 3 }, facing = facing } } },
    } })
    local attacker = battle:unit("rider")
    local plain = attacker:preview(battle:unit("foot")).damage
    battle:set_stance(battle:unit("foot"), "passive")
    battle:skip_to(attacker, "move")
    assert(battle:play({ move = { 4, 4 }, facing = "N" }))
    return attacker:preview(battle:unit("foot")).damage / plain
  end
  assert(gain("cavalry", "swordsman", "S") > 2 and gain("cavalry", "spearman", "N") > 2)
  assert(gain("cavalry", "spearman", "S") < 1)
  t:near(gain("swordsman", "swordsman", "S"), 1.12)
  t:equal(gain("cavalry", "swordsman", "N", { 9, 4 }), 1)
end)

acies.test("a shot over a friend is weaker, and arrows run out", function(t)
  local battle = field.open(t, {}, { field.line("theirs", "S", 9, 1, "passive") })
  local archer = battle:spawn({ type = "archer", side = "ours", at = { 30, 35 }, stance = "stand_ground" })
  local target = battle:unit_at({ 30, 29 })
  local clear = archer:preview(target).chance
  battle:spawn({ type = "worker", side = "ours", at = { 30, 33 }, stance = "passive" })
  t:near(archer:preview(target).chance, clear * acies.setting("overhead_accuracy"))
  battle:run(archer:ammo("bow"))
  t:equal({ archer:ammo("bow"), archer.weapon }, { 0, "melee" })
end)

acies.test("an enemy follows a withdrawal, unless he stands his ground", function(t)
  local function is_followed(stance)
    local battle = field.open(t, { field.line("ours", "N", 9, 3) }, { field.line("theirs", "S", 9, 3, stance) })
    local ours = battle:formation("ours")
    assert(ours:order({ withdraw = { 30, 45 } }))
    local turns_in_contact = 0
    for _ = 1, 3 do
      battle:run(1)
      if #ours:engaged() >= 8 then turns_in_contact = turns_in_contact + 1 end
    end
    t:equal(ours.facing, "N")
    return turns_in_contact
  end
  t:equal({ is_followed("aggressive"), is_followed("stand_ground") }, { 3, 0 })
end)

acies.test("a testudo sheds missiles and suffers in melee", function(t)
  local battle = t:battle({ size = { 20, 20 }, dice = false, sides = {
    { name = "ours", units = { { name = "loose", type = "swordsman", at = { 2, 10 } } },
      formations = { body("testudo", "testudo", { 10, 10 }, "N", { swordsman = 9 }) } },
    { name = "theirs", units = {
      { name = "bow", type = "archer", at = { 6, 4 } }, { name = "sword", type = "swordsman", at = { 7, 4 } },
    } },
  } })
  local function share(name)
    local attacker = battle:unit(name)
    return attacker:preview(battle:formation("testudo").members[1]).damage
      / attacker:preview(battle:unit("loose")).damage
  end
  assert(share("bow") < 0.2 and share("sword") > 1.3)
end)

acies.test("a line below its minimum stays a body, and is a line again with enough men", function(t)
  local battle = field.open(t, { body("line", "closed_line", { 20, 40 }, "N", { swordsman = 9 }, "passive") },
    { body("far", "closed_line", { 50, 5 }, "S", { swordsman = 9 }, "passive") })
  local line = battle:formation("line")
  battle:damage(line.members[9], 1000)
  t:equal({ line.type, line.size }, { "base:short_line", 8 })
  assert(line:join(battle:spawn({ type = "swordsman", side = "ours", at = { 20, 44 } })))
  t:equal({ line.type, line.size }, { "base:closed_line", 9 })
end)
