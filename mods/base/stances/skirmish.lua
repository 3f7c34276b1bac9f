local search = require("lib.search")
local tactics = require("lib.tactics")

--- Whether an enemy could close to hand to hand from this distance in one move.
---@param enemy acies.Unit
---@param distance integer
---@return boolean
local function threatens(enemy, distance)
  return enemy.weapon == "melee" and distance <= math.ceil(enemy:stat("speed")) + enemy:stat("range")
end

--- A Move short enough to keep the formation's shape and its shots, away from the enemy and from the map's edges.
---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Unit
---@param steps integer
---@return acies.Command?
local function fall_back(battle, formation, enemy, steps)
  local threat, best, most = tactics.mass(battle, enemy, formation.side), nil, -math.huge
  local away, side = battle:direction(threat, formation) or formation.facing, battle:random(2) * 2 - 3
  for _, turn in ipairs({ 0, side, -side, 2 * side, -2 * side }) do
    local place = battle:step(formation, battle:turned(away, turn), steps)
    local room = math.min(place.x, place.y, battle.width - 1 - place.x, battle.height - 1 - place.y, 6)
    local score = math.sqrt((place.x - threat.x) ^ 2 + (place.y - threat.y) ^ 2) + room
    local command = { move = place, facing = formation.facing }
    if score > most and battle:check(command) then best, most = command, score end
  end
  return best
end

---@param battle acies.Battle
---@param formation acies.Formation
---@param aim acies.Place
---@return acies.Command
local function screen(battle, formation, aim)
  local enemy, distance = formation:nearest_enemy()
  local range = formation.commander:stat("range")
  if enemy and distance and distance <= range and threatens(enemy, distance) then
    -- One who has moved can come no nearer this turn, so it is enough to keep him at the end of the range.
    local steps = math.min(formation:steps(), enemy.moved and math.floor(range - distance) or math.huge)
    local retreat = steps > 0 and fall_back(battle, formation, enemy, steps)
    if retreat then return retreat end
  end
  return tactics.assault(formation, aim, 0)
end

acies.register_stance("skirmish", {
  description = "Runs up into range, shoots, falls back out of reach, and comes again.",
  move = function(battle, actor)
    local enemy, distance = actor:nearest_enemy()
    local aim = tactics.ordered_area(actor) or enemy
    if not aim then return tactics.advance(actor, search.goal(battle, actor)) end
    if actor.kind == "formation" then return screen(battle, actor --[[@as acies.Formation]], aim) end
    ---@cast actor acies.Unit
    -- Out of range it runs up whatever the risk. In range, safety comes before the shot.
    local in_range = distance and distance <= actor:stat("range")
    return tactics.manoeuvre(actor, {
      strike = in_range and 4 or 20, threatened = in_range and -5 or -1, engaged = -8, distance = 0.8,
      damage = 0.05, cover = 2, approach = 0.1, toward = aim,
    })
  end,
  attack = tactics.strike,
})
