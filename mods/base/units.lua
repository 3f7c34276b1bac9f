-- Spears counter horse, horse counters missile troops, and missile troops wear down slow foot.
-- Each `cost` is near to what `acies price` finds.

--- A missile weapon that uses the unit's own stats, and a knife for when it runs out.
---@param name string
---@param ammo integer
---@return acies.WeaponDefinition[]
local function missile_and_knife(name, ammo)
  return {
    { name = name, kind = "missile", ammo = ammo },
    { name = "knife", kind = "melee", range = 1, melee_damage = 7, pierce_damage = 0 },
  }
end

acies.register_unit("swordsman", {
  description = "Steady foot, who can dodge out of a bad fight.",
  category = "melee", classes = { "military", "foot_sword" }, formations = "any", default_formation = "closed_line",
  weapon = "melee", cost = 10, hitpoints = 100, initiative = 5, armour_weight = 2,
  melee_damage = 30, melee_armour = 5, pierce_armour = 4, crush_armour = 2,
  skills = { "dodge" },
  sprite = "sword",
})

acies.register_unit("legionary", {
  description = "Throws a pilum as the enemy comes near, and then closes with the sword.",
  category = "melee", classes = { "military", "foot_sword" }, formations = "any", default_formation = "closed_line",
  cost = 12, hitpoints = 100, initiative = 5, armour_weight = 2, melee_armour = 5, pierce_armour = 4, crush_armour = 2,
  weapons = {
    { name = "pilum", kind = "missile", range = 5, min_range = 2, ammo = 1, pierce_damage = 34, accuracy = 0.7 },
    { name = "gladius", kind = "melee", melee_damage = 30 },
  },
  skills = { "dodge" },
  traits = { "throws_first" }, sprite = "pilum",
})

acies.register_unit("spearman", {
  description = "Slow foot, who strike from the second rank and are deadly to horse.",
  category = "melee", classes = { "military", "foot_spear" }, formations = "any", default_formation = "closed_line",
  weapon = "melee", cost = 10, hitpoints = 100, speed = 3, initiative = 4, armour_weight = 3,
  melee_damage = 22, range = 2, melee_armour = 5, pierce_armour = 3, crush_armour = 2,
  counters = { mounted = 2.5 }, sprite = "spear",
})

acies.register_unit("archer", {
  description = "Shoots far, and falls quickly once caught.",
  category = "ranged", classes = { "military", "ranged" }, formations = "any", default_formation = "open_line",
  weapon = "missile", weapons = missile_and_knife("bow", 12), cost = 7, hitpoints = 60, nerve = 8, initiative = 5,
  pierce_damage = 16, range = 9, accuracy = 0.7, armour = 1,
  sprite = "bow",
})

acies.register_unit("javelineer", {
  description = "Runs up, throws hard, and runs off.",
  category = "ranged", classes = { "military", "ranged" }, formations = "any", default_formation = "skirmish",
  weapon = "missile", weapons = missile_and_knife("javelin", 10),
  cost = 8, hitpoints = 65, nerve = 8, speed = 5, initiative = 7, stance = "skirmish",
  pierce_damage = 17, range = 6, accuracy = 0.75, armour = 1,
  sprite = "javelin",
})

acies.register_unit("cavalry", {
  description = "Fast enough to find a flank, and rides down missile troops.",
  category = "melee", classes = { "military", "mounted" }, formations = "any", default_formation = "closed_line",
  weapon = "melee", cost = 20, hitpoints = 170, nerve = 11, speed = 8, sight = 14, initiative = 8, armour_weight = 2,
  melee_damage = 42, melee_armour = 5, pierce_armour = 7, crush_armour = 2,
  counters = { ranged = 2 },
  sprite = "horse",
})

acies.register_unit("horse_archer", {
  description = "Shoots from the saddle, even on the march.",
  category = "ranged", classes = { "military", "mounted", "ranged" }, formations = "any",
  default_formation = "skirmish", stance = "skirmish",
  weapon = "missile", weapons = missile_and_knife("bow", 12),
  cost = 15, hitpoints = 110, nerve = 9, speed = 7, sight = 14, initiative = 8,
  pierce_damage = 22, range = 7, accuracy = 0.7, armour = 2,
  traits = { "attacks_on_the_move" }, sprite = "horse_bow",
})

acies.register_unit("chariot", {
  description = "Strikes hard, even on the march.",
  category = "melee", classes = { "military", "mounted" }, formations = "any",
  weapon = "melee", cost = 18, hitpoints = 200, nerve = 11, speed = 7, initiative = 6, armour_weight = 2,
  melee_damage = 34, crush_damage = 16, melee_armour = 5, pierce_armour = 5, crush_armour = 2,
  counters = { ranged = 1.5 }, traits = { "attacks_on_the_move" }, sprite = "wheel",
})

acies.register_unit("elephant", {
  description = "Crushes what armour would stop, even on the march.",
  category = "melee", classes = { "military", "mounted" }, formations = "any",
  weapon = "melee", cost = 30, hitpoints = 480, nerve = 12, initiative = 2, armour_weight = 3,
  melee_damage = 25, crush_damage = 50, melee_armour = 7, pierce_armour = 4, crush_armour = 6,
  traits = { "attacks_on_the_move" }, sprite = "elephant",
})

acies.register_unit("catapult", {
  description = "Throws a stone every other turn, which also hurts those beside its mark.",
  category = "protected", classes = { "mechanical" }, formations = "any",
  weapon = "missile", cost = 22, hitpoints = 120, nerve = 8, speed = 2, armour_weight = 4,
  crush_damage = 70, splash = 0.6, range = 12, accuracy = 0.6, attack_rate = 0.5, pierce_armour = 12,
  sprite = "catapult",
})

acies.register_unit("healer", {
  description = "Unarmed, and heals friends nearby.",
  category = "protected", classes = { "support", "medic" }, formations = "any",
  cost = 5, hitpoints = 60, nerve = 7, initiative = 5, skills = { "heal" },
  sprite = "cross",
})

acies.register_unit("worker", {
  description = "Unarmed baggage, in need of an escort.",
  category = "protected", classes = { "support" }, formations = { "box", "closed_column", "open_column" },
  default_formation = "closed_column", cost = 2, hitpoints = 50, nerve = 6, initiative = 3,
  sprite = "pick",
})

acies.register_unit("hero", {
  description = "Leads a formation, which then moves at his quick roll.",
  category = "lead", classes = { "hero" }, formations = "any",
  weapon = "melee", cost = 32, hitpoints = 240, nerve = 14, regen = 4, speed = 5, initiative = 10, armour_weight = 2,
  melee_damage = 48, accuracy = 0.9, armour = 8, skills = { "dodge" },
  sprite = "helmet",
})

-- A mod's unit that leaves these out can stand in base's lines.
acies.defaults("unit", { classes = { "military" }, default_formation = "closed_line", cost = 10 })
