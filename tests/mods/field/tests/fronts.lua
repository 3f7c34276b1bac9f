acies.register_unit("post", {
  category = "melee", classes = { "military" }, weapon = "melee", formations = "any", hitpoints = 5000,
  melee_damage = 1,
  speed = 3,
})

local function army(name, y, facing)
  local lines = {}
  for i = 1, 4 do
    lines[i] = { type = "closed_line", at = { 14 * i - 5, y }, facing = facing, units = { post = 25 } }
  end
  return { name = name, formations = lines }
end

acies.test("lines that start face to face meet along their fronts, and none is stuck askew", function(t)
  for seed = 1, 8 do
    local battle = t:battle({ size = { 61, 40 }, sides = { army("ours", 26, "N"), army("theirs", 13, "S") } }, seed)
    battle:run(8)
    for _, formation in ipairs(battle:formations()) do
      local fighting = 0
      for _, unit in ipairs(formation.members) do fighting = fighting + math.min(#unit:targets(), 1) end
      assert(fighting >= 7, ("seed %d: %d men of a line facing %s have anyone to strike"):format(seed, fighting,
        formation.facing))
    end
  end
end)

acies.register_formation("column", { width = 3 })

acies.test("a deep body of archers closes until every rank can shoot", function(t)
  local battle = t:battle({ dice = false, size = { 20, 26 }, sides = {
    { name = "ours", formations = { { name = "bows", type = "column", at = { 10, 18 }, units = { bow = 12 } } } },
    { name = "theirs", units = { { name = "mark", type = "dummy", at = { 10, 6 } } } },
  } })
  assert(battle:formation("bows"):order({ attack_area = battle:unit("mark"), radius = 1 }))
  battle:run(5)
  local shooting = 0
  for _, unit in ipairs(battle:units("ours")) do shooting = shooting + #unit:targets() end
  t:equal(shooting, 12, "archers with a shot")
end)

acies.register_formation("wide", { width = 10 })

acies.test("in a shooting match nobody steps out before the front rank to fill a gap", function(t)
  local battle = t:battle({ size = { 24, 24 }, sides = {
    { name = "ours", formations = { { name = "a", type = "wide", at = { 12, 14 }, units = { bow = 40 },
      stance = "stand_ground" } } },
    { name = "theirs", formations = { { name = "b", type = "wide", at = { 12, 9 }, facing = "S", units = { bow = 40 },
      stance = "stand_ground" } } },
  } })
  for _ = 1, 8 do
    battle:run(1)
    for _, unit in ipairs(battle:units("ours")) do assert(unit.y >= 14, "an archer stands before the line") end
  end
end)
