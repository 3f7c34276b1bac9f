-- A formation that has lost half its men to arrows is no longer steady.
local function cohesion_at_half(t, attackers)
  local battle = t:battle({
    size = { 40, 40 },
    seed = 3,
    sides = {
      { name = "ours", formations = { attackers } },
      {
        name = "theirs",
        formations = {
          {
            name = "line",
            type = "closed_line",
            at = { 20, 16 },
            facing = "S",
            units = { swordsman = 20 },
            stance = "passive",
          },
        },
      },
    },
  })
  while #battle:units("theirs") > 10 and battle:formation("line") and not battle.over do
    battle:run(1)
  end
  local line = battle:formation("line")
  return line and line:gauge("cohesion") or 0
end

acies.test("ten of twenty shot dead: the rest are at least shaken", function(t)
  local left =
    cohesion_at_half(t, { type = "open_line", at = { 20, 22 }, units = { archer = 10 }, stance = "stand_ground" })
  assert(left <= 2 / 3, ("it has %.0f%% of its cohesion"):format(100 * left))
end)
acies.test("control: so they are when ten swordsmen do it", function(t)
  assert(cohesion_at_half(t, { type = "closed_line", at = { 20, 22 }, units = { swordsman = 10 } }) <= 2 / 3)
end)
