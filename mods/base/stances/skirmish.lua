-- Shoot from as far off as possible, and fall back from whoever comes near.
local aggressive = require("stances.aggressive")
local maths = require("lib.maths")
local register_numbers = require("lib.numbers")
local search = require("lib.search")
local tactics = require("lib.tactics")

local numbers = register_numbers("Skirmish stance", "skirmish", {
  elbow_room = {
    6, "A formation that falls back starts to veer this near to the edge of the map.", whole = true, max = 50,
  },
  veer_cost = { 1, "Veering by an eighth of a circle is as bad as this many tiles of lost elbow room.", max = 100 },
  inside_range = {
    1, "A formation keeps this far inside its range, so that both ranks can shoot.", whole = true, max = 20,
  },
  strike = { 20, "Out of range, a loose man gives this weight to having a target.", max = 1000 },
  strike_in_range = { 4, "In range, a loose man gives this weight to having a target.", max = 1000 },
  threatened = {
    -1, "Out of range, a loose man gives this weight to each enemy who could strike him.", min = -100, max = 100,
  },
  threatened_in_range = {
    -5, "In range, a loose man gives this weight to each enemy who could strike him.", min = -100, max = 100,
  },
  engaged = { -8, "A loose man gives this weight to each enemy who would engage him.", min = -100, max = 100 },
  distance = { 0.8, "A loose man gives this weight to each step from the enemy, up to his range.", max = 100 },
  damage = { 0.05, "A loose man gives this weight to each point of damage that he expects to do.", max = 100 },
  cover = { 2, "A loose man gives this weight to cover.", max = 100 },
  approach = { 0.1, "A loose man gives this weight to each step toward his goal.", max = 100 },
})

--- How far a tile lies outside the map. It is 0 for a tile on the map.
---@param battle acies.Battle
---@param tile acies.Tile
---@return integer
local function distance_off_map(battle, tile)
  local off_x = math.max(-tile.x, tile.x + 1 - battle.width, 0)
  local off_y = math.max(-tile.y, tile.y + 1 - battle.height, 0)
  return off_x + off_y
end

--- A Move short enough to keep the formation's shape and its shots, away from the enemy and from the map's edges.
---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Unit
---@param steps integer
---@return acies.Command?
local function fall_back(battle, formation, enemy, steps)
  local threat = tactics.mass(battle, enemy, formation.side)
  local away = battle:direction(threat, formation) or formation.facing
  -- The dice say whether it tries its left or its right first.
  local veer = maths.random_sign(battle)
  local elbow_room = numbers.elbow_room
  local veer_cost = numbers.veer_cost

  local best = nil
  local best_score = -math.huge
  for _, turn in ipairs({ 0, veer, -veer, 2 * veer, -2 * veer }) do
    local direction = battle:turned(away, turn)
    local beyond = battle:step(formation, direction, steps + elbow_room)
    local score = -distance_off_map(battle, beyond) - veer_cost * turn * turn
    local command = { move = battle:step(formation, direction, steps), facing = formation.facing }
    if score > best_score and battle:check(command) then
      best = command
      best_score = score
    end
  end
  return best
end

--- The distance to keep from an enemy: as far off as lets both ranks shoot.
---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Unit
---@param distance integer
---@return integer
local function gap_to_keep(battle, formation, enemy, distance)
  local range = math.floor(formation.commander:stat("range"))
  local gap = math.max(range - numbers.inside_range, 1)
  if enemy.moved then return gap end
  if distance > range and tactics.impatient(battle) then return gap end

  -- An enemy who has yet to move is left to walk into range.
  return gap + enemy:steps()
end

---@param battle acies.Battle
---@param formation acies.Formation
---@param aim acies.Place
---@return acies.Command?
local function move_formation(battle, formation, aim)
  local enemy, distance = formation:nearest_enemy()
  local command = tactics.assault(formation, aim, 0)
  if not enemy or not distance or enemy.weapon ~= "melee" then return command end
  -- Keeping its distance from one whom it cannot see to shoot would be a stand-off.
  if not battle:clear_line(formation.commander, enemy) then return command end

  local gap = gap_to_keep(battle, formation, enemy, distance)
  if distance >= gap then
    command.advance = distance - gap
    return tactics.because(battle, formation, "shooting from the edge of its range", command)
  end

  local retreat = fall_back(battle, formation, enemy, math.min(formation:steps(), gap - distance))
  if retreat then
    return tactics.because(battle, formation, "giving ground: they are near", retreat)
  end
  return tactics.because(battle, formation, "cornered", command)
end

--- Out of range a unit runs up whatever the risk. In range, safety comes before the shot.
---@param unit acies.Unit
---@param aim acies.Place
---@param distance integer? To the nearest enemy.
---@return acies.Command
local function move_unit(unit, aim, distance)
  local weights = {
    strike = numbers.strike,
    threatened = numbers.threatened,
    engaged = numbers.engaged,
    distance = numbers.distance,
    damage = numbers.damage,
    cover = numbers.cover,
    approach = numbers.approach,
    toward = aim,
  }
  if distance and distance <= unit:stat("range") then
    weights.strike = numbers.strike_in_range
    weights.threatened = numbers.threatened_in_range
  end
  return (unit:best_move(weights))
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

    local skill = tactics.movement_skill(actor)
    if skill then return skill end

    local enemy, distance = actor:nearest_enemy()
    local aim = tactics.ordered_area(actor) or enemy
    if not aim then
      local onward = tactics.advance(actor, search.goal(battle, actor))
      return tactics.because(battle, actor, "searching: no enemy is in sight", onward)
    end

    if actor.kind == "formation" then
      ---@cast actor acies.Formation
      return move_formation(battle, actor, aim)
    end
    ---@cast actor acies.Unit
    return move_unit(actor, aim, distance)
  end,
  attack = tactics.strike,
})
