-- At the end of each turn a body takes the step that its shock comes to. Out of the fight, it recovers.
local cohesion = require("lib.cohesion")
local front = require("lib.front")
local rout = require("rules.rout")
local stored = require("lib.stored")

local RECOVERY, SAFE_DISTANCE = 0.04, 3
-- Each turn in which it is held in front and struck from elsewhere.
local TWO_FRONTS = 0.12

acies.register_status("beset", { description = "Fights on two fronts.", penalty = { damage = 0.5 } })

---@param battle acies.Battle
local function punish_two_fronts(battle)
  for formation, turn in pairs(battle.storage.outflanked or {}) do
    if turn == battle.turn and cohesion.nerve(formation) > 0 and front.is_held(battle, formation) then
      local is_news = not formation.members[1]:has_status("beset")
      if is_news then battle:log(tostring(formation) .. " is caught on two fronts", formation) end
      cohesion.shake(battle, formation, TWO_FRONTS)
      for _, unit in ipairs(formation.members) do battle:add_status(unit, "beset", 2) end
    end
  end
  battle.storage.outflanked = nil
end

acies.on("turn_ended", function(battle)
  local shocks = battle.storage.shocks
  if not shocks then return end
  punish_two_fronts(battle)
  local steps, breaking = stored(battle, "steps"), {}
  for body, shock in pairs(shocks) do
    if not body.alive or body.formation or shock == 0 and steps[body] == 0 then
      shocks[body], steps[body] = nil, nil
    elseif shock >= 1 then
      if not (body.kind == "unit" and body:has_status("broken")) then breaking[#breaking + 1] = body end
    else
      local _, distance = body:nearest_enemy(false, "broken")
      if (distance or math.huge) > SAFE_DISTANCE then cohesion.hearten(battle, body, RECOVERY) end
      local step = cohesion.step(shocks[body])
      if step ~= (steps[body] or 0) then
        for _, unit in ipairs(body.members or { body }) do cohesion.show(battle, unit, step) end
      end
      steps[body] = step
    end
  end
  rout.carry_on(battle, breaking)
end)
