-- Losses shake a formation, and quiet steadies it. With no nerve left it breaks, so few fight to the last man.
local nerve = {}

-- A death costs this many times the dead man's share of the formation, and less while the colours lead it.
local DEATH_SHOCK = 1.5
local WITH_COLOURS = 0.75
-- The nerve that comes back each turn.
local RECOVERY = 0.03
-- Below this, the gauge says "shaken".
local SHAKEN = 0.5

--- What a formation has left, from 1 down to 0.
---@param battle acies.Battle
---@param formation acies.Formation
---@return number
function nerve.of(battle, formation)
  local nerves = battle.storage.nerve
  if not nerves then return 1 end
  return nerves[formation] or 1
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

  local shock = DEATH_SHOCK / (formation.size + 1)
  if formation.commander:has_class("colours") then
    shock = shock * WITH_COLOURS
  end
  nerve.shake(battle, formation, shock)
end)

--- A formation that breaks leaves the field at once.
---@param battle acies.Battle
---@param formation acies.Formation
local function rout(battle, formation)
  local name = formation.name or ("A formation of " .. formation.side)
  battle:message(name .. " breaks and runs!")

  local members = formation.members
  formation:disband()
  for _, unit in ipairs(members) do
    battle:remove(unit)
  end
end

acies.on("turn_ended", function(battle)
  for _, formation in ipairs(battle:formations()) do
    if nerve.of(battle, formation) > 0 then
      nerve.shake(battle, formation, -RECOVERY)
    else
      rout(battle, formation)
    end
  end
end)

acies.register_gauge("nerve", {
  colour = "#e0c060",
  value = function(battle, actor)
    if actor.kind ~= "formation" then return nil end
    local left = nerve.of(battle, actor)
    return { share = left, label = left < SHAKEN and "shaken" or "steady" }
  end,
})

return nerve
