local SEEDS = 20

--- How many battles Rome wins, when `command` gives its orders before each turn.
local function wins(t, command)
  local count = 0
  for seed = 1, SEEDS do
    local battle = t:battle("demo", seed)
    local hastati = battle:formation("Hastati")
    local equites = battle:formation("Equites")
    local warband = battle:formation("Warband")
    while not battle.winner and battle.turn < 60 do
      if hastati.alive and equites.alive and warband.alive then command(battle, hastati, equites, warband) end
      battle:run(1)
    end
    if battle.winner == "Rome" then count = count + 1 end
  end
  return count
end

acies.test("a plain attack loses the demo", function(t)
  local count = wins(t, function(_, hastati, equites, warband)
    hastati:order({ attack_area = warband, radius = 8 })
    equites:order({ attack_area = warband, radius = 8 })
  end)
  assert(count <= SEEDS / 4, count .. " wins")
end)

acies.test("horse sent over the upper ford into the flank wins the demo", function(t)
  local count = wins(t, function(battle, hastati, equites, warband)
    if battle.turn == 1 then assert(equites:order({ move = { 23, 1 }, via = { { 12, 1 } }, facing = "S" })) end
    hastati:order({ attack_area = warband, radius = 8 })
  end)
  assert(count >= SEEDS * 0.6, count .. " wins")
end)
