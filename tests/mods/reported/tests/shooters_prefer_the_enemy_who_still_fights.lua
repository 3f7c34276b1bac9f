-- An archer shoots the swordsman who is coming for him, not a broken man who is running away.
local function first_target(t, harmless)
  local battle = t:battle({
    dice = false,
    size = { 40, 40 },
    settings = { ["base:gives_up_at"] = 0 },
    sides = {
      { name = "ours", units = { { name = "bow", type = "archer", at = { 20, 20 } } } },
      {
        name = "theirs",
        units = {
          { name = "threat", type = "swordsman", at = { 20, 17 }, facing = "S" },
          { name = "harmless", type = "swordsman", at = { harmless and 27 or 39, 20 }, facing = "E" },
        },
      },
    },
  })
  battle:damage(battle:unit("harmless"), 60)
  battle:add_status(battle:unit("harmless"), "broken")
  battle:skip_to(battle:unit("bow"), "attack")
  return battle:unit("bow"):best_attack().attack.name
end

acies.test("the man who can still strike is shot first", function(t)
  t:equal(first_target(t, true), "threat")
end)
acies.test("control: he is shot when the runner is out of range", function(t)
  t:equal(first_target(t, false), "threat")
end)
