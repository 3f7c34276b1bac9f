-- Shooters who stand above the enemy wait for him there, for as long as he is in range or keeps coming.
local register_numbers = require("lib.numbers")
local stored = require("lib.stored")

local numbers = register_numbers("All stances", "hilltop", {
  patience = { 4, "Shooters on a hill wait this many turns for an enemy who comes no nearer.", whole = true },
})

--- Whether shooters should stay where they are and not go to meet an enemy.
---@param battle acies.Battle
---@param actor acies.Actor
---@param enemy acies.Unit
---@return boolean
return function(battle, actor, enemy)
  local shooter = actor.commander or actor
  if shooter.weapon ~= "missile" then return false end

  local height = battle:terrain(actor).elevation
  if height == 0 or height <= battle:terrain(enemy).elevation then return false end
  if shooter:best_target() then return true end

  -- The wait starts again whenever they climb higher or the enemy comes nearer.
  local watches = stored(battle, "hilltops")
  local watch = watches[actor]
  if not watch or height > watch.height or battle:distance(watch, enemy) < watch.distance then
    watch = { x = actor.x, y = actor.y, height = height, distance = battle:distance(actor, enemy), turn = battle.turn }
    watches[actor] = watch
  end
  return battle.turn < watch.turn + numbers.patience
end
