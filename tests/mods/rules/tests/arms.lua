local stage = require("stage")
local open, act, ask = stage.open, stage.act, stage.ask

acies.register_damage_type("fire", {})
acies.register_status("fierce", { bonus = { damage = 1 } })
stage.unit_type("thrower", { weapon = false, weapons = {
  { name = "dart", kind = "missile", range = 4, min_range = 2, ammo = 2, pierce_damage = 30, accuracy = 0.8 },
  { name = "sword", kind = "melee" },
} })
stage.unit_type("torch", { melee_damage = 10, fire_damage = 40 })
stage.unit_type("salamander", { fire_armour = 30 })
stage.unit_type("twin", { weapon = false, weapons = {
  { name = "club", kind = "melee", crush_damage = 20 }, { name = "brand", kind = "melee", fire_damage = 30 },
} })

stage.unit_type("gunner", { category = "ranged", weapon = "missile", range = 5, hooks = {
  reaches = function(_, aim) return aim.target.y == aim.from.y end,
} })

acies.on("unit_attacked", function(battle, event) battle.storage.weapon = event.weapon end)

acies.test("5.9 a weapon's stats replace the unit's, and bonuses apply on top", function(t)
  local battle, the = open(t, { "a thrower 0,0 E" }, { "b foot 3,0 W" })
  t:equal(the.a:preview(the.b), { chance = 0.8, damage = 30, arc = "front" })
  t:equal(the.a:preview(the.b, { 2, 0 }), { chance = 0.5, damage = 20, arc = "front" })
  battle:add_status(the.a, "fierce")
  t:equal({ the.a:preview(the.b, nil, "dart").damage, the.a:preview(the.b, nil, "sword").damage }, { 60, 40 })
end)

acies.test("5.9 a weapon reaches from its least range to its range", function(t)
  for x, verdict in ipairs({ "out_of_reach", "ok", "ok", "ok", "out_of_reach" }) do
    local battle, the = open(t, { "a thrower 0,0 E" }, { "b foot " .. x .. ",0 W" })
    t:equal(ask(battle, the.a, "attack", { attack = the.b, with = "dart" }), verdict, "at " .. x)
    t:equal(#the.a:targets(), x < 5 and 1 or 0)
  end
end)

acies.test("5.9 ammunition runs out, and comes back with undo and set_ammo", function(t)
  local battle, the = open(t, { "a thrower 0,0 E" }, { "b foot 3,0 W" })
  for left = 1, 0, -1 do
    act(battle, the.a, "attack", { attack = the.b })
    t:equal(the.a:ammo("dart"), left)
  end
  battle:undo()
  t:equal({ the.a:ammo("dart"), the.a:ammo("sword") }, { 1 })
  battle:set_ammo(the.a, "dart", 0)
  t:equal({ stage.verdict(battle:check({ attack = the.b, with = "dart" })), the.a:best_attack() }, { "cannot_attack" })
  battle:set_ammo(the.a, "dart", 9)
  t:equal(the.a:ammo("dart"), 2)
  stage.fails("did you mean `dart`", the.a.ammo, the.a, "darts")
end)

acies.test("5.9 unless one is named, the weapon that does most harm is used", function(t)
  for kind, weapon in pairs({ foot = "brand", salamander = "club" }) do
    local battle, the = open(t, { "a twin 0,0 E" }, { "b " .. kind .. " 1,0 W" })
    act(battle, the.a, "attack", { attack = the.b })
    t:equal(battle.storage.weapon, weapon)
  end
end)

acies.test("5.9 a unit with a melee weapon among others engages", function(t)
  local _, the = open(t, { "a thrower 0,0 E" }, { "b foot 1,0 W" })
  t:equal(the.b:engagement(), "full")
end)

acies.test("5.10 a mod's damage meets its own armour, and adds to the rest", function(t)
  local battle, the = open(t, { "a torch 0,0 E" }, { "b foot 1,0 W", "c salamander 1,1 W" })
  t:equal({ the.a:preview(the.b).damage, the.a:preview(the.c).damage }, { 50, 20 })
  battle:add_status(the.a, "fierce")
  t:equal(the.a:stat("fire_damage"), 80)
end)

acies.test("5.2 the reaches hook rules a target out for attacks, targets and the AI alike", function(t)
  local battle, the = open(t, { "a gunner 0,0 E" }, { "b foot 3,0 W", "c foot 2,1 W" })
  t:equal({ the.a:targets(), the.a:best_target() }, { { the.b }, the.b })
  t:equal(ask(battle, the.a, "attack", { attack = the.c }), "out_of_reach")
  battle:remove(the.b)
  t:equal(the.a:best_move({ strike = 1 }).move.y, 1)
end)

acies.test("5.9 targets can be asked of one weapon, whose name must be known", function(t)
  local battle, the = open(t, { "a thrower 0,0 E" }, { "b foot 3,0 W", "c foot 1,0 W" })
  t:equal({ the.a:targets("dart"), the.a:targets("sword") }, { { the.b }, { the.c } })
  stage.fails("did you mean `dart`", battle.attack, battle, the.a, the.b, "darts")
end)
