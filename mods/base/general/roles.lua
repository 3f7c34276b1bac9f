-- What a body does with the part that a plan has given it. Each role gives this turn's order, and returns its reason.
-- One that sends a body somewhere returns that place too, so that its wing can keep beside it.
local flanking = require("general.flanking")
local geometry = require("general.geometry")
local moves = require("general.moves")
local register_numbers = require("lib.numbers")
local shapes = require("general.shapes")
local survey = require("general.survey")

local roles = {}

local numbers = register_numbers("General's roles", "roles", {
  last_halt = {
    3, "A body of the line stops this far from the enemy, so that it has a run-up.", whole = true, max = 50,
  },
  horse_turns = { 2, "Horse in the line goes in once the enemy is this many turns away.", max = 100 },
  inside_range = {
    2, "Shooters in the line go in once a turn's advance would bring them this far into range.", whole = true, max = 50,
  },
  few_shooters = { 0.5, "The line does not chase shooters who are less than this share of the enemy's army.", max = 1 },
  armies_close = { 2, "Shooters are left to their stance once the armies are this near.", whole = true },
  chase_turns = { 2, "A wing chases slower shooters or baggage from at most this many turns away.", max = 100 },
  chase_speed = { 1, "A wing chases only those whom it outpaces by more than this many steps." },
  challenge_turns = { 2, "A wing meets an enemy who could be upon it in this many turns.", max = 100 },
  challenge_share = { 0.5, "A wing meets that enemy only if it has at least this share of his worth.", max = 100 },
  relief_range = { 10, "A reserve relieves a friend who is less than this far ahead." },
  tired = { 0.7, "A reserve relieves a friend whose vigour is below this.", max = 1 },
  fit_to_withdraw = { 0.35, "A friend is relieved only if he still has this much cohesion.", max = 1 },
  behind_the_reserve = { 2, "A friend who is relieved goes this far behind the reserve.", max = 20 },
})

--- Whether a body can get to its nearest enemy this turn.
---@param body acies.Body
---@return boolean
local function can_reach_enemy(body)
  return body.gap <= body.steps + 1
end

--- Whether a body of the line has nobody of its own to fight, since friends already hold the enemies before it.
---@param station acies.Station
---@return boolean
local function is_spare(station)
  local nearest = station.body.nearest
  if not nearest or not nearest.held then return false end
  return not station.opposite or station.opposite.held
end

--- How near the enemy must be for a body of the line to go in.
---@param station acies.Station
---@param steps number
---@return number
local function reach_of(station, steps)
  local body = station.body
  local usual_reach = body.branch == "horse" and numbers.horse_turns * steps or steps + 1
  local reach = station.orders.reach or usual_reach
  if body.sample.weapon == "missile" then
    return math.max(reach, body.range + steps - numbers.inside_range)
  end
  return reach
end

--- Whether it is time for a body of the line to leave its station and fight.
---@param field acies.Field
---@param station acies.Station
---@param steps number
---@return boolean
local function should_go_in(field, station, steps)
  local body = station.body
  local has_fighting_begun = field.gap <= 1
  if has_fighting_begun and not station.orders.stays then return true end
  if body.gap > reach_of(station, steps) then return false end

  -- Chasing skirmishers would only draw it out of the line, unless they are most of the enemy's army.
  local is_nearest_a_shooter = body.threat > body.gap
  local are_shooters_few = field.theirs.shot < field.theirs.worth * numbers.few_shooters
  local is_lured = is_nearest_a_shooter and are_shooters_few and body.gap > steps + 1
  return not is_lured
end

--- A body's station, or the place short of it where it has to halt to keep its run-up.
---@param station acies.Station
---@return acies.Tile
local function halting_place(station)
  local body = station.body
  local ahead = geometry.relative(body.formation or body, station.facing, station.place)
  local room = math.max(body.gap - numbers.last_halt, 1)
  local too_far = math.max(ahead - room, 0)
  return geometry.offset(station.place, station.facing, -too_far, 0)
end

--- Keeps its place until it can get to the enemy, and then fights: from the flank, if a friend holds him.
---@param field acies.Field
---@param station acies.Station
---@return string, acies.Tile?
function roles.line(field, station)
  local body = station.body
  local formation = body.formation
  if body.held then
    if formation and station.is_inner and station.orders.yields then
      formation:order({ withdraw = field.battle:step(formation, formation.facing, -1) })
      return "giving ground, to draw them in"
    end
    return moves.free(body)
  end

  if formation and is_spare(station) then
    local opening = flanking.best_opening(field, body)
    if opening then return flanking.take(field, body, opening) end
  end

  local steps = formation and formation:steps() or body.steps
  if formation and station.orders.files then
    shapes.fit_front(formation, station.orders.files)
  end
  if should_go_in(field, station, steps) then return moves.free(body) end
  return "keeping its place in the line", moves.go(field, body, halting_place(station), station.facing)
end

--- Shooters or baggage that it could ride down.
---@param field acies.Field
---@param body acies.Body
---@return acies.Body?
local function prey_of(field, body)
  local chase_speed = numbers.chase_speed
  local chase_turns = numbers.chase_turns
  local prey = geometry.best(field.enemies, function(enemy)
    if enemy.branch == "foot" or enemy.branch == "horse" then return nil end

    local turns = geometry.gap(body, enemy) / body.steps
    local is_faster = body.steps > enemy.steps + chase_speed
    local can_catch = turns <= 1 or (is_faster and turns <= chase_turns)
    if can_catch and survey.harm(body, enemy) > survey.harm(enemy, body) then
      return enemy.worth / (1 + turns)
    end
    return nil
  end)
  return prey
end

--- A free enemy who could be upon it soon. To turn away from him would offer him a flank.
---@param field acies.Field
---@param body acies.Body
---@return acies.Body?
local function challenger_of(field, body)
  local turns = numbers.challenge_turns
  local challenger = geometry.best(field.enemies, function(enemy)
    local gap = geometry.gap(body, enemy)
    local is_coming = enemy.is_melee and not enemy.held and enemy.nearest == body
    if is_coming and gap <= turns * enemy.steps then return -gap end
    return nil
  end)
  return challenger
end

--- Waits at its station for an opening, and takes it.
---@param field acies.Field
---@param station acies.Station
---@return string, acies.Tile?
function roles.wing(field, station)
  local body = station.body
  if body.held then return moves.free(body) end
  if not body.formation and can_reach_enemy(body) then return moves.free(body) end

  local challenger = challenger_of(field, body)
  if challenger and body.worth >= challenger.worth * numbers.challenge_share then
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
  local relief_range = numbers.relief_range
  local most_tired = geometry.best(field.own, function(friend)
    if not friend.held or not friend.formation or friend.facing ~= body.facing then return nil end

    local ahead, right = geometry.relative(body, body.facing, friend)
    local is_before = ahead > 0 and ahead < relief_range and math.abs(right) < body.half_width
    if not is_before then return nil end

    local vigour = survey.gauge(friend, "vigour")
    if vigour < numbers.tired and survey.gauge(friend, "cohesion") >= numbers.fit_to_withdraw then
      return -vigour
    end
    return nil
  end)
  return most_tired
end

--- Stays behind the line. It takes a flank that is offered, and otherwise the place of a friend who tires.
---@param field acies.Field
---@param station acies.Station
---@return string, acies.Tile?
function roles.reserve(field, station)
  local body = station.body
  local is_exposed = body.nearest and body.nearest.nearest == body and can_reach_enemy(body)
  if body.held or is_exposed then return moves.free(body) end

  local opening = body.formation and flanking.best_opening(field, body)
  if opening then return flanking.take(field, body, opening) end

  local friend = tired_friend(field, body)
  if friend and friend.formation then
    local behind = geometry.offset(body, body.facing, -body.half_depth - numbers.behind_the_reserve, 0)
    friend.formation:order({ withdraw = behind })
    moves.free(body)
    return "relieving a tired line"
  end
  return "in reserve", moves.go(field, body, station.place, station.facing)
end

--- The nearest free enemy who is about to strike the army, and whom a body can get to this turn.
---@param field acies.Field
---@param body acies.Body
---@return acies.Body?
local function flanker_near(field, body)
  local flanker = geometry.best(field.enemies, function(enemy)
    local gap = geometry.gap(body, enemy)
    local is_about_to_strike = enemy.is_melee and not enemy.held and enemy.gap <= enemy.steps
    if is_about_to_strike and gap <= body.steps then return -gap end
    return nil
  end)
  return flanker
end

--- Meets whatever comes round the end of the line.
---@param field acies.Field
---@param station acies.Station
---@return string, acies.Tile?
function roles.guard(field, station)
  local body = station.body
  if body.held then return roles.wing(field, station) end

  local enemy = flanker_near(field, body)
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
  if body.held or field.gap <= numbers.armies_close then return moves.free(body) end

  local has_no_line = field.ours.foot + field.ours.horse == 0
  local can_soon_shoot = body.gap <= body.range + body.steps
  if can_soon_shoot or (has_no_line and body.nearest) then return moves.free(body) end
  return "keeping its place", moves.go(field, body, station.place, station.facing)
end

--- Keeps behind the line. Loose men are left to their stance.
---@param field acies.Field
---@param station acies.Station
---@return string, acies.Tile?
function roles.follow(field, station)
  if not station.body.formation then return moves.free(station.body) end
  return "keeping behind the line", moves.go(field, station.body, station.place, station.facing)
end

return roles
