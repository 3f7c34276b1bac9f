-- The right formation and depth for a body, and forming up loose men. Any mod's formation is weighed alike.
local geometry = require("general.geometry")

local shapes = {}

-- A change of shape must be this much better, since it takes a turn to settle.
local WORTH_CHANGING = 1.1
local FEWEST_RANKS = 2
local MOST_RANKS = 6

--- How the enemy's harm divides: by the armour that meets it, with the classes that come hand to hand.
---@param field acies.Field
---@param body acies.Body
---@return table<string, number> shares, acies.Body? charging
local function dangers(field, body)
  local shot = body.arm == "shot" and body.threat > 6 and 0.7 or field.theirs.fire / math.max(field.theirs.worth, 1) / 2
  local charging = geometry.best(field.enemies, function(enemy)
    local is_free = enemy.is_melee and not enemy.held
    return is_free and geometry.gap(body, enemy) <= enemy.steps + 2 and enemy.worth
  end)
  return { melee_armour = 1 - shot, pierce_armour = shot }, charging
end

--- What stats do not say: the trait `against_CLASS` marks a formation that is made for an enemy of that class.
---@param form acies.Prospect
---@param charging acies.Body?
---@return boolean
local function is_made_for(form, charging)
  for _, trait in ipairs(form.traits) do
    local class = trait:match("^against_(.+)")
    if class and charging and charging.sample:has_class(class) then return true end
  end
  return false
end

--- What it deals, times how long it lasts.
---@param field acies.Field
---@param body acies.Body
---@param form acies.Prospect
---@return number
local function merit(field, body, form)
  if not form.can_attack then return 0 end
  local stats = form.stats
  local shoots = body.sample.weapon == "missile"
  local damage = 0
  local taken = 0
  for name, value in pairs(stats) do
    if name:sub(-7) == "_damage" then damage = damage + value end
  end
  local shares, charging = dangers(field, body)
  -- Men who stand apart cannot support each other.
  local closeness = form.seated / (form.width * form.depth) > 0.55 and 3 or 1
  for armour, share in pairs(shares) do
    local chance = armour == "melee_armour" and math.max(1 - closeness * form.support / 0.9, 0.1) or 1
    taken = taken + share * chance * 10 / (10 + stats[armour])
  end
  -- A front much wider than the enemy's has nobody to strike.
  local facing_it = 2 * (body.nearest and body.nearest.half_width or math.sqrt(#body.units)) + 2
  local striking = math.min(form.seated, math.min(form.files, facing_it) * stats.range) * form.files / form.width
  local worth = damage * stats.accuracy * stats.attack_rate * stats.hitpoints / taken
  worth = worth * math.sqrt(shoots and form.seated or striking) * (is_made_for(form, charging) and 5 or 1)
  -- A single rank has nobody to steady it or to relieve it.
  if form.seated < 1.5 * form.files and not shoots then worth = worth * 0.7 end
  return worth * (form.seated / #body.units) ^ 2 * stats.speed ^ (body.arm == "shot" and 0.5 or 0.2)
end

--- The best shape for some of a body's men.
---@param field acies.Field
---@param body acies.Body
---@param units acies.Unit[]
---@param trait string? Those that have it come first.
---@return acies.Prospect?
function shapes.best_for(field, body, units, trait)
  local part = setmetatable({ units = units }, { __index = body })
  local present = #units == #body.units and body.formation and body.formation.type
  return (geometry.best(field.battle:forms(units), function(form)
    local is_wanted = false
    for _, own in ipairs(form.traits) do is_wanted = is_wanted or own == trait and form.seated == #units end
    local favour = is_wanted and 100 or form.type == present and WORTH_CHANGING or 1
    return favour * merit(field, part --[[@as acies.Body]], form)
  end))
end

--- Gives a body its best shape, loose men too. Returns whether anything changed.
---@param field acies.Field
---@param body acies.Body
---@param trait string? What the plan wants of those who fight hand to hand.
---@return boolean
function shapes.improve(field, body, trait)
  local formation = body.formation
  if body.arm == "baggage" or body.held or body.gap <= (formation and 1 or 3) then return false end
  local best = shapes.best_for(field, body, body.units, body.is_melee and trait or nil)
  if not best or formation and best.type == formation.type then return false end
  if formation then return formation:become(best.type) == true end
  return field.battle:form(best.type, body.units) ~= nil
end

--- Makes a formation at least so many files wide, and puts the rest of its men into depth. That is for a type whose
--- ranks are a parameter called `depth`.
---@param formation acies.Formation
---@param files number
function shapes.fit_front(formation, files)
  local ranks = math.max(FEWEST_RANKS, math.min(math.floor(formation.size / files), MOST_RANKS))
  local depth = formation.params.depth
  if type(depth) == "number" and depth ~= ranks then formation:set_params({ depth = ranks }) end
end

return shapes
