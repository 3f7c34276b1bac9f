acies.test("Green arrives on turn 5, as Red's ally", function(t)
  local battle = t:battle("farm")
  battle:run(3)
  t:equal(#battle:units("Green"), 0)
  battle:run(1)
  t:equal(#battle:units("Green"), 12)
  assert(battle:allied("Green", "Red"))
end)

acies.test("five turns in the yard win the day", function(t)
  local battle = t:battle("farm")
  assert(battle:spawn({ type = "fusilier", side = "Blue", at = { 17, 11 } }))
  while not battle.over do battle:play() end
  t:equal({ battle.winner, battle.turn }, { "Blue", 5 })
end)

acies.test("either side can win, by turn 30", function(t)
  local wins = { Red = 0, Blue = 0 }
  for seed = 1, 20 do
    local battle = t:battle("farm", seed)
    battle:run(30)
    wins[assert(battle.winner)] = wins[battle.winner] + 1
  end
  assert(wins.Red >= 3 and wins.Blue >= 3)
end)
