-- Allies count as friends in every rule, so their deaths and their fresh troops tell on a body as its own side's do.
local function sides(own, other, theirs, key, allied)
  local list = { { name = "ours", team = "a", [key] = own }, { name = "theirs", [key] = theirs } }
  if allied then
    list[3] = { name = "ally", team = "a", [key] = { other } }
  else
    own[#own + 1] = other
  end
  return list
end

local function shock_of_a_death(t, allied)
  local battle = t:battle({
    dice = false,
    size = { 20, 20 },
    sides = sides(
      { { name = "man", type = "swordsman", at = { 10, 10 } } },
      { name = "friend", type = "swordsman", at = { 11, 10 } },
      { { type = "swordsman", at = { 10, 2 } } },
      "units",
      allied
    ),
  })
  battle:damage(battle:unit("friend"), 1000)
  return 1 - (battle:unit("man"):gauge("cohesion") or 1)
end

local function depth_with_a_line_behind(t, allied)
  local function line(name, y, facing)
    return {
      name = name,
      type = "closed_line",
      at = { 30, y },
      facing = facing,
      units = { swordsman = 18 },
      stance = "passive",
    }
  end
  local battle = t:battle({
    dice = false,
    size = { 60, 60 },
    sides = sides(
      { line("first", 31, "N") },
      line("second", 33, "N"),
      { line("enemy", 30, "S") },
      "formations",
      allied
    ),
  })
  return battle:formation("first"):contacts()[1].depth
end

acies.test("a friend who falls beside a man shakes him, whether or not he is an ally", function(t)
  assert(shock_of_a_death(t, false) > 0)
  t:near(shock_of_a_death(t, true), shock_of_a_death(t, false))
end)

acies.test("a line behind another adds to its depth, whether or not it is an ally's", function(t)
  t:equal({ depth_with_a_line_behind(t, false), depth_with_a_line_behind(t, true) }, { 4, 4 })
end)
