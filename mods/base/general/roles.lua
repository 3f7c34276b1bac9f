-- What a body does with the part that a plan has given it. Each role gives this turn's order, and returns its reason.
local geometry = require("general.geometry")
local ground = require("general.ground")
local survey = require("general.survey")

local roles = {}

-- With no enemy this near, a body may march in column.
local SAFE_TO_MARCH = 12

--- A Move. Near the enemy it is one turn's worth, so that the body keeps its shape and may strike.
---@param field acies.Field
---@param body acies.Body
---@param place acies.Tile
---@param facing acies.Facing
local function go(field, body, place, facing)
  local battle, formation = field.battle, body.formation
  if not formation then
    return battle:order(body.units, { move = ground.within_reach(battle, body.sample, place), facing = facing })
  end
  local goal, steps = ground.within_reach(battle, formation, place), formation:steps()
  if body.gap < SAFE_TO_MARCH or geometry.distance(formation, goal) < 3 * steps then
    local way = battle:path(formation, goal) or {}
    for i, tile in ipairs(way) do
      steps = steps - (battle:terrain(tile, body.sample).cost or 1)
      if steps < 0 and i > 1 then break end
      goal = tile
    end
  end
  formation:order({ move = goal, facing = facing })
end

--- Leaves it to its type's own stance, which knows best how to close with the nearest enemy.
---@param field acies.Field
---@param body acies.Body
---@return string
function roles.free(field, body)
  for _, actor in ipairs(body.formation and { body.formation } or body.units) do
    actor:order(nil)
    field.battle:set_stance(actor, nil)
  end
  return body.held and "fighting" or "going for the nearest enemy"
end

---@param field acies.Field
---@param body acies.Body
---@param enemy acies.Body
---@param facing acies.Facing?
local function attack(field, body, enemy, facing)
  roles.free(field, body)
  if not body.formation or enemy == body.nearest and not facing then return end
  local radius = math.ceil(math.max(enemy.half_width, enemy.half_depth)) + 3
  body.formation:order({ attack_area = geometry.offset(enemy, "N", 0, 0), radius = radius, facing = facing })
end

--- Keeps its place until an enemy is within `reach`, and then fights: from the flank, if a friend holds him.
---@param field acies.Field
---@param body acies.Body
---@param station acies.Station
---@return string
function roles.line(field, body, station)
  local enemy = body.nearest
  local has_opening = enemy and enemy.formation and enemy.held and body.gap <= 3 * body.steps
  if body.formation and not body.held and has_opening then return roles.wing(field, body, station) end
  local range = body.sample.weapon == "missile" and body.range or 0
  local is_near = field.gap <= 1 or body.gap <= math.max(station.reach, range)
  -- Chasing skirmishers would only draw it out of the line.
  local is_lured = body.gap > 2 and body.threat > body.gap and field.theirs.shot < field.theirs.worth / 2
  if body.held or is_near and not (is_lured and body.gap > body.steps) then return roles.free(field, body) end
  go(field, body, station.place, station.facing)
  return "keeping its place in the line"
end

--- Comes round to the nearer flank of an enemy, and strikes it.
---@param field acies.Field
---@param body acies.Body
---@param enemy acies.Body
---@return string
local function outflank(field, body, enemy)
  local ahead, right = geometry.relative(enemy, enemy.facing, body)
  local hand = right < 0 and -1 or 1
  local inward = field.battle:turned(enemy.facing, -2 * hand)
  if ahead < -enemy.half_depth - 1 and math.abs(right) < enemy.half_width + 1 then
    attack(field, body, enemy, enemy.facing)
    return "striking their rear"
  elseif ahead <= enemy.half_depth + 1 and math.abs(right) >= enemy.half_width then
    attack(field, body, enemy, inward)
    return "striking their flank"
  end
  -- Foot would come round too late.
  if body.arm ~= "horse" then
    attack(field, body, enemy)
    return "joining the fight"
  end
  go(field, body, geometry.offset(enemy, enemy.facing, -0.5, hand * (enemy.half_width + 0.7)), inward)
  return "going round their flank"
end

--- What there is to gain by going for an enemy: one that is held by a friend, or that cannot strike back.
---@param body acies.Body
---@param enemy acies.Body
---@return number|false
local function opening(body, enemy)
  local turns = geometry.gap(body, enemy) / body.steps
  if enemy.formation and enemy.held and enemy.arm ~= "shot" then return turns <= 4 and enemy.worth / (1 + turns) end
  local is_prey = enemy.sample.weapon ~= "melee" and (body.steps > enemy.steps + 1 or turns <= 1)
    and survey.harm(body, enemy) > survey.harm(enemy, body)
  return is_prey and turns <= 2 and enemy.worth / (1 + turns)
end

--- A free enemy who could be upon it soon. To turn away from him would offer him a flank.
---@param field acies.Field
---@param body acies.Body
---@return acies.Body?
local function challenger_of(field, body)
  return (geometry.best(field.enemies, function(enemy)
    local gap = geometry.gap(body, enemy)
    local is_coming = enemy.sample.weapon == "melee" and not enemy.held and enemy.nearest == body
    return is_coming and gap <= 2 * enemy.steps and -gap
  end))
end

--- Waits at its station for an opening, and takes it.
---@param field acies.Field
---@param body acies.Body
---@param station acies.Station
---@return string
function roles.wing(field, body, station)
  if body.held or not body.formation and body.gap <= station.reach then return roles.free(field, body) end
  local challenger = challenger_of(field, body)
  if challenger then
    attack(field, body, challenger)
    return "meeting those who come at it"
  end
  local enemy = geometry.best(field.enemies, function(other) return opening(body, other) end)
  if enemy and enemy.held and enemy.arm ~= "shot" and body.formation then return outflank(field, body, enemy) end
  if enemy then
    attack(field, body, enemy)
    return "riding down those who cannot strike back"
  elseif body.gap <= 1 or field.ours.foot == 0 and body.gap <= station.reach then
    return roles.free(field, body)
  end
  go(field, body, station.place, station.facing)
  return "waiting for their front to be held"
end

--- Stays back until the fight is under way, and then acts as a wing.
---@param field acies.Field
---@param body acies.Body
---@param station acies.Station
---@return string
function roles.reserve(field, body, station)
  if field.gap <= 1 then return roles.wing(field, body, station) end
  go(field, body, station.place, station.facing)
  return "in reserve"
end

--- Meets whatever comes round the end of the line.
---@param field acies.Field
---@param body acies.Body
---@param station acies.Station
---@return string
function roles.guard(field, body, station)
  local enemy = not body.held and geometry.best(field.enemies, function(other)
    local gap = geometry.gap(body, other)
    return other.sample.weapon == "melee" and not other.held and other.gap <= other.steps and gap <= body.steps and -gap
  end)
  if not enemy then return roles.wing(field, body, station) end
  attack(field, body, enemy)
  return "meeting those who come round the flank"
end

--- Keeps its station until it can soon shoot. Then its stance finds the range.
---@param field acies.Field
---@param body acies.Body
---@param station acies.Station
---@return string
function roles.shoot(field, body, station)
  local is_alone = field.ours.foot + field.ours.horse == 0
  local can_soon_shoot = body.gap <= body.range + body.steps
  if body.held or body.nearest and (is_alone or can_soon_shoot) then return roles.free(field, body) end
  if field.gap <= 2 then return roles.free(field, body) end
  go(field, body, station.place, station.facing)
  return "keeping its place behind the line"
end

---@param field acies.Field
---@param body acies.Body
---@param station acies.Station
---@return string
function roles.follow(field, body, station)
  if not body.formation then return roles.free(field, body) end
  go(field, body, station.shelter, station.facing)
  return "keeping behind the line"
end

return roles
