-- Fresh troops who come into a fight that is under way dismay the enemy, and put heart into their friends.
local cohesion = require("lib.cohesion")
local stored = require("lib.stored")
local reserves = {}

local UNDER_WAY, DISMAY = 2, 0.18
local HEART, NEAR = 0.18, 10

--- Takes note that one formation has wounded another hand to hand.
---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Formation
function reserves.note_blow(battle, formation, enemy)
  local fighting_since = stored(battle, "fighting_since")
  if fighting_since[formation] then return end
  fighting_since[formation] = battle.turn
  if cohesion.nerve(formation) == 0 or battle.turn - (fighting_since[enemy] or battle.turn) < UNDER_WAY then return end

  battle:log(tostring(formation) .. " comes fresh into the fight", formation)
  cohesion.shake(battle, enemy, DISMAY * math.min(2 * formation.size / enemy.size, 1))
  for _, friend in ipairs(battle:formations(formation.side)) do
    if battle:distance(friend, formation) <= NEAR then cohesion.hearten(battle, friend, HEART) end
  end
end

return reserves
