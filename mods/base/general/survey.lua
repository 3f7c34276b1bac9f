-- Both armies as bodies of troops, judged by their stats and previews and never by their ids.
local front = require("lib.front")
local geometry = require("general.geometry")
local register_numbers = require("lib.numbers")

local survey = {}

local numbers = register_numbers("General's survey", "survey", {
  crowd_radius = { 6, "Loose men this near to the first of a crowd belong to it.", min = 2 },
  crowd_growth = { 0.25, "A crowd reaches this much farther for each man in it.", max = 10 },
  largest_crowd = { 60, "A crowd has at most this many men.", whole = true, min = 10 },
  horse_speed = { 6, "Those who fight hand to hand count as horse if they have this many steps." },
  usual_range = { 8, "A shooter with this range adds exactly his cost to the fire of his body.", min = 1, max = 100 },
  real_weapon = {
    0.5, "A shooter counts as foot if his best blow does this share of the harm of his best shot.", max = 100,
  },
})

-- With more enemy bodies than this, the field is divided into squares so wide, to find the nearest quickly.
local FEW_BODIES = 40
local SQUARE_WIDTH = 24
-- A square's key is `row * ROW + column`. Adding these to it gives the square itself and the eight around it.
local ROW = 1000
local AROUND = { 0, -1, 1, -ROW, -ROW - 1, -ROW + 1, ROW, ROW - 1, ROW + 1 }
local NOBODY = {}

---@alias acies.Branch "foot"|"horse"|"shot"|"baggage"

--- A formation, or a crowd of loose men. Its `x` and `y` are the middle of its men.
---@class acies.Body : acies.Point
---@field formation? acies.Formation
---@field units acies.Unit[]
---@field sample acies.Unit A typical one of its men.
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
---@field branch acies.Branch
---@field nearest? acies.Body The nearest enemy body.
---@field gap number The steps to that body.
---@field threat number The gap to the nearest that fights hand to hand.
---@field is_melee boolean Whether its main weapon is for hand to hand.
---@field held boolean Whether it is in contact with an enemy.

---@param unit acies.Unit
---@return acies.Branch
local function branch_of(unit)
  if not unit.weapon then return "baggage" end
  if unit.weapon == "melee" then return unit:stat("speed") >= numbers.horse_speed and "horse" or "foot" end

  -- Shooters stand in the line if they have a real weapon for it, and not just a knife.
  local best = { melee = 0, missile = 0 }
  for _, weapon in ipairs(unit.weapons) do
    best[weapon.kind] = math.max(best[weapon.kind], unit:preview(unit, nil, weapon.name).damage)
  end
  return best.melee >= numbers.real_weapon * best.missile and "foot" or "shot"
end

--- `branch_of`, worked out once for all the units that are alike.
---@param unit acies.Unit
---@param known table<string, acies.Branch>
---@return acies.Branch
local function cached_branch_of(unit, known)
  local key = unit.type .. (unit.weapon or "")
  known[key] = known[key] or branch_of(unit)
  return known[key]
end

--- Sets a body's half width and half depth. Each is twice its men's mean distance from the middle, which one straggler
--- hardly changes.
---@param body acies.Body
---@param places acies.Point[] Where its men stand.
local function measure_extent(body, places)
  local across = 0
  local deep = 0
  for _, place in ipairs(places) do
    local ahead, right = geometry.relative(body, body.facing, place)
    across = across + math.abs(right)
    deep = deep + math.abs(ahead)
  end
  body.half_width = math.max(2 * across / #places, 0.5)
  body.half_depth = math.max(2 * deep / #places, 0.5)
end

---@param units acies.Unit[]
---@param formation acies.Formation?
---@param known table<string, acies.Branch>
---@return acies.Body
local function body_of(units, formation, known)
  -- The first unit may be a leader of another type.
  local sample = units[math.min(#units, 2)]
  local body = {
    formation = formation,
    units = units,
    sample = sample,
    facing = (formation or units[1]).facing,
    branch = cached_branch_of(sample, known),
    steps = sample:stat("speed"),
    range = sample:stat("range"),
    is_melee = sample.weapon == "melee",
    held = formation ~= nil and front.is_fighting(formation),
    -- These are worked out below.
    x = 0, y = 0, worth = 0, hp = 0, fire = 0,
    west = math.huge, east = -math.huge, north = math.huge, south = -math.huge,
    -- `find_nearest` fills these in.
    gap = math.huge, threat = math.huge,
  }

  local usual_range = numbers.usual_range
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
    if unit.weapon == "missile" then
      body.fire = body.fire + unit.cost * unit:stat("range") / usual_range
    end
  end

  measure_extent(body, places)
  return body
end

--- Loose units, sorted into crowds of one branch.
---@param units acies.Unit[]
---@param known table<string, acies.Branch>
---@return acies.Unit[][]
local function crowds_of(units, known)
  local radius = numbers.crowd_radius
  local growth = numbers.crowd_growth
  local largest = numbers.largest_crowd
  local crowds = {}
  -- Where the first man of each crowd stands, and his branch.
  local first_men = {}
  for _, unit in ipairs(units) do
    local place = { x = unit.x, y = unit.y, branch = cached_branch_of(unit, known) }
    local number = #crowds + 1
    -- Men are mostly placed in order, so the latest crowd is the likeliest.
    for i = #crowds, 1, -1 do
      local is_near = geometry.distance(first_men[i], place) <= radius + #crowds[i] * growth
      if is_near and first_men[i].branch == place.branch and #crowds[i] < largest then
        number = i
        break
      end
    end
    first_men[number] = first_men[number] or place
    crowds[number] = crowds[number] or {}
    table.insert(crowds[number], unit)
  end
  return crowds
end

--- Adds a side's formations and crowds to `bodies`, if `counts` accepts them. Returns how many of its men flee.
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
  for _, crowd in ipairs(crowds_of(loose, known)) do
    bodies[#bodies + 1] = body_of(crowd, nil, known)
  end
  return fleeing
end

---@param body acies.Body
---@param width number
---@return integer
local function square_of(body, width)
  return math.floor(body.y / width) * ROW + math.floor(body.x / width)
end

--- Finds each body's nearest enemy. Among many, it looks only in the squares of the field around it.
---@param bodies acies.Body[]
---@param enemies acies.Body[]
local function find_nearest(bodies, enemies)
  local width = #enemies > FEW_BODIES and SQUARE_WIDTH or math.huge
  local squares = {}
  for _, enemy in ipairs(enemies) do
    local square = square_of(enemy, width)
    squares[square] = squares[square] or {}
    table.insert(squares[square], enemy)
  end

  for _, body in ipairs(bodies) do
    local own_square = square_of(body, width)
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
---@field foot number The worth of each branch.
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
    army[body.branch] = army[body.branch] + body.worth
    army.fire = army.fire + body.fire
    army.x = army.x + body.x * body.worth
    army.y = army.y + body.y * body.worth
  end

  -- An army with nobody in sight is worth nothing, and must not be divided by that.
  local weight = math.max(army.worth, 1e-9)
  army.x = army.x / weight
  army.y = army.y / weight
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

  find_nearest(own, enemies)
  find_nearest(enemies, own)
  local gap = math.huge
  for _, body in ipairs(own) do
    gap = math.min(gap, body.gap)
  end

  return {
    battle = battle, side = side, own = own, enemies = enemies, fleeing = fleeing,
    terrain = {}, ours = totals(own), theirs = totals(enemies), gap = gap,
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
  if not acies.exists("gauge", gauge) then return 1 end

  local actor = body.formation or body.sample
  return actor:gauge(gauge) or 1
end

return survey
