-- Each man who breaks frightens the friends around him, so a man feels a rout by the share of his neighbours in it.
local register_numbers = require("lib.numbers")

-- That rule sets men running as the turn ends, so it has to run first.
require("rules.rout")

register_numbers("Rout", nil, {
  panic_stress = { 2, "The stress of one man's flight, which the friends near him share." },
  panic_in_ranks = { 0.4, "The part of it that is felt by men in formation." },
  panic_range = { 10, "How far the sight of a man who breaks is felt." },
})

acies.register_meter("seen_to_run", { description = "Its friends have seen it begin to run." })

---@param battle acies.Battle
---@param runners acies.Unit[]
local function frighten_friends_of(battle, runners)
  local range = acies.setting("panic_range") --[[@as number]]
  local stress = acies.setting("panic_stress")
  for _, runner in ipairs(runners) do
    -- Friends who run take their share too, though they have no use for it.
    local side = runner.side
    local friends = battle:count_near(runner, range, { allied_with = side })
    local standing = battle:units_near(runner, range, { allied_with = side, flees = false })
    battle:add_meter(standing, "fright", stress / math.max(friends, 1))
  end

  local share = acies.setting("panic_in_ranks")
  for _, formation in ipairs(battle:formations()) do
    battle:set_meter(formation, "fright", share * formation:meter("fright"))
  end
end

---@param battle acies.Battle
local function spread_panic(battle)
  battle:set_meter({ flees = false, meter = "seen_to_run" }, "seen_to_run", 0)

  local new_runners = {}
  for _, runner in ipairs(battle:actors({ flees = true })) do
    if runner:meter("seen_to_run") == 0 then new_runners[#new_runners + 1] = runner end
  end
  if #new_runners == 0 then return end

  battle:set_meter(new_runners, "seen_to_run", 1)
  frighten_friends_of(battle, new_runners)
end

acies.register_rule("panic", {
  description = "Men who break frighten the friends around them.",
  on = { turn_ended = spread_panic },
})
