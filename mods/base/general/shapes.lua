-- The right formation for a body, forming up loose men, and detaching a wing. Any mod's formation is weighed alike.
local geometry = require("general.geometry")

local shapes = {}

-- A change of shape must be this much better, since it takes a turn to settle.
local WORTH_CHANGING = 1.12
-- A wing is the smallest party, from so many, whose best shape is half as good as the whole body's. Smaller ones break
-- at once.
local LEAST_WING, NEARLY = 9, 0.5

--- How the enemy's harm divides: by the armour that meets it, with the classes that come hand to hand.
---@param field acies.Field
---@param body acies.Body
---@return table<string, number> shares, acies.Body? charging
local function dangers(field, body)
  local shot = body.arm == "shot" and body.threat > 6 and 0.7 or field.theirs.fire / math.max(field.theirs.worth, 1) / 2
  local charging = geometry.best(field.enemies, function(enemy)
    local is_free = enemy.sample.weapon == "melee" and not enemy.held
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
  local stats, damage, taken, shoots = form.stats, 0, 0, body.sample.weapon == "missile"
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

--- The best shape for some of a body's men, and its merit for each of them.
---@param field acies.Field
---@param body acies.Body
---@param units acies.Unit[]
---@param trait string? Those that have it come first.
---@return acies.Prospect?, number
local function best_for(field, body, units, trait)
  local part = setmetatable({ units = units }, { __index = body })
  local present = #units == #body.units and body.formation and body.formation.type
  local best, most = geometry.best(field.battle:forms(units), function(form)
    local is_wanted = false
    for _, own in ipairs(form.traits) do is_wanted = is_wanted or own == trait and form.seated == #units end
    local favour = is_wanted and 100 or form.type == present and WORTH_CHANGING or 1
    return favour * merit(field, part --[[@as acies.Body]], form)
  end)
  return best, most / math.sqrt(#units)
end

--- Gives a body its best shape, loose men too. Returns whether anything changed.
---@param field acies.Field
---@param body acies.Body
---@param trait string? What the plan wants of those who fight hand to hand.
---@return boolean
function shapes.improve(field, body, trait)
  local formation = body.formation
  if body.arm == "baggage" or body.held or body.gap <= (formation and 1 or 3) then return false end
  local best = best_for(field, body, body.units, body.sample.weapon == "melee" and trait or nil)
  if not best or formation and best.type == formation.type then return false end
  if formation then return formation:become(best.type) == true end
  return field.battle:form(best.type, body.units) ~= nil
end

--- Splits a party off one end of a line. Returns it, if both parts are still fit to fight.
---@param field acies.Field
---@param body acies.Body
---@param hand integer 1 for the right end, -1 for the left.
---@return acies.Formation?
function shapes.detach(field, body, hand)
  local fighters = {}
  for _, unit in ipairs(body.units) do
    if unit.type == body.sample.type then fighters[#fighters + 1] = unit end
  end
  local function outward(unit) return hand * select(2, geometry.relative(body, body.facing, unit)) + unit.id / 1e6 end
  table.sort(fighters, function(a, b) return outward(a) > outward(b) end)
  local _, whole = best_for(field, body, body.units)
  for size = LEAST_WING, math.floor(#fighters * 0.36) do
    local party = { unpack(fighters, 1, size) }
    local form, each = best_for(field, body, party)
    if form and form.seated == size and each >= NEARLY * whole / WORTH_CHANGING then
      local wing = field.battle:form(form.type, party, { facing = body.facing })
      if body.formation and body.formation.alive then body.formation:become(body.formation.type) end
      return wing
    end
  end
end

return shapes
