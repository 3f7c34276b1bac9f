local nerve = require("nerve")

-- The nerve that a volley takes from the formation that it is fired at.
local VOLLEY_SHOCK = 0.1

acies.register_status("presenting", { description = "Firing at the word of command.", bonus = { accuracy = 0.75 } })

--- A man who cannot reach the target, or finds him down, picks another.
---@param battle acies.Battle
---@param unit acies.Unit
---@param target acies.Unit
local function fire(battle, unit, target)
  battle:add_status(unit, "presenting", 1)
  if battle:attack(unit, target, "musket") then return end

  local other = unit:best_target()
  if other then battle:attack(unit, other, "musket") end
end

acies.register_skill("volley", {
  description = "The whole line fires at once, which hits harder and shakes the enemy.",
  phase = "attack", target = "enemy", range = 4, cooldown = 3,
  -- With the enemy among them, men use the bayonet and do not wait for orders.
  can_use = function(_, line, target)
    if #line:engaged() > 0 then return false end
    for _, unit in ipairs(line.members) do
      for _, enemy in ipairs(unit:targets("musket")) do
        if enemy == target then return true end
      end
    end
  end,
  use = function(battle, line, target)
    if target.formation then
      nerve.shake(battle, target.formation, VOLLEY_SHOCK)
    end
    for _, unit in ipairs(line.members) do
      if unit.weapon == "missile" then fire(battle, unit, target) end
    end
  end,
  score = function(_, _, target) return 2 - target.health end,
})
