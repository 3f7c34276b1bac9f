-- How worn down each body of troops is. A body is a loose unit with the trait "cohesive", or a formation that has
-- the trait and a commander who has it. The files in `rules` say what wears it down and what follows.
local stored = require("lib.stored")
local cohesion = {}

acies.register_stat("nerve", { description = "What it takes to break it, or a formation it leads.", default = 10 })

acies.register_status("shaken", { description = "Has lost some cohesion.", penalty = { damage = 0.15 } })
acies.register_status("wavering", { description = "Is close to breaking.", penalty = { damage = 0.35 } })
acies.register_status("broken", {
  description = "Runs, and will neither fight nor obey. May rally once, far from the enemy.",
  ignores_player = true,
  bonus = { speed = 0.25 }, penalty = { attack_rate = 10 },
  hooks = { engaged_by = function() return "none" end, stopped_by = function() return false end },
})

-- Shock runs from 0 to 1, and each third of it is a step down.
cohesion.STEPS = { "shaken", "wavering", "broken" }

--- 0 for a body that has no nerves.
---@param body acies.Actor
---@return number
function cohesion.nerve(body)
  if not body:has_trait("cohesive") then return 0 end
  local commander = body.commander
  if commander then return commander:has_trait("cohesive") and commander:stat("nerve") or 0 end
  return body.kind == "unit" and not body.formation and body:stat("nerve") or 0
end

---@param battle acies.Battle
---@param body acies.Actor
---@return number
function cohesion.shock(battle, body)
  local shocks = battle.storage.shocks
  return shocks and shocks[body] or 0
end

--- Wears a body down. An `amount` of 1 breaks a fresh one of usual nerve, at the end of the turn.
---@param battle acies.Battle
---@param body acies.Actor
---@param amount number
function cohesion.shake(battle, body, amount)
  local nerve = cohesion.nerve(body)
  if nerve == 0 then return end
  local shocks = stored(battle, "shocks")
  shocks[body] = (shocks[body] or 0) + amount * 10 / nerve
end

--- For a body whose men have changed. Their statuses follow at the end of the turn.
---@param battle acies.Battle
---@param body acies.Actor
---@param shock number
function cohesion.set_shock(battle, body, shock)
  stored(battle, "shocks")[body], stored(battle, "steps")[body] = shock, -1
end

--- Takes away some of a body's shock.
---@param battle acies.Battle
---@param body acies.Actor
---@param amount number
function cohesion.hearten(battle, body, amount)
  local shock = cohesion.shock(battle, body)
  if shock > 0 then battle.storage.shocks[body] = math.max(shock - amount, 0) end
end

--- 0 while steady, and otherwise a place in `STEPS`.
---@param shock number
---@return integer
function cohesion.step(shock)
  return math.min(math.floor(shock * 3), 3)
end

--- Gives a unit the status of a step, and no other's.
---@param battle acies.Battle
---@param unit acies.Unit
---@param step integer
function cohesion.show(battle, unit, step)
  for _, status in ipairs(unit.statuses) do
    if status == "base:shaken" or status == "base:wavering" then battle:remove_status(unit, status) end
  end
  if step > 0 then battle:add_status(unit, cohesion.STEPS[step]) end
end

return cohesion
