-- Losses shake a formation, and quiet steadies it. With no nerve left it breaks, so few fight to the last man.
local nerve = {}

--- What a formation has left, from 1 down to 0.
---@param battle acies.Battle
---@param formation acies.Formation
---@return number
function nerve.of(battle, formation)
  return battle.storage.nerve and battle.storage.nerve[formation] or 1
end

--- Takes nerve away, or with a negative amount gives it back.
---@param battle acies.Battle
---@param formation acies.Formation
---@param amount number
function nerve.shake(battle, formation, amount)
  battle.storage.nerve = battle.storage.nerve or {}
  battle.storage.nerve[formation] = math.max(0, math.min(1, nerve.of(battle, formation) - amount))
end

acies.on("unit_died", function(battle, event)
  local formation = event.formation
  if not formation or not formation.alive then return end
  local shock = 1.5 / (formation.size + 1)
  nerve.shake(battle, formation, formation.commander:has_class("colours") and shock * 0.75 or shock)
end)

acies.on("turn_ended", function(battle)
  for _, formation in ipairs(battle:formations()) do
    if nerve.of(battle, formation) > 0 then
      nerve.shake(battle, formation, -0.03)
    else
      battle:message((formation.name or ("A formation of " .. formation.side)) .. " breaks and runs!")
      local members = formation.members
      formation:disband()
      for _, unit in ipairs(members) do battle:remove(unit) end
    end
  end
end)

acies.register_gauge("nerve", {
  colour = "#e0c060",
  value = function(battle, actor)
    if actor.kind ~= "formation" then return nil end
    local left = nerve.of(battle, actor)
    return { share = left, label = left < 0.5 and "shaken" or "steady" }
  end,
})

return nerve
