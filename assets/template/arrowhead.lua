-- Change the drawing below and save. The battle takes the new shape at once.
-- The front is at the top, and `.` is a gap. A slot's letters say who may stand in it: `l` for lead, `m` for melee,
-- `r` for ranged and `p` for protected. Slots with a number are filled first, in that order.
acies.register_formation("arrowhead", {
  description = "A point of swords, with the shooters tucked in behind it.",
  min = 5,
  -- These are fractions, so 0.3 means 30%.
  bonus = { melee_damage = 0.3 },
  penalty = { speed = 0.1 },
  -- Each neighbour lowers an enemy's chance to hit a member by this much.
  support = 0.15,
  shape = [[
    .    .    .    lm1  .    .    .
    .    .    m2   m4   m3   .    .
    .    m5   mr   mrp  mr   m6   .
    m    mr   mrp  mrp  mrp  mr   m
  ]],
})
