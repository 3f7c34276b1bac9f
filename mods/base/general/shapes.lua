-- The right formation and depth for a body, and forming up loose men. Any mod's formation is weighed alike.
local geometry = require("general.geometry")
local maths = require("lib.maths")

local shapes = {}

-- A change of shape must be this much better, since it takes a turn to settle.
local WORTH_CHANGING = 1.1
-- What a shape's merit is multiplied by when the plan asks for it, when it is made for the enemy who is about to
-- charge, and when it is a single rank, which has nobody to steady it or to relieve it.
local WANTED_BY_PLAN = 100
local MADE_FOR_THE_ENEMY = 5
local SINGLE_RANK = 0.7
-- A shape with fewer men than this for each file counts as a single rank.
local MEN_IN_A_DEEP_FILE = 1.5
-- Merit grows with speed raised to these powers.
local SHOOTERS_NEED_OF_SPEED = 0.5
local NEED_OF_SPEED = 0.2
-- Shooters with no melee troops this near expect this share of their harm from missiles.
local SAFE_FROM_MELEE = 6
local MISSILE_DUEL_SHARE = 0.7
-- A shape that fills more than this share of its rectangle is in close order, where a man has so many neighbours.
local CLOSE_ORDER = 0.55
local NEIGHBOURS_IN_CLOSE_ORDER = 3
-- The accuracy from which support is taken, and the least share of blows that is taken to get through.
local USUAL_ACCURACY = 0.9
local LEAST_HIT_SHARE = 0.1
-- This much armour halves damage.
local HALVING_ARMOUR = 10
-- Loose men do not form up with the enemy this near.
local TOO_NEAR_TO_FORM = 3
-- The name of every stat of damage ends with this.
local DAMAGE_SUFFIX = "_damage"
local FEWEST_RANKS = 2
local MOST_RANKS = 6

--- The share of the harm to a body that is expected to come from missiles.
---@param field acies.Field
---@param body acies.Body
---@return number
local function missile_share(field, body)
  if body.branch == "shot" and body.threat > SAFE_FROM_MELEE then return MISSILE_DUEL_SHARE end
  return field.theirs.fire / math.max(field.theirs.worth, 1) / 2
end

--- The strongest free enemy who is about to charge a body.
---@param field acies.Field
---@param body acies.Body
---@return acies.Body?
local function charging_enemy(field, body)
  local strongest = geometry.best(field.enemies, function(enemy)
    local is_free = enemy.is_melee and not enemy.held
    if is_free and geometry.gap(body, enemy) <= enemy.steps + 2 then return enemy.worth end
    return nil
  end)
  return strongest
end

--- What stats do not say: the trait `against_CLASS` marks a formation that is made for an enemy of that class.
---@param form acies.Prospect
---@param charging acies.Body?
---@return boolean
local function is_made_for(form, charging)
  if not charging then return false end

  for _, trait in ipairs(form.traits) do
    local class = trait:match("^against_(.+)")
    if class and charging.sample:has_class(class) then return true end
  end
  return false
end

--- The damage of all kinds that one of a shape's men deals with a blow.
---@param form acies.Prospect
---@return number
local function damage_dealt(form)
  local damage = 0
  for name, value in pairs(form.stats) do
    if name:sub(-#DAMAGE_SUFFIX) == DAMAGE_SUFFIX then
      damage = damage + value
    end
  end
  return damage
end

--- The share of the enemy's damage that would get through a shape's armour and support.
---@param field acies.Field
---@param body acies.Body
---@param form acies.Prospect
---@return number
local function damage_taken(field, body, form)
  -- Men who stand apart cannot support each other.
  local is_close = form.seated / (form.width * form.depth) > CLOSE_ORDER
  local neighbours = is_close and NEIGHBOURS_IN_CLOSE_ORDER or 1
  local hit_share = math.max(1 - neighbours * form.support / USUAL_ACCURACY, LEAST_HIT_SHARE)

  local missiles = missile_share(field, body)
  local from_melee = (1 - missiles) * hit_share * HALVING_ARMOUR / (HALVING_ARMOUR + form.stats.melee_armour)
  local from_missiles = missiles * HALVING_ARMOUR / (HALVING_ARMOUR + form.stats.pierce_armour)
  return from_melee + from_missiles
end

--- How many of a shape's men could strike at once.
---@param body acies.Body
---@param form acies.Prospect
---@return number
local function men_striking(body, form)
  if body.sample.weapon == "missile" then return form.seated end

  -- A front much wider than the enemy's has nobody to strike.
  local enemy_half_width = body.nearest and body.nearest.half_width or math.sqrt(#body.units)
  local useful_files = math.min(form.files, 2 * enemy_half_width + 2)
  return math.min(form.seated, useful_files * form.stats.range) * form.files / form.width
end

--- How good a shape is for a body: the damage that it deals, times how long it lasts.
---@param field acies.Field
---@param body acies.Body
---@param form acies.Prospect
---@return number
local function merit(field, body, form)
  if not form.can_attack then return 0 end

  local stats = form.stats
  local damage_per_turn = damage_dealt(form) * stats.accuracy * stats.attack_rate
  local worth = damage_per_turn * stats.hitpoints / damage_taken(field, body, form)
  worth = worth * math.sqrt(men_striking(body, form))
  if is_made_for(form, charging_enemy(field, body)) then
    worth = worth * MADE_FOR_THE_ENEMY
  end

  local is_single_rank = form.seated < MEN_IN_A_DEEP_FILE * form.files
  if is_single_rank and body.sample.weapon ~= "missile" then
    worth = worth * SINGLE_RANK
  end

  local seated_share = form.seated / #body.units
  local need_of_speed = body.branch == "shot" and SHOOTERS_NEED_OF_SPEED or NEED_OF_SPEED
  return worth * seated_share ^ 2 * stats.speed ^ need_of_speed
end

---@param form acies.Prospect
---@param trait string?
---@return boolean
local function has_trait(form, trait)
  for _, own in ipairs(form.traits) do
    if own == trait then return true end
  end
  return false
end

--- The best shape for some of a body's men.
---@param field acies.Field
---@param body acies.Body
---@param units acies.Unit[]
---@param trait string? Those that have it come first.
---@return acies.Prospect?
function shapes.best_for(field, body, units, trait)
  -- The part is like the body in all but its men.
  local part = setmetatable({ units = units }, { __index = body }) --[[@as acies.Body]]
  local current_type = nil
  if body.formation and #units == #body.units then
    current_type = body.formation.type
  end

  local best = geometry.best(field.battle:forms(units), function(form)
    local score = merit(field, part, form)
    if has_trait(form, trait) and form.seated == #units then return WANTED_BY_PLAN * score end
    if form.type == current_type then return WORTH_CHANGING * score end
    return score
  end)
  return best
end

--- Gives a body its best shape, loose men too. Returns whether anything changed.
---@param field acies.Field
---@param body acies.Body
---@param trait string? What the plan wants of those who fight hand to hand.
---@return boolean
function shapes.improve(field, body, trait)
  local formation = body.formation
  local too_near = formation and 1 or TOO_NEAR_TO_FORM
  if body.branch == "baggage" or body.held or body.gap <= too_near then return false end

  local best = shapes.best_for(field, body, body.units, body.is_melee and trait or nil)
  if not best then return false end
  if not formation then return field.battle:form(best.type, body.units) ~= nil end
  if best.type == formation.type then return false end
  return formation:become(best.type) == true
end

--- Makes a formation at least so many files wide, and puts the rest of its men into depth. That is for a type whose
--- ranks are a parameter called `depth`.
---@param formation acies.Formation
---@param files number
function shapes.fit_front(formation, files)
  local ranks = maths.clamp(math.floor(formation.size / files), FEWEST_RANKS, MOST_RANKS)
  local depth = formation.params.depth
  if type(depth) == "number" and depth ~= ranks then
    formation:set_params({ depth = ranks })
  end
end

return shapes
