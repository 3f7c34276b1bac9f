-- tests/balance.rs holds how often each battle is won.
local BATTLES = { "marathon", "leuctra", "cannae", "zama", "cynoscephalae", "carrhae", "pharsalus", "hastings" }

local function opened(t, name, what_if)
  return t:battle({ script = "history:" .. name, sides = {}, settings = { ["history:what_if"] = what_if } })
end

for _, name in ipairs(BATTLES) do
  acies.test(name .. " has 100 to 600 men, and its what-if takes none away and adds none", function(t)
    local battle = opened(t, name, false)
    local changed = opened(t, name, true)
    assert(#battle:units() >= 100 and #battle:units() <= 600, #battle:units() .. " men")
    for _, side in ipairs(battle.sides) do t:equal(#changed:units(side), #battle:units(side), side) end
  end)
end

acies.test("at Cannae the crescent bends back, and the horse comes into the Roman rear", function(t)
  local battle = opened(t, "cannae", false)
  local gauls = battle:formation("Gauls")
  local horse = battle:formation("Spanish horse")
  local first_row = gauls.y
  while #horse:contacts() == 0 or battle.turn < 6 do
    assert(battle.turn < 16, "the horse never came")
    battle:run(1)
  end
  assert(gauls.y >= first_row + 4, "the Gauls are on row " .. gauls.y)
  t:equal({ horse.facing, horse:contacts()[1].enemy.formation.facing }, { "S", "S" })
end)
