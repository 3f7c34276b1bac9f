-- Each man who breaks frightens the friends around him, so a man feels a rout by the share of his neighbours in it.
local cohesion = require("lib.cohesion")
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
    local friends = cohesion.friends_near(battle, runner, range)
    battle:add_meter(friends, "fright", stress / math.max(#friends, 1))
  end

  local share = acies.setting("panic_in_ranks")
  for _, formation in ipairs(battle:formations()) do
    battle:set_meter(formation, "fright", share * formation:meter("fright"))
  end
end

---@param battle acies.Battle
local function spread_panic(battle)
  local runners = {}
  local new_runners = {}
  for _, actor in ipairs(battle:actors()) do
    local has_been_seen = actor:meter("seen_to_run") > 0
    if actor.flees then
      runners[#runners + 1] = actor
      if not has_been_seen then new_runners[#new_runners + 1] = actor end
    elseif has_been_seen then
      battle:set_meter(actor, "seen_to_run", 0)
    end
  end
  if #new_runners == 0 then return end

  battle:set_meter(new_runners, "seen_to_run", 1)
  frighten_friends_of(battle, new_runners)
  -- Men who run take no test, so their fright would otherwise be waiting for them when they rally.
  battle:set_meter(runners, "fright", 0)
end

acies.register_rule("panic", {
  description = "Men who break frighten the friends around them.",
  on = { turn_ended = spread_panic },
})
