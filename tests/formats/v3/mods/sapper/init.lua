-- Changes the ground each turn, so that the save of version 3 holds maps that are only changes.
acies.on("turn_ended", function(battle)
  battle:set_terrain({ 12 + battle.turn, 7 }, "forest")
  battle:log("A tree is planted", battle:unit("scout"))
end)
