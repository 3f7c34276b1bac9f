local stage = require("stage")
local open = stage.open

acies.register_unit("axeman", { damage = 30 })
acies.register_unit("slinger", { weapon = "missile", damage = 12 })
acies.register_unit("bowman", { category = "ranged", damage = 12, range = 9 })
acies.register_unit("thrower", { weapons = { { kind = "missile", damage = 9 }, { kind = "melee", damage = 5 } } })
acies.register_unit("clerk", {})
acies.register_unit("heir", { based_on = "base:legionary", weapons = { false, { damage = 50 } } })

local function described(id)
  local unit = acies.definition("unit", id)
  return { unit.category, unit.weapon or "none", unit.melee_damage, unit.pierce_damage, unit.crush_damage, unit.range }
end

acies.test("a unit's weapon, category and range follow from what it gives", function(t)
  t:equal(described("axeman"), { "melee", "melee", 30, 0, 0, 1 })
  t:equal(described("slinger"), { "ranged", "missile", 0, 12, 0, 6 })
  t:equal(described("bowman"), { "ranged", "missile", 0, 12, 0, 9 })
  t:equal(described("clerk"), { "protected", "none", 0, 0, 0, 1 })
end)

acies.test("a weapon's `damage` is its whole blow", function(t)
  local _, the = open(t, { "a thrower 1,1 E", "b heir 1,9 E" }, { "near clerk 2,1", "far clerk 6,1", "c clerk 2,9" })
  t:equal({ the.a.weapons[1].range, the.a.weapons[2].range }, { 6, 1 })
  t:equal({ the.a:preview(the.far).damage, the.a:preview(the.near, nil, "melee").damage }, { 9, 5 })
  t:equal({ #the.b.weapons, the.b:preview(the.c).damage }, { 1, 50 })
end)

acies.test("units with nothing but damage form a line and fight", function(t)
  local battle = t:battle({ size = { 24, 15 }, sides = {
    { name = "A", formations = { { at = { 6, 7 }, facing = "E", units = { axeman = 14 } } } },
    { name = "B", formations = { { at = { 16, 7 }, facing = "W", units = { axeman = 6 } } } },
  } })
  battle:run(30)
  t:equal(battle.winner, "A")
end)

acies.override("unit", "base:swordsman", { hitpoints = 111 })
acies.register_unit("veteran", { based_on = "swordsman", nerve = 14 })

acies.test("a definition is read as it is in force, and cannot be changed", function(t)
  local veteran = acies.definition("unit", "veteran")
  t:equal({ veteran.id, veteran.based_on, veteran.name }, { "rules:veteran", "base:swordsman", "Veteran" })
  t:equal({ veteran.hitpoints, veteran.nerve, veteran.speed, veteran.skills }, { 111, 14, 4, { "base:dodge" } })
  t:equal(type(acies.definition("stance", "defensive").move), "function")
  t:equal(pcall(function() veteran.hitpoints = 1 end), false)
  t:equal(pcall(table.insert, veteran.skills, "heal"), false)
  stage.fails("did you mean", acies.definition, "unit", "vetran")
end)
