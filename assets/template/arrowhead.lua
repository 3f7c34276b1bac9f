-- Change the drawing and save: a running battle takes the new shape at once.
-- The front is at the top. A slot's letters say who may stand there (lead, melee, ranged, protected), its number
-- when it is filled, and `.` is a gap.
acies.register_formation("arrowhead", {
  description = "A point of swords, with the shooters tucked in behind it.",
  min = 5,
  -- Fractions: 0.3 is 30%.
  bonus = { melee_damage = 0.3 },
  penalty = { speed = 0.1 },
  -- What each neighbour takes from an enemy's chance to hit a member.
  support = 0.15,
  shape = [[
    .    .    .    lm1  .    .    .
    .    .    m2   m4   m3   .    .
    .    m5   mr   mrp  mr   m6   .
    m    mr   mrp  mrp  mrp  mr   m
  ]],
})
