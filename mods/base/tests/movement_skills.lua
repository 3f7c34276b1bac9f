acies.register_status("signalled", {})

acies.register_skill("signal", {
  phase = "move", cooldown = 5,
  use = function(battle, actor)
    for _, unit in ipairs(actor.members or { actor }) do
      battle:add_status(unit, "signalled", 5)
    end
  end,
  score = function() return 1 end,
})

acies.register_unit("porter", { based_on = "worker", formations = "any" })
acies.register_unit("signalling_porter", { based_on = "porter", skills = { "signal" } })
acies.register_unit("signalling_archer", { based_on = "archer", skills = { "signal" } })
acies.register_formation("train", { min = 4, width = 2 })
acies.register_formation("signalling_train", { based_on = "train", skills = { "signal" } })

--- Checks that troops use their skill in the first turn under every stance, with an enemy in sight and with none.
local function check_every_stance(t, troops)
  for _, stance in ipairs({ "aggressive", "defensive", "skirmish", "stand_ground" }) do
    for _, enemy_x in ipairs({ 10, 78 }) do
      local placed = { type = troops.type, units = troops.units, at = { 4, 5 }, stance = stance }
      local battle = t:battle({ size = { 80, 11 }, dice = false, sides = {
        { name = "ours", [troops.units and "formations" or "units"] = { placed } },
        { name = "theirs", units = { { type = "spearman", at = { enemy_x, 5 }, stance = "passive" } } },
      } })
      battle:run(1)
      local has_signalled = battle:units("ours")[1]:has_status("signalled")
      assert(has_signalled, ("no skill was used under %s with the enemy at %d"):format(stance, enemy_x))
    end
  end
end

acies.test("an unarmed unit uses its movement skill", function(t)
  check_every_stance(t, { type = "signalling_porter" })
end)

acies.test("an armed unit uses its movement skill", function(t)
  check_every_stance(t, { type = "signalling_archer" })
end)

acies.test("an unarmed formation uses its members' movement skills", function(t)
  check_every_stance(t, { type = "train", units = { signalling_porter = 4 } })
end)

acies.test("an unarmed formation uses its own movement skill", function(t)
  check_every_stance(t, { type = "signalling_train", units = { porter = 4 } })
end)
