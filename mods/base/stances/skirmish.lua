local aggressive = require("stances.aggressive")
local search = require("lib.search")
local tactics = require("lib.tactics")

-- It starts to veer when it is this near to the edge of the map.
local ELBOW_ROOM = 6

--- A Move short enough to keep the formation's shape and its shots, away from the enemy and from the map's edges.
---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Unit
---@param steps integer
---@return acies.Command?
local function fall_back(battle, formation, enemy, steps)
  local away = battle:direction(tactics.mass(battle, enemy, formation.side), formation) or formation.facing
  local side, best, most = battle:random(2) * 2 - 3, nil, -math.huge
  for _, turn in ipairs({ 0, side, -side, 2 * side, -2 * side }) do
    local way = battle:turned(away, turn)
    local place, beyond = battle:step(formation, way, steps), battle:step(formation, way, steps + ELBOW_ROOM)
    local overrun = math.max(-beyond.x, beyond.x + 1 - battle.width, 0)
      + math.max(-beyond.y, beyond.y + 1 - battle.height, 0)
    local score = -overrun - turn * turn
    local command = { move = place, facing = formation.facing }
    if score > most and battle:check(command) then best, most = command, score end
  end
  return best
end

---@param battle acies.Battle
---@param formation acies.Formation
---@param aim acies.Place
---@return acies.Command?
local function screen(battle, formation, aim)
  local enemy, distance = formation:nearest_enemy()
  local command = tactics.assault(formation, aim, 0)
  -- Keeping its distance from one whom it cannot see to shoot would be a stand-off.
  if not enemy or enemy.weapon ~= "melee" or not battle:clear_line(formation.commander, enemy) then return command end
  -- As far off as lets both ranks shoot. An enemy who has yet to move is left to walk into range.
  local range = math.floor(formation.commander:stat("range"))
  local gap = math.max(range - 1, 1)
  if not (enemy.moved or distance > range and tactics.impatient(battle)) then gap = gap + enemy:steps() end
  if distance < gap then
    local back = fall_back(battle, formation, enemy, math.min(formation:steps(), gap - distance))
    return tactics.because(battle, formation, back and "giving ground: they are near" or "cornered", back or command)
  end
  command.advance = distance - gap
  return tactics.because(battle, formation, "shooting from the edge of its range", command)
end

---@param actor acies.Actor
---@return boolean
local function has_nothing_to_shoot(actor)
  for _, unit in ipairs(actor.members or { actor }) do
    if unit.weapon == "missile" then return false end
  end
  return true
end

acies.register_stance("skirmish", {
  description = "Runs up into range, shoots, falls back out of reach, and comes again.",
  move = function(battle, actor)
    if not tactics.is_armed(actor) then return tactics.keep_back(battle, actor) end
    if has_nothing_to_shoot(actor) then return aggressive.move(battle, actor) end
    local enemy, distance = actor:nearest_enemy()
    local aim = tactics.ordered_area(actor) or enemy
    if not aim then
      local onward = tactics.advance(actor, search.goal(battle, actor))
      return tactics.because(battle, actor, "searching: no enemy is in sight", onward)
    end
    if actor.kind == "formation" then
      ---@cast actor acies.Formation
      return actor:member_skill() or screen(battle, actor, aim)
    end
    ---@cast actor acies.Unit
    -- Out of range it runs up whatever the risk. In range, safety comes before the shot.
    local in_range = distance and distance <= actor:stat("range")
    return actor:best_skill() or (actor:best_move({
      strike = in_range and 4 or 20, threatened = in_range and -5 or -1, engaged = -8, distance = 0.8,
      damage = 0.05, cover = 2, approach = 0.1, toward = aim,
    }))
  end,
  attack = tactics.strike,
})
