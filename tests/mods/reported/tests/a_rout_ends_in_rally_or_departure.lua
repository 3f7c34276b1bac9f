-- Men who break for good leave the field; they do not stand on it for ever.
local function left_standing(t, breaks)
  local battle = t:battle({
    dice = false,
    size = { 40, 40 },
    settings = { ["base:gives_up_at"] = 0 },
    sides = {
      {
        name = "ours",
        units = { { type = "hero", at = { 1, 1 }, stance = "passive" } },
        formations = {
          { name = "line", type = "closed_line", at = { 20, 14 }, units = { swordsman = 12 }, stance = "passive" },
        },
      },
      { name = "theirs", units = { { type = "swordsman", at = { 20, 10 }, facing = "S", stance = "passive" } } },
    },
  })
  for _ = 1, breaks do
    for _, unit in ipairs(assert(battle:formation("line"), "set-up: no line").members) do
      battle:heal(unit, 100)
      battle:damage(unit, 80)
    end
    battle:run(8)
  end
  battle:run(40)
  local count = 0
  for _, unit in ipairs(battle:units("ours")) do
    count = count + (unit:has_status("broken") and 1 or 0)
  end
  return count
end

acies.test("forty turns after its second rout, nobody of a body is still running", function(t)
  t:equal(left_standing(t, 2), 0, "broken men on the field")
end)
acies.test("control: nor after its first", function(t)
  t:equal(left_standing(t, 1), 0)
end)
