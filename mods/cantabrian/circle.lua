local AT_THE_FRONT = { bonus = { attack_rate = 1 } }

acies.register_formation("circle", {
  name = "Cantabrian Circle",
  description = "A turning ring of riders. Those at its front shoot twice, and missiles find it hard to hit.",
  min = 6, classes = { "mounted" },
  traits = { "all_round" },
  bonus = { pierce_armour = 1 }, penalty = { melee_armour = 0.3 },
  stance = "skirmish",
  -- The fill order runs clockwise, so the next slot is also the next place on the ring.
  shape = [[
    .    r1   r2   r3   .
    r12  .    .    .    r4
    r11  .    .    .    r5
    r10  .    .    .    r6
    .    r9   r8   r7   .
  ]],
  slots = { AT_THE_FRONT, AT_THE_FRONT, AT_THE_FRONT },
})

--- Every rider takes the place of the one ahead, so no one of them stays nearest to the enemy.
---@param formation acies.Formation
local function wheel(formation)
  local riders = formation.members
  for i = #riders - 1, 1, -1 do
    formation:swap(riders[#riders], riders[i])
  end
end

acies.on("turn_ended", function(battle)
  for _, formation in ipairs(battle:formations()) do
    -- A swap ignores engagement, so the ring must stop by itself once it is caught.
    if formation.type == "cantabrian:circle" and #formation:engaged() == 0 then
      wheel(formation)
    end
  end
end)
