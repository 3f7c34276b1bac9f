local scout = {}

--- The nearest seen enemy within a radius that passes a test, and how far off it is.
---@param battle acies.Battle
---@param actor acies.Actor
---@param radius integer
---@param wanted fun(enemy: acies.Unit): any
---@return acies.Unit? enemy
---@return integer? distance
function scout.nearest(battle, actor, radius, wanted)
  local nearest = nil
  local least_distance = nil
  for _, enemy in ipairs(battle:enemies_near(actor, radius, actor.side)) do
    local distance = battle:distance(actor, enemy)
    local is_nearer = not nearest or distance < least_distance
    if is_nearer and wanted(enemy) then
      nearest = enemy
      least_distance = distance
    end
  end
  return nearest, least_distance
end

--- Where to go with no enemy in sight: the scenario's objective, or else the middle of the map.
---@param battle acies.Battle
---@return acies.Place
function scout.goal(battle)
  return battle.storage.goal or { math.floor(battle.width / 2), math.floor(battle.height / 2) }
end

return scout
