-- How near each body of troops is to breaking. A body is a formation or a loose unit.
--
-- Every man keeps his own shock, and a body's is the mean of its men's, so no change of formation can shed any.
-- During a turn the rules lay stress on the men. At its end, `rules/cohesion.lua` tests whether that turns into shock.
local old_saves = require("lib.old_saves")

local cohesion = {}

local USUAL_NERVE = 10
-- Stress is divided by nerve, so nerve never counts as less than this.
local LEAST_NERVE = 0.1
-- A commander lends his nerve in full to this many men. In a larger formation it is spread more thinly.
local MEN_LED_IN_FULL = 12
-- The mean of many equal numbers can fall short of them by a rounding error.
local ROUNDING_ERROR = 1e-9

acies.register_stat("nerve", { description = "What it takes to break it.", default = USUAL_NERVE })

acies.register_meter("shock", { description = "Cohesion that has been lost. A body breaks at 1.", max = 10 })

-- Each kind of stress has a meter, and the words that Inspect shows for it.
cohesion.STRESSES = {
  { meter = "base:wounds", words = "wounds and deaths" },
  { meter = "base:outflanked", words = "blows on a flank or the rear" },
  { meter = "base:outnumbered", words = "being outnumbered" },
  { meter = "base:driven_back", words = "being pushed back" },
  { meter = "base:fright", words = "friends who run" },
}
for _, stress in ipairs(cohesion.STRESSES) do
  local description = "This turn's stress from " .. stress.words .. "."
  acies.register_meter(stress.meter:match(":(.+)"), { description = description, max = 100 })
end

-- A body goes down a step for each third of its cohesion that it loses. Each step has a status.
cohesion.STEPS = { "shaken", "wavering", "broken" }
cohesion.WAVERING = 2
cohesion.BROKEN = 3

acies.register_status("shaken", { description = "Has lost some cohesion.", penalty = { damage = 0.1 } })
acies.register_status("wavering", { description = "Is close to breaking.", penalty = { damage = 0.25 } })
acies.register_status("broken", {
  description = "Runs, and will neither fight nor obey. May rally once, far from the enemy.",
  flees = true, can_attack = false, ignores_player = true,
})

---@param body acies.Actor
---@return boolean
function cohesion.is_fearless(body)
  if body:has_trait("fearless") then return true end
  if body.kind == "unit" or not body.alive then return false end
  if not body.commander:has_trait("fearless") then return false end

  for _, unit in ipairs(body.members) do
    if not unit:has_trait("fearless") then return false end
  end
  return true
end

--- The men of a body who are not fearless.
---@param body acies.Actor
---@return acies.Unit[]
function cohesion.fearful_men(body)
  local men = {}
  for _, unit in ipairs(body.members or { body }) do
    if not unit:has_trait("fearless") then men[#men + 1] = unit end
  end
  return men
end

--- The mean nerve of its men as a multiple of the usual. A braver commander lends his to those near him.
---@param body acies.Actor
---@return number
function cohesion.courage(body)
  local nerve = body:stat("nerve")
  local commander = body.commander
  if commander then
    local extra_nerve = math.max(commander:stat("nerve") - nerve, 0)
    nerve = nerve + extra_nerve * math.min(MEN_LED_IN_FULL / body.size, 1)
  end
  return math.max(nerve, LEAST_NERVE) / USUAL_NERVE
end

--- A body's shock, from 0 when it is fresh to 1 when it breaks.
---@param battle acies.Battle
---@param body acies.Actor
---@return number
function cohesion.shock(battle, body)
  return body:meter("shock") + old_saves.shock(battle, body)
end

--- Wears a body down, with no test. An `amount` of 1 breaks a fresh one of usual nerve, at the end of the turn.
---@param battle acies.Battle
---@param body acies.Actor
---@param amount number
function cohesion.shake(battle, body, amount)
  if not cohesion.is_fearless(body) then
    battle:add_meter(body, "shock", amount / cohesion.courage(body))
  end
end

--- Takes away some of a body's shock.
---@param battle acies.Battle
---@param body acies.Actor
---@param amount number
function cohesion.hearten(battle, body, amount)
  battle:add_meter(body, "shock", -amount)
end

--- The step that so much shock puts a body on: 0 while it is steady, and otherwise an index into `STEPS`.
---@param shock number
---@return integer
function cohesion.step(shock)
  return math.min(math.floor(shock * cohesion.BROKEN + ROUNDING_ERROR), cohesion.BROKEN)
end

return cohesion
