-- Both armies as bodies of troops, judged by their stats and previews and never by their ids.
local geometry = require("general.geometry")

local survey = {}

-- Loose men this near to each other are one crowd. Those with so many steps count as horse.
local CROWD, FAST = 6, 6
-- A blow that does this share of a shot's harm.
local REAL_WEAPON = 0.5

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
---@field arm "foot"|"horse"|"shot"|"baggage"
---@field nearest? acies.Body The nearest enemy body.
---@field gap number To that.
---@field threat number The gap to the nearest that fights hand to hand.
---@field held boolean Whether it is at grips.

---@param unit acies.Unit
---@return "foot"|"horse"|"shot"|"baggage"
local function arm_of(unit)
  if not unit.weapon then return "baggage" end
  if unit.weapon == "melee" then return unit:stat("speed") >= FAST and "horse" or "foot" end
  -- Shooters stand in the line if they have a real weapon for it, and not just a knife.
  local best = { melee = 0, missile = 0 }
  for _, weapon in ipairs(unit.weapons) do
    best[weapon.kind] = math.max(best[weapon.kind], unit:preview(unit, nil, weapon.name).damage)
  end
  return best.melee >= REAL_WEAPON * best.missile and "foot" or "shot"
end

---@param units acies.Unit[]
---@param formation acies.Formation?
---@return acies.Body
function survey.body(units, formation)
  -- The first may be a leader of another type.
  local sample, facing = units[math.min(#units, 2)], formation and formation.facing or units[1].facing
  local body = {
    formation = formation, units = units, sample = sample, facing = facing, arm = arm_of(sample),
    west = math.huge, east = -math.huge, north = math.huge, south = -math.huge, x = 0, y = 0, worth = 0, hp = 0,
    steps = sample:stat("speed"), range = sample:stat("range"), gap = math.huge, threat = math.huge,
    held = formation ~= nil and #formation:engaged() > 0,
  }
  local places, across, deep = {}, 0, 0
  for i, unit in ipairs(units) do
    local x, y = unit.x, unit.y
    places[i] = { x = x, y = y }
    body.x, body.y = body.x + x / #units, body.y + y / #units
    body.west, body.east = math.min(body.west, x), math.max(body.east, x)
    body.north, body.south = math.min(body.north, y), math.max(body.south, y)
    body.worth, body.hp = body.worth + math.max(unit.cost, 1) * unit.health, body.hp + unit.hp
  end
  -- Twice the mean distance from the middle, which one straggler hardly changes.
  for _, place in ipairs(places) do
    local ahead, right = geometry.relative(body, facing, place)
    across, deep = across + math.abs(right), deep + math.abs(ahead)
  end
  body.half_width, body.half_depth = math.max(2 * across / #units, 0.5), math.max(2 * deep / #units, 0.5)
  return body
end

--- Loose units, sorted into crowds of one arm.
---@param units acies.Unit[]
---@return acies.Unit[][]
function survey.crowds(units)
  local crowds = {}
  for _, unit in ipairs(units) do
    local arm, place = arm_of(unit), { x = unit.x, y = unit.y }
    local crowd = geometry.best(crowds, function(other)
      return other.arm == arm and geometry.distance(other, place) <= CROWD + #other / 4 and 1
    end)
    if not crowd then
      crowd = { arm = arm, x = place.x, y = place.y }
      crowds[#crowds + 1] = crowd
    end
    crowd[#crowd + 1] = unit
  end
  return crowds
end

--- A side's bodies, and those of its men who are in no state to fight.
---@param battle acies.Battle
---@param side string
---@param bodies acies.Body[]
---@param fleeing acies.Unit[]
local function gather(battle, side, bodies, fleeing)
  for _, formation in ipairs(battle:formations(side)) do
    bodies[#bodies + 1] = survey.body(formation.members, formation)
  end
  local loose = {}
  for _, unit in ipairs(battle:units(side)) do
    if not unit.formation then table.insert(unit.flees and fleeing or loose, unit) end
  end
  for _, crowd in ipairs(survey.crowds(loose)) do bodies[#bodies + 1] = survey.body({ unpack(crowd) }) end
end

---@param bodies acies.Body[]
---@param others acies.Body[]
local function measure(bodies, others)
  for _, body in ipairs(bodies) do
    for _, other in ipairs(others) do
      local gap = geometry.gap(body, other)
      if gap < body.gap then body.nearest, body.gap = other, gap end
      if other.sample.weapon == "melee" then body.threat = math.min(body.threat, gap) end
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
    army.worth, army[body.arm] = army.worth + body.worth, army[body.arm] + body.worth
    army.x, army.y = army.x + body.x * body.worth, army.y + body.y * body.worth
    for _, unit in ipairs(body.units) do
      if unit.weapon == "missile" then army.fire = army.fire + unit.cost * unit:stat("range") / 8 end
    end
  end
  army.x, army.y = army.x / math.max(army.worth, 1e-9), army.y / math.max(army.worth, 1e-9)
  return army
end

---@class acies.Field
---@field battle acies.Battle
---@field side string
---@field own acies.Body[]
---@field enemies acies.Body[]
---@field fleeing acies.Unit[] Enemies who cannot fight.
---@field ours acies.Army.Survey
---@field theirs acies.Army.Survey
---@field gap number Between the armies.

---@param battle acies.Battle
---@param side string
---@return acies.Field
function survey.field(battle, side)
  local own, enemies, fleeing = {}, {}, {}
  gather(battle, side, own, {})
  for _, other in ipairs(battle.sides) do
    if not battle:allied(side, other) then gather(battle, other, enemies, fleeing) end
  end
  measure(own, enemies)
  measure(enemies, own)
  local _, nearness = geometry.best(own, function(body) return -body.gap end)
  return {
    battle = battle, side = side, own = own, enemies = enemies, fleeing = fleeing,
    ours = totals(own), theirs = totals(enemies), gap = -nearness,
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

return survey
