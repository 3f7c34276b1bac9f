-- The right formation and depth for a body, and forming up loose men. Any mod's formation is weighed alike.
local geometry = require("general.geometry")
local maths = require("lib.maths")
local register_numbers = require("lib.numbers")

local shapes = {}

local numbers = register_numbers("General's shapes", "shapes", {
  worth_changing = { 1.1, "A new shape must be this many times as good, since it takes a turn to settle.", max = 100 },
  wanted_by_plan = { 100, "A shape that the plan asks for counts this many times its merit.", max = 1000 },
  made_for_the_enemy = {
    5, "A shape that is made for the enemy about to charge counts this many times its merit.", max = 1000,
  },
  charge_margin = {
    2, "An enemy is about to charge when he is at most this far beyond a turn's advance.", whole = true,
  },
  single_rank = {
    0.7, "A single rank, with nobody to steady or relieve it, counts this many times its merit.", max = 10,
  },
  men_in_a_deep_file = { 1.5, "A shape with fewer men than this for each file counts as a single rank.", max = 100 },
  useful_overhang = { 2, "A front has use for this many more files than the enemy's has." },
  need_of_seats = { 2, "Merit grows with the share of the men who find a place, raised to this power.", max = 10 },
  shooters_need_of_speed = { 0.5, "The merit of shooters grows with their speed raised to this power.", max = 10 },
  need_of_speed = { 0.2, "The merit of other troops grows with their speed raised to this power.", max = 10 },
  safe_from_melee = { 6, "Shooters expect a duel of missiles if no melee troops are this near.", whole = true },
  missile_duel_share = { 0.7, "In such a duel, shooters expect this share of their harm from missiles.", max = 1 },
  missile_share = {
    0.5, "Other troops expect this share of their harm from missiles if all the enemy shoot.", max = 1,
  },
  close_order = { 0.55, "A shape that fills more than this share of its rectangle is in close order.", max = 1 },
  neighbours_in_close_order = {
    3, "A man in close order is taken to have this many neighbours to support him.", max = 8,
  },
  usual_accuracy = { 0.9, "Support is weighed against an enemy with this accuracy.", min = 0.1, max = 1 },
  least_hit_share = { 0.1, "At least this share of blows is taken to get through any support.", min = 0.01, max = 1 },
  halving_armour = { 10, "This much armour is taken to halve damage.", min = 1, max = 1000 },
  too_near_to_form = { 3, "Loose men do not form up with the enemy this near.", whole = true },
  fewest_ranks = {
    2, "A formation that is fitted to a front has at least this many ranks.", whole = true, min = 1, max = 8,
  },
  most_ranks = {
    6, "A formation that is fitted to a front has at most this many ranks.", whole = true, min = 1, max = 8,
  },
})

-- The name of every stat of damage ends with this.
local DAMAGE_SUFFIX = "_damage"

--- The share of the harm to a body that is expected to come from missiles.
---@param field acies.Field
---@param body acies.Body
---@return number
local function missile_share(field, body)
  if body.branch == "shot" and body.threat > numbers.safe_from_melee then return numbers.missile_duel_share end
  return field.theirs.fire / math.max(field.theirs.worth, 1) * numbers.missile_share
end

--- The strongest free enemy who is about to charge a body.
---@param field acies.Field
---@param body acies.Body
---@return acies.Body?
local function charging_enemy(field, body)
  local margin = numbers.charge_margin
  local strongest = geometry.best(field.enemies, function(enemy)
    local is_free = enemy.is_melee and not enemy.held
    if is_free and geometry.gap(body, enemy) <= enemy.steps + margin then return enemy.worth end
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
  local is_close = form.seated / (form.width * form.depth) > numbers.close_order
  local neighbours = is_close and numbers.neighbours_in_close_order or 1
  local hit_share = math.max(1 - neighbours * form.support / numbers.usual_accuracy, numbers.least_hit_share)

  local missiles = missile_share(field, body)
  local halving_armour = numbers.halving_armour
  local from_melee = (1 - missiles) * hit_share * halving_armour / (halving_armour + form.stats.melee_armour)
  local from_missiles = missiles * halving_armour / (halving_armour + form.stats.pierce_armour)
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
  local useful_files = math.min(form.files, 2 * enemy_half_width + numbers.useful_overhang)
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
    worth = worth * numbers.made_for_the_enemy
  end

  local is_single_rank = form.seated < numbers.men_in_a_deep_file * form.files
  if is_single_rank and body.sample.weapon ~= "missile" then
    worth = worth * numbers.single_rank
  end

  local seated_share = form.seated / #body.units
  local need_of_speed = body.branch == "shot" and numbers.shooters_need_of_speed or numbers.need_of_speed
  return worth * seated_share ^ numbers.need_of_seats * stats.speed ^ need_of_speed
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
    if has_trait(form, trait) and form.seated == #units then return numbers.wanted_by_plan * score end
    if form.type == current_type then return numbers.worth_changing * score end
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
  local too_near = formation and 1 or numbers.too_near_to_form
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
  local ranks = maths.clamp(math.floor(formation.size / files), numbers.fewest_ranks, numbers.most_ranks)
  local depth = formation.params.depth
  if type(depth) == "number" and depth ~= ranks then
    formation:set_params({ depth = ranks })
  end
end

return shapes
