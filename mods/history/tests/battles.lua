-- Each battle comes out as it did, and for its reason. docs/history.md has the figures on more seeds.
local SEEDS = 6

local function wins(t, name, what_if)
  local count = 0
  for seed = 1, SEEDS do
    local scenario = { script = "history:" .. name, sides = {}, settings = { ["history:what_if"] = what_if } }
    local battle = t:battle(scenario, seed)
    while not battle.over do battle:run(10) end
    if battle.winner == battle.sides[1] then count = count + 1 end
  end
  return count
end

local BATTLES = { "marathon", "leuctra", "cannae", "zama", "cynoscephalae", "carrhae", "pharsalus", "hastings" }

for _, name in ipairs(BATTLES) do
  acies.test(name .. " is mostly won by the side that won it", function(t)
    local count = wins(t, name, false)
    assert(count >= 4, count .. " wins")
  end)

  acies.test(name .. " is not, without the thing to which the victory is credited", function(t)
    local count = wins(t, name, true)
    assert(count <= 3, count .. " wins")
  end)
end
