local stage = require("stage")

acies.on("unit_stepped", function(battle, event)
  battle.storage[#battle.storage + 1] = battle:unit_at(event.to) == event.unit
end)

acies.test("the unit on the tile of a step is the one that stepped, even through a friend", function(t)
  local battle, the = stage.open(t, { "a foot 0,0", "b foot 1,0", "c foot 0,1", "d foot 1,1" })
  stage.act(battle, the.a, "move", { move = { 2, 0 } })
  t:equal({ unpack(battle.storage) }, { true, true })
  t:equal(battle:unit_at({ 1, 0 }), the.b)
end)
