-- The troops of the eight battles. Each is one of base's with a few numbers changed, and troops that were alike are
-- shared. Base's usual nerve is 10.

-- Spears.
acies.register_unit("hoplite", {
  based_on = "base:spearman", description = "A citizen in bronze, with a great round shield.",
  hitpoints = 110, melee_damage = 24, melee_armour = 6, pierce_armour = 12, cost = 12,
})
acies.register_unit("picked_hoplite", {
  based_on = "hoplite", description = "A Spartiate, or one of the Sacred Band, who has trained all his life.",
  nerve = 13, melee_damage = 27, cost = 16,
})
acies.register_unit("unwilling_hoplite", {
  based_on = "hoplite", description = "An ally who has no wish to die for Sparta.",
  nerve = 6, cost = 8,
})
acies.register_unit("phalangite", {
  based_on = "base:spearman", description = "His pike reaches over two ranks, so long as the ranks hold.",
  range = 3, melee_damage = 24, melee_armour = 4, pierce_armour = 5, cost = 12,
})
acies.register_unit("levy", {
  based_on = "base:spearman", description = "A spear, a light shield and little training.",
  range = 1, hitpoints = 70, melee_damage = 18, melee_armour = 1, pierce_armour = 3, nerve = 7, cost = 6,
  traits = { "sets_spear" }, counters = { mounted = 1.5 },
})
acies.register_unit("persian", {
  based_on = "levy", description = "A Persian or a Saka: brave, and behind a wicker shield.",
  nerve = 11, melee_damage = 24, cost = 9,
})

-- Swords and axes.
acies.register_unit("warrior", {
  based_on = "base:swordsman", description = "A Gaul, a Spaniard or a hired man, with a shield and a sword.",
  pierce_armour = 6,
})
acies.register_unit("legionary", {
  based_on = "base:legionary", description = "A trained legionary, behind his long shield.",
  pierce_armour = 12,
})
acies.register_unit("recruit", {
  based_on = "legionary", description = "A legionary of this year's levy.",
  nerve = 7, cost = 8,
  weapons = {
    { name = "pilum", kind = "missile", range = 5, min_range = 2, ammo = 1, pierce_damage = 26, accuracy = 0.5 },
    { name = "gladius", kind = "melee", melee_damage = 23 },
  },
})
acies.register_unit("veteran", {
  based_on = "legionary", description = "A man of many campaigns, in Roman arms.",
  nerve = 15, melee_armour = 6, cost = 17,
  weapons = {
    { name = "pilum", kind = "missile", range = 5, min_range = 2, ammo = 1, pierce_damage = 34, accuracy = 0.7 },
    { name = "gladius", kind = "melee", melee_damage = 34 },
  },
})
acies.register_unit("veteran_with_pilum", {
  based_on = "base:spearman",
  description = "A veteran who keeps his pilum in his hand, and thrusts it at riders' faces.",
  nerve = 15, speed = 4, melee_damage = 26, melee_armour = 6, pierce_armour = 12, cost = 17, sprite = "pilum",
})
acies.register_unit("housecarl", {
  based_on = "base:swordsman", description = "A household warrior in mail, whose axe can fell a horse.",
  nerve = 13, melee_damage = 34, melee_armour = 7, pierce_armour = 10, cost = 16, traits = { "sets_spear" },
})
acies.register_unit("fyrdman", {
  based_on = "levy", description = "A freeman of the shires, in the shield wall.",
  hitpoints = 100, melee_damage = 25, melee_armour = 4, pierce_armour = 8, nerve = 9, cost = 9, speed = 4,
})
acies.register_unit("mailed_foot", {
  based_on = "base:swordsman", description = "A foot soldier in mail.",
  melee_armour = 6, pierce_armour = 8, cost = 11,
})

-- Bows.
acies.register_unit("bowman", {
  based_on = "base:archer", description = "An archer with a light bow.",
  pierce_damage = 12, cost = 7,
})
acies.register_unit("horse_bowman", {
  based_on = "base:horse_archer", description = "A Parthian, with one quiver.",
  cost = 20,
})
acies.register_unit("supplied_horse_bowman", {
  based_on = "horse_bowman", description = "A Parthian, whose quiver is filled again from a train of camels.",
  weapons = {
    { name = "bow", kind = "missile", ammo = 120 },
    { name = "knife", kind = "melee", range = 1, melee_damage = 7, pierce_damage = 0 },
  },
})

-- Horse.
acies.register_unit("horseman", {
  based_on = "base:cavalry", description = "A practised rider, with a spear and a shield.",
})
acies.register_unit("poor_horseman", {
  based_on = "horseman", description = "A rider who has seldom fought.",
  nerve = 6, melee_damage = 34, cost = 14,
})
acies.register_unit("numidian", {
  based_on = "horseman", description = "A light rider, quick and unarmoured.",
  hitpoints = 140, melee_damage = 34, melee_armour = 3, speed = 9, cost = 16,
})
acies.register_unit("lancer", {
  based_on = "horseman", description = "A knight or a cataphract, in armour on a heavy horse.",
  hitpoints = 190, melee_armour = 8, pierce_armour = 12, nerve = 12, speed = 7, cost = 28,
})
