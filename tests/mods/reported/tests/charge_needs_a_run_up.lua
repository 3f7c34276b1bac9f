-- A rider who begins the turn beside an enemy gets no charge by sidling round him.
local function gain(t, from)
  local battle = t:battle({
    dice = false,
    size = { 20, 20 },
    sides = {
      { name = "ours", units = { { name = "horse", type = "cavalry", at = from } } },
      {
        name = "theirs",
        units = { { name = "foot", type = "elephant", at = { 10, 10 }, facing = "N", stance = "passive" } },
      },
    },
  })
  local horse, foot = battle:unit("horse"), battle:unit("foot")
  local plain = horse:preview(foot).damage
  battle:skip_to(horse, "move")
  assert(battle:play({ move = { 11, 9 }, facing = "SW" }))
  return horse:preview(foot).damage / plain, horse.walked
end

acies.test("from one corner of him to the other is no charge", function(t)
  local factor, walked = gain(t, { 9, 11 })
  t:near(factor, 1, "damage against a standing blow's, after " .. walked .. " tiles")
end)
acies.test("control: nor is one step", function(t)
  t:near((gain(t, { 11, 10 })), 1)
end)
