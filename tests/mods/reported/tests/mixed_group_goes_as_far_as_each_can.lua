-- Foot and horse sent together into a marsh that is closed to horse: the foot go in, and the horse come to its edge.
acies.register_terrain("marsh", { symbol = "%", closed_to = { "mounted" } })

local function send(t, companion)
  local rows = {}
  for y = 0, 29 do
    rows[y + 1] = (y <= 12 and "%" or "."):rep(30)
  end
  local battle = t:battle({
    dice = false,
    terrain = rows,
    legend = { ["%"] = "reported:marsh" },
    sides = {
      {
        name = "ours",
        units = {
          { name = "foot", type = "swordsman", at = { 14, 26 }, stance = "passive" },
          { name = "other", type = companion, at = { 15, 26 }, stance = "passive" },
        },
      },
    },
  })
  local _, _, why = battle:order(battle:units("ours"), { move = { 15, 5 } })
  battle:run(10)
  local foot, other = battle:unit("foot"), battle:unit("other")
  assert(
    foot.y <= 7 and other.y <= 15,
    ("the foot is at y=%d and the other at y=%d: %s"):format(foot.y, other.y, why or "")
  )
end

acies.test("a rider in the group does not keep the foot at home", function(t)
  send(t, "cavalry")
end)
acies.test("control: two men on foot go", function(t)
  send(t, "spearman")
end)
