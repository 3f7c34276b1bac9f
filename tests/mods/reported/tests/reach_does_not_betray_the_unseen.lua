-- The tiles that a unit is told it can reach are the same whether or not an enemy it cannot see stands among them.
local function scout_of(t, foe_at)
  local rows = {}
  for y = 0, 29 do
    rows[y + 1] = (y == 17 and "f" or "."):rep(30)
  end
  local battle = t:battle({
    dice = false,
    terrain = rows,
    sides = {
      { name = "ours", units = { { name = "scout", type = "cavalry", at = { 15, 20 } } } },
      {
        name = "theirs",
        units = { { name = "foe", type = "swordsman", at = foe_at, facing = "S", stance = "passive" } },
      },
    },
  })
  assert(not battle:sees("ours", battle:unit("foe")), "set-up: he should be unseen")
  battle:skip_to(battle:unit("scout"), "move")
  return battle, battle:unit("scout")
end

local function reach(t, foe_at)
  return #select(2, scout_of(t, foe_at)):reachable()
end

acies.test("an ambusher behind the trees leaves no hole", function(t)
  t:equal(reach(t, { 15, 15 }), reach(t, { 1, 1 }), "tiles in reach")
end)
acies.test("control: two far places give the same reach", function(t)
  t:equal(reach(t, { 28, 1 }), reach(t, { 1, 1 }))
end)
