-- What a body does with the part that a plan has given it. Each role gives this turn's order, and returns its reason.
-- One that sends a body somewhere returns that place too, so that its wing can keep beside it.
local flanking = require("general.flanking")
local geometry = require("general.geometry")
local moves = require("general.moves")
local shapes = require("general.shapes")
local survey = require("general.survey")

local roles = {}

-- A body of the line stops this far from the enemy, so that it has a run-up when it goes in.
local LAST_HALT = 3
-- A body gives ground, or is relieved, only while it has this much of its cohesion.
local FIT_TO_WITHDRAW = 0.35
local TIRED = 0.7

--- Keeps its place until it can get to the enemy, and then fights: from the flank, if a friend holds him.
---@param field acies.Field
---@param station acies.Station
---@return string, acies.Tile?
function roles.line(field, station)
  local body = station.body
  local formation = body.formation
  if body.held then
    if not (formation and station.is_inner and station.orders.yields) then return moves.free(body) end
    formation:order({ withdraw = field.battle:step(formation, formation.facing, -1) })
    return "giving ground, to draw them in"
  end
  local enemy = body.nearest
  local is_spare = enemy and enemy.held and not (station.opposite and not station.opposite.held)
  local opening = formation and is_spare and flanking.best_opening(field, body)
  if opening then return flanking.take(field, body, opening) end
  local steps = formation and formation:steps() or body.steps
  if formation and station.orders.files then shapes.fit_front(formation, station.orders.files) end
  local reach = station.orders.reach or (body.arm == "horse" and 2 * steps or steps + 1)
  if body.sample.weapon == "missile" then reach = math.max(reach, body.range + steps - 2) end
  local ahead = geometry.relative(formation or body, station.facing, station.place)
  local too_far = math.max(ahead - math.max(body.gap - LAST_HALT, 1), 0)
  local place = geometry.offset(station.place, station.facing, -too_far, 0)
  -- Chasing skirmishers would only draw it out of the line.
  local is_lured = body.threat > body.gap and body.gap > steps + 1 and field.theirs.shot < field.theirs.worth / 2
  if body.gap <= reach and not is_lured or field.gap <= 1 and not station.orders.stays then return moves.free(body) end
  return "keeping its place in the line", moves.go(field, body, place, station.facing)
end

--- Shooters or baggage that it could ride down.
---@param field acies.Field
---@param body acies.Body
---@return acies.Body?
local function prey_of(field, body)
  return (geometry.best(field.enemies, function(enemy)
    local turns = geometry.gap(body, enemy) / body.steps
    local can_catch = turns <= 2 and (body.steps > enemy.steps + 1 or turns <= 1)
    local is_weak = can_catch and enemy.arm ~= "foot" and enemy.arm ~= "horse"
    return is_weak and survey.harm(body, enemy) > survey.harm(enemy, body) and enemy.worth / (1 + turns)
  end))
end

--- A free enemy who could be upon it soon. To turn away from him would offer him a flank.
---@param field acies.Field
---@param body acies.Body
---@return acies.Body?
local function challenger_of(field, body)
  return (geometry.best(field.enemies, function(enemy)
    local gap = geometry.gap(body, enemy)
    local is_coming = enemy.is_melee and not enemy.held and enemy.nearest == body
    return is_coming and gap <= 2 * enemy.steps and -gap
  end))
end

--- Waits at its station for an opening, and takes it.
---@param field acies.Field
---@param station acies.Station
---@return string, acies.Tile?
function roles.wing(field, station)
  local body = station.body
  if body.held or not body.formation and body.gap <= body.steps + 1 then return moves.free(body) end
  local challenger = challenger_of(field, body)
  if challenger and body.worth >= challenger.worth / 2 then
    moves.attack(body, challenger)
    return "meeting those who come at it"
  end
  local opening = body.formation and flanking.best_opening(field, body)
  if opening then return flanking.take(field, body, opening) end
  local prey = prey_of(field, body)
  if prey then
    moves.attack(body, prey)
    return "running down those who cannot strike back"
  end
  -- The fight has begun, and there is no flank to be had.
  if body.nearest and body.nearest.held then return moves.free(body) end
  return "waiting for their front to be held", moves.go(field, body, station.place, station.facing)
end

--- A friend before it who is tiring in the fight, and could still get out of it.
---@param field acies.Field
---@param body acies.Body
---@return acies.Body?
local function tired_friend(field, body)
  return (geometry.best(field.own, function(friend)
    local ahead, right = geometry.relative(body, body.facing, friend)
    local is_before = ahead > 0 and ahead < 10 and math.abs(right) < body.half_width and friend.facing == body.facing
    if not (is_before and friend.held and friend.formation) then return false end
    local vigour = survey.gauge(friend, "vigour")
    return vigour < TIRED and survey.gauge(friend, "cohesion") >= FIT_TO_WITHDRAW and -vigour
  end))
end

--- Stays behind the line. It takes a flank that is offered, and otherwise the place of a friend who tires.
---@param field acies.Field
---@param station acies.Station
---@return string, acies.Tile?
function roles.reserve(field, station)
  local body = station.body
  local is_exposed = body.nearest and body.nearest.nearest == body and body.gap <= body.steps + 1
  if body.held or is_exposed then return moves.free(body) end
  local opening = body.formation and flanking.best_opening(field, body)
  if opening then return flanking.take(field, body, opening) end
  local friend = tired_friend(field, body)
  if friend and friend.formation then
    friend.formation:order({ withdraw = geometry.offset(body, body.facing, -body.half_depth - 2, 0) })
    moves.free(body)
    return "relieving a tired line"
  end
  return "in reserve", moves.go(field, body, station.place, station.facing)
end

--- Meets whatever comes round the end of the line.
---@param field acies.Field
---@param station acies.Station
---@return string, acies.Tile?
function roles.guard(field, station)
  local body = station.body
  local enemy = not body.held and geometry.best(field.enemies, function(other)
    local gap = geometry.gap(body, other)
    return other.is_melee and not other.held and other.gap <= other.steps and gap <= body.steps and -gap
  end)
  if not enemy then return roles.wing(field, station) end
  moves.attack(body, enemy)
  return "meeting those who come round the flank"
end

--- Keeps its station until it can soon shoot. Then its stance finds the range.
---@param field acies.Field
---@param station acies.Station
---@return string, acies.Tile?
function roles.shoot(field, station)
  local body = station.body
  local is_alone = field.ours.foot + field.ours.horse == 0
  local can_soon_shoot = body.gap <= body.range + body.steps
  if body.held or body.nearest and is_alone or can_soon_shoot or field.gap <= 2 then return moves.free(body) end
  return "keeping its place", moves.go(field, body, station.place, station.facing)
end

---@param field acies.Field
---@param station acies.Station
---@return string, acies.Tile?
function roles.follow(field, station)
  if not station.body.formation then return moves.free(station.body) end
  return "keeping behind the line", moves.go(field, station.body, station.place, station.facing)
end

return roles
