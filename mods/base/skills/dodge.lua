-- The engine asks `engaged_by` about each enemy that engages a unit where it stands, and leaves out of that
-- move any enemy for which the answer is "none". Other enemies' tiles still end the move.
acies.register_status("dodging", {
  description = "Its next move this turn is free of the enemies that engage it.",
  hooks = {
    engaged_by = function(_, context)
      if not context.unit.moved then return "none" end
    end,
  },
})

acies.register_skill("dodge", {
  description = "Frees this move from the enemies that engage the unit now. It keeps its attack.",
  phase = "move", cooldown = 3,
  use = function(battle, unit)
    battle:add_status(unit, "dodging", 1)
  end,
  -- A member who slipped away would leave a hole in its line.
  score_members = false,
  -- It is worth using when outnumbered, or to get behind an enemy who has moved and so cannot turn.
  score = function(_, unit)
    local engagers = unit:engagers()
    if #engagers >= 2 then return #engagers end
    if engagers[1] and engagers[1].moved then return 1 end
    return 0
  end,
})
