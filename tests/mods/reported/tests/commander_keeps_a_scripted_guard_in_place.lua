-- A body that the scenario tells to stand its ground stays there when its side is given the general.
local function strayed(t, commander)
  local battle = t:battle({
    dice = false,
    size = { 50, 60 },
    sides = {
      {
        name = "ours",
        commander = commander,
        formations = {
          { type = "closed_line", at = { 25, 45 }, units = { swordsman = 18 } },
          { name = "guard", type = "box", at = { 10, 55 }, units = { spearman = 12 }, stance = "stand_ground" },
        },
      },
      {
        name = "theirs",
        formations = {
          { type = "closed_line", at = { 25, 5 }, facing = "S", units = { swordsman = 18 }, stance = "stand_ground" },
        },
      },
    },
  })
  local man = battle:formation("guard").commander
  local post = { man.x, man.y }
  battle:run(8)
  return battle:distance(man, post)
end

acies.test("the camp guard stays", function(t)
  t:equal(strayed(t, "general"), 0, "tiles from its post")
end)
acies.test("control: it stays without him", function(t)
  t:equal(strayed(t), 0)
end)
