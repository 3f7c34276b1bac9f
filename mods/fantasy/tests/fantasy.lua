local function field(t, own, enemies, terrain)
  return t:battle({ size = not terrain and { 20, 9 } or nil, terrain = terrain, dice = false, sides = {
    { name = "Tower", units = own }, { name = "Raiders", units = enemies },
  } })
end

acies.test("a fireball burns its whole area, and a drake hardly at all", function(t)
  local battle = field(t, { { name = "mage", type = "mage", at = { 1, 4 } } }, {
    { name = "man", type = "swordsman", at = { 6, 4 }, stance = "passive" },
    { name = "drake", type = "drake", at = { 7, 5 }, stance = "passive" },
    { name = "far", type = "swordsman", at = { 8, 4 }, stance = "passive" },
  })
  battle:unit("mage"):order({ skill = "fireball", target = { 6, 4 } })
  battle:run(1)
  t:equal({ battle:unit("man").hp, battle:unit("drake").hp, battle:unit("far").hp }, { 55, 288.75, 100 })
end)

acies.test("a drake crosses a river that has no ford", function(t)
  local river = "......~~~......"
  local battle = field(t, { { name = "drake", type = "drake", at = { 1, 1 } } },
    { { name = "prey", type = "archer", at = { 12, 1 }, stance = "passive" } }, { river, river, river })
  battle:run(4)
  t:equal(battle.winner, "Tower")
end)
