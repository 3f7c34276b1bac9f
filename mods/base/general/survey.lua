-- Both armies as bodies of troops, judged by their stats and previews and never by their ids.
local front = require("lib.front")
local geometry = require("general.geometry")

local survey = {}

-- Loose men this near to each other are one crowd, up to so many.
local CROWD = 6
local LARGEST_CROWD = 60
-- Those with so many steps count as horse.
local FAST = 6
local USUAL_RANGE = 8
local FEW_BODIES = 40
local SQUARE = 24
local AROUND = { 0, -1, 1, -1000, -1001, -999, 1000, 999, 1001 }
local NOBODY = {}
-- A blow that does this share of a shot's harm.
local REAL_WEAPON = 0.5

---@alias acies.Branch "foot"|"horse"|"shot"|"baggage"

---@class acies.Body : acies.Point
---@field formation? acies.Formation
---@field units acies.Unit[]
---@field sample acies.Unit
---@field facing acies.Facing
---@field west integer
---@field east integer
---@field north integer
---@field south integer
---@field half_width number
---@field half_depth number
---@field worth number Its cost, by its health.
---@field hp number
---@field steps number
---@field range number
---@field fire number Its shooters' cost, by their range.
---@field arm acies.Branch
---@field nearest? acies.Body The nearest enemy body.
---@field gap number To that.
---@field threat number The gap to the nearest that fights hand to hand.
---@field is_melee boolean Whether its main weapon is for hand to hand.
---@field held boolean Whether it is at grips.

---@param unit acies.Unit
---@return acies.Branch
local function branch_of(unit)
  if not unit.weapon then return "baggage" end
  if unit.weapon == "melee" then return unit:stat("speed") >= FAST and "horse" or "foot" end
  -- Shooters stand in the line if they have a real weapon for it, and not just a knife.
  local best = { melee = 0, missile = 0 }
  for _, weapon in ipairs(unit.weapons) do
    best[weapon.kind] = math.max(best[weapon.kind], unit:preview(unit, nil, weapon.name).damage)
  end
  return best.melee >= REAL_WEAPON * best.missile and "foot" or "shot"
end

--- `branch_of`, worked out once for all the units that are alike.
---@param unit acies.Unit
---@param known table<string, acies.Branch>
---@return acies.Branch
local function arm_of(unit, known)
  local key = unit.type .. (unit.weapon or "")
  known[key] = known[key] or branch_of(unit)
  return known[key]
end

---@param units acies.Unit[]
---@param formation acies.Formation?
---@param known table<string, acies.Branch>
---@return acies.Body
local function body_of(units, formation, known)
  -- The first may be a leader of another type.
  local sample = units[math.min(#units, 2)]
  local facing = (formation or units[1]).facing
  local body = {
    formation = formation, units = units, sample = sample, facing = facing, arm = arm_of(sample, known),
    west = math.huge, east = -math.huge, north = math.huge, south = -math.huge, x = 0, y = 0, worth = 0, hp = 0,
    fire = 0, steps = sample:stat("speed"), range = sample:stat("range"), gap = math.huge, threat = math.huge,
    is_melee = sample.weapon == "melee", held = formation ~= nil and front.is_fighting(formation),
  }
  local places = {}
  for i, unit in ipairs(units) do
    local place = { x = unit.x, y = unit.y }
    places[i] = place
    body.x = body.x + place.x / #units
    body.y = body.y + place.y / #units
    body.west = math.min(body.west, place.x)
    body.east = math.max(body.east, place.x)
    body.north = math.min(body.north, place.y)
    body.south = math.max(body.south, place.y)
    body.worth = body.worth + math.max(unit.cost, 1) * unit.health
    body.hp = body.hp + unit.hp
    if unit.weapon == "missile" then body.fire = body.fire + unit.cost * unit:stat("range") / USUAL_RANGE end
  end
  -- Twice the mean distance from the middle, which one straggler hardly changes.
  local across = 0
  local deep = 0
  for _, place in ipairs(places) do
    local ahead, right = geometry.relative(body, facing, place)
    across = across + math.abs(right)
    deep = deep + math.abs(ahead)
  end
  body.half_width = math.max(2 * across / #units, 0.5)
  body.half_depth = math.max(2 * deep / #units, 0.5)
  return body
end

--- Loose units, sorted into crowds of one arm.
---@param units acies.Unit[]
---@param known table<string, acies.Branch>
---@return acies.Unit[][]
local function crowds_of(units, known)
  local crowds = {}
  local hearts = {}
  for _, unit in ipairs(units) do
    local place = { x = unit.x, y = unit.y, arm = arm_of(unit, known) }
    local number = #crowds + 1
    -- Men are mostly placed in order, so the latest crowd is the likeliest.
    for i = #crowds, 1, -1 do
      local is_near = geometry.distance(hearts[i], place) <= CROWD + #crowds[i] / 4
      if is_near and hearts[i].arm == place.arm and #crowds[i] < LARGEST_CROWD then
        number = i
        break
      end
    end
    hearts[number] = hearts[number] or place
    crowds[number] = crowds[number] or {}
    table.insert(crowds[number], unit)
  end
  return crowds
end

--- Adds to `bodies` those of a side's formations and crowds that `counts`. Returns how many of its men flee.
---@param battle acies.Battle
---@param side string
---@param bodies acies.Body[]
---@param counts fun(actor: acies.Actor): boolean
---@return integer
local function gather(battle, side, bodies, counts)
  local known = {}
  local loose = {}
  local fleeing = 0
  for _, actor in ipairs(battle:actors(side)) do
    if actor.flees then
      fleeing = fleeing + 1
    elseif counts(actor) and actor.kind == "unit" then
      loose[#loose + 1] = actor
    elseif counts(actor) then
      bodies[#bodies + 1] = body_of(actor.members, actor --[[@as acies.Formation]], known)
    end
  end
  for _, crowd in ipairs(crowds_of(loose, known)) do bodies[#bodies + 1] = body_of(crowd, nil, known) end
  return fleeing
end

--- Finds each body's nearest enemy. Among many, it looks only in the squares of the field around it.
---@param bodies acies.Body[]
---@param enemies acies.Body[]
local function measure(bodies, enemies)
  local side = #enemies > FEW_BODIES and SQUARE or math.huge
  ---@param body acies.Body
  ---@return integer
  local function square_of(body) return math.floor(body.y / side) * 1000 + math.floor(body.x / side) end
  local squares = {}
  for _, enemy in ipairs(enemies) do
    local square = square_of(enemy)
    squares[square] = squares[square] or {}
    table.insert(squares[square], enemy)
  end
  for _, body in ipairs(bodies) do
    local own_square = square_of(body)
    for _, shift in ipairs(AROUND) do
      for _, enemy in ipairs(squares[own_square + shift] or NOBODY) do
        local gap = geometry.gap(body, enemy)
        if gap < body.gap then
          body.nearest = enemy
          body.gap = gap
        end
        if enemy.is_melee then body.threat = math.min(body.threat, gap) end
      end
    end
  end
end

---@class acies.Army.Survey : acies.Point
---@field worth number
---@field foot number The worth of each arm.
---@field horse number
---@field shot number
---@field baggage number
---@field fire number Its shooters' worth, by their range.

---@param bodies acies.Body[]
---@return acies.Army.Survey
local function totals(bodies)
  local army = { x = 0, y = 0, worth = 0, foot = 0, horse = 0, shot = 0, baggage = 0, fire = 0 }
  for _, body in ipairs(bodies) do
    army.worth = army.worth + body.worth
    army[body.arm] = army[body.arm] + body.worth
    army.fire = army.fire + body.fire
    army.x = army.x + body.x * body.worth
    army.y = army.y + body.y * body.worth
  end
  army.x = army.x / math.max(army.worth, 1e-9)
  army.y = army.y / math.max(army.worth, 1e-9)
  return army
end

---@class acies.Field
---@field battle acies.Battle
---@field side string
---@field own acies.Body[] Not those that were given a stance, which a commander leaves alone.
---@field enemies acies.Body[]
---@field fleeing integer How many of the enemy are running.
---@field ours acies.Army.Survey
---@field theirs acies.Army.Survey
---@field gap number Between the armies.
---@field terrain table<number, acies.Terrain|false> What has been asked so far.

---@param battle acies.Battle
---@param side string
---@return acies.Field
function survey.field(battle, side)
  local own = {}
  local enemies = {}
  local fleeing = 0
  gather(battle, side, own, function(actor) return not actor.own_stance end)
  for _, other in ipairs(battle.sides) do
    if not battle:allied(side, other) then
      fleeing = fleeing + gather(battle, other, enemies, function() return true end)
    end
  end
  measure(own, enemies)
  measure(enemies, own)
  local _, nearness = geometry.best(own, function(body) return -body.gap end)
  return {
    battle = battle, side = side, own = own, enemies = enemies, fleeing = fleeing,
    terrain = {}, ours = totals(own), theirs = totals(enemies), gap = -nearness,
  }
end

--- The share of one body's health that another would take in a turn, were all its men to strike.
---@param attacker acies.Body
---@param target acies.Body
---@return number
function survey.harm(attacker, target)
  if not attacker.sample.weapon then return 0 end
  local blow = attacker.sample:preview(target.sample)
  return blow.chance * blow.damage * attacker.sample:stat("attack_rate") * #attacker.units / target.hp
end

--- What a gauge shows for a body, from 0 to 1. It is 1 in a game that has no such gauge.
---@param body acies.Body
---@param gauge string
---@return number
function survey.gauge(body, gauge)
  return acies.exists("gauge", gauge) and (body.formation or body.sample):gauge(gauge) or 1
end

return survey
