-- Pieces that the stances share. Other mods get them with `require("base:lib.tactics")`.
local maths = require("lib.maths")
local register_numbers = require("lib.numbers")

local tactics = {}

local numbers = register_numbers("All stances", "stances", {
  patience = {
    5, "Those who wait for a better moment go in together, once in this many turns.", whole = true, min = 1,
  },
  impatient_strike = {
    100, "A loose man who has run out of patience gives this weight to having a target.", max = 1000,
  },
  crowd_radius = {
    5, "A formation aims at the middle of the loose enemies this near to the nearest.", whole = true, max = 30,
  },
})

local unarmed = register_numbers("All stances", "unarmed", {
  follow_range = { 12, "An unarmed man looks this far for a friend to follow.", whole = true, max = 50 },
  follow_distance = { 2, "An unarmed man stops this near to the friend whom he follows.", whole = true },
  tiles_per_health = {
    30, "In choosing whom to follow, this many tiles count as much as all of a friend's health.", min = 1,
  },
  approach = { 1, "An unarmed man gives this weight to each step toward his friend.", max = 100 },
  threatened = { -1, "An unarmed man gives this weight to each enemy who could strike him.", min = -100, max = 100 },
  safety_margin = {
    2, "An unarmed formation keeps this far beyond what an enemy could reach in a turn.", whole = true,
  },
})

local _, missile_weights = register_numbers("Loose fighters", "loose_missile", {
  strike = { 10, "A shooter gives this weight to having a target.", max = 1000 },
  damage = { 0.2, "A shooter gives this weight to each point of damage that he expects to do.", max = 100 },
  engaged = { -6, "A shooter gives this weight to each enemy who would engage him.", min = -100, max = 100 },
  distance = { 0.6, "A shooter gives this weight to each step from the enemy, up to his range.", max = 100 },
  cover = { 3, "A shooter gives this weight to cover.", max = 100 },
  elevation = { 0.5, "A shooter gives this weight to each level of height.", max = 100 },
  approach = { 0.3, "A shooter gives this weight to each step toward his goal.", max = 100 },
})

-- The defaults do best for a mob against a line: spread out, and strike from where few can strike back. Enemies who
-- have moved threaten little and cannot turn, so late movers go round and early ones hang back.
local _, melee_weights = register_numbers("Loose fighters", "loose_melee", {
  strike = { 5, "A fighter gives this weight to having a target.", max = 1000 },
  damage = { 0.4, "A fighter gives this weight to each point of damage that he expects to do.", max = 100 },
  wounded = { 5, "A fighter gives this weight to the share of its health that his target has lost.", max = 100 },
  rear = { 1, "A fighter gives this weight to being behind his target.", max = 100 },
  committed = { 1, "A fighter gives this weight to outflanking a target that has already moved.", max = 100 },
  exposed = { -2, "A fighter gives this weight to each enemy on his flank or rear.", min = -100, max = 100 },
  engaged = { -11, "A fighter gives this weight to each enemy who would engage him.", min = -100, max = 100 },
  friends = { -0.6, "A fighter gives this weight to each friend next to him.", min = -100, max = 100 },
  threatened = { -0.25, "A fighter gives this weight to each enemy who could strike him.", min = -100, max = 100 },
  approach = { 0.5, "A fighter gives this weight to each step toward his goal.", max = 100 },
})

-- An Attack with this radius takes in every enemy that members could reach.
local EVERYWHERE = 1024
-- Enough to tip a half up or down when it is rounded.
local ROUNDING_NUDGE = 0.0005

--- A stance's `attack`: a skill if one is worth using, else its best attack.
tactics.strike = acies.strike

--- The movement skill that is worth using before a move, if any. A formation's own comes before those of its members.
---@param actor acies.Actor
---@return acies.Command?
function tactics.movement_skill(actor)
  if actor.kind == "formation" then
    ---@cast actor acies.Formation
    return actor:member_skill()
  end
  ---@cast actor acies.Unit
  return (actor:best_skill())
end

--- Records the reason for a formation's command, and returns the command. Loose units are too many to give reasons.
---@param battle acies.Battle
---@param actor acies.Actor
---@param reason string
---@param command acies.Command?
---@return acies.Command?
function tactics.because(battle, actor, reason, command)
  if actor.kind == "formation" then battle:explain(actor, reason) end
  return command
end

--- The nearest enemy who has not broken, else the nearest of all, with the distance to it.
---@param actor acies.Actor
---@param within_grasp? boolean
---@return acies.Unit?, integer?
function tactics.nearest_foe(actor, within_grasp)
  return actor:nearest_enemy(within_grasp)
end

---@param actor acies.Actor
---@return boolean
function tactics.is_armed(actor)
  if actor.kind == "unit" then return actor.weapon ~= nil end
  if actor.commander.weapon then return true end

  for _, unit in ipairs(actor.members) do
    if unit.weapon then return true end
  end
  return false
end

--- True now and then. Whoever is waiting for a better moment goes in regardless, so that no stand-off lasts.
---@param battle acies.Battle
---@return boolean
function tactics.impatient(battle)
  return battle.turn % numbers.patience == 0
end

--- The weights of a unit that wants to fight, for `unit:best_move`.
---@param unit acies.Unit
---@param toward acies.Place
---@return acies.Weights
function tactics.fighting(unit, toward)
  local weights = unit.weapon == "missile" and missile_weights() or melee_weights()
  ---@cast weights acies.Weights
  weights.toward = toward
  return weights
end

--- A loose unit's move in a fight. One that finds no blow worth the risk waits, but not for ever.
---@param battle acies.Battle
---@param unit acies.Unit
---@param weights acies.Weights
---@param enemy acies.Unit? The nearest.
---@return acies.Command
function tactics.fight(battle, unit, weights, enemy)
  local skill = unit:best_skill()
  if skill then return skill end

  local move, _, target = unit:best_move(weights)
  if target or not enemy then return move end
  if not tactics.impatient(battle) then return move end

  weights.strike = numbers.impatient_strike
  weights.threatened = 0
  weights.friends = 0
  return (unit:best_move(weights))
end

--- The armed friend nearby who is most wounded, and of those the nearest.
---@param battle acies.Battle
---@param unit acies.Unit
---@return acies.Unit?
local function neediest_friend(battle, unit)
  local best = nil
  local greatest_need = -math.huge
  local tiles_per_health = unarmed.tiles_per_health
  for _, friend in ipairs(battle:units_near(unit, unarmed.follow_range, unit.side)) do
    local need = -friend.health - battle:distance(unit, friend) / tiles_per_health
    local is_candidate = need > greatest_need and friend.weapon and not friend.flees
    if is_candidate and battle:connected(unit, friend) then
      best = friend
      greatest_need = need
    end
  end
  return best
end

--- The move of an unarmed unit: to the most wounded friend nearby, and out of harm's way.
---@param battle acies.Battle
---@param unit acies.Unit
---@return acies.Command?
function tactics.follow(battle, unit)
  local friend = neediest_friend(battle, unit)
  if not friend then return (unit:best_move({ threatened = unarmed.threatened })) end

  local approach = battle:distance(unit, friend) > unarmed.follow_distance and unarmed.approach or 0
  return (unit:best_move({ approach = approach, threatened = unarmed.threatened, toward = friend }))
end

--- The move of an unarmed unit or formation, after any skill. A formation backs away from an enemy who is near.
---@param battle acies.Battle
---@param actor acies.Actor
---@return acies.Command?
function tactics.keep_back(battle, actor)
  local skill = tactics.movement_skill(actor)
  if skill then return skill end
  if actor.kind == "unit" then return tactics.follow(battle, actor --[[@as acies.Unit]]) end

  local enemy, distance = actor:nearest_enemy()
  if not enemy or enemy.flees then return nil end
  if distance > enemy:steps() + enemy:stat("range") + unarmed.safety_margin then return nil end

  local away = battle:direction(enemy, actor) or actor.facing
  local retreat = { move = battle:step(actor, away, actor:steps()) }
  return battle:check(retreat) and retreat or nil
end

--- The middle of the enemies around one, which is where a formation should aim to meet them along its whole front.
---@param battle acies.Battle
---@param enemy acies.Unit
---@param side string
---@return acies.Place
function tactics.mass(battle, enemy, side)
  local formation = enemy.formation
  if formation and enemy.in_place then return formation:centre() end

  local crowd = battle:enemies_near(enemy, numbers.crowd_radius, side)
  local total_x = 0
  local total_y = 0
  for _, other in ipairs(crowd) do
    total_x = total_x + other.x
    total_y = total_y + other.y
  end

  -- The dice decide how halves are rounded, since always rounding up would favour a side.
  local nudge = maths.random_sign(battle) * ROUNDING_NUDGE
  return { x = math.floor(total_x / #crowd + 0.5 + nudge), y = math.floor(total_y / #crowd + 0.5 + nudge) }
end

--- A formation's Attack for this turn: on the area of its standing order, or else on everything around `aim`.
---@param formation acies.Formation
---@param aim acies.Place
---@param step_out integer
---@return acies.Command
function tactics.assault(formation, aim, step_out)
  local order = formation.current_order
  if order and order.attack_area then
    return { attack_area = order.attack_area, radius = order.radius, facing = order.facing, step_out = step_out }
  end
  return { attack_area = aim, radius = EVERYWHERE, step_out = step_out }
end

--- Advances on a place: a formation in its own shape, so that it is ready for what it finds.
---@param actor acies.Actor
---@param place acies.Place
---@return acies.Command
function tactics.advance(actor, place)
  if actor.kind == "formation" then return { attack_area = place, radius = 0 } end
  ---@cast actor acies.Unit
  return (actor:best_move({ approach = 1, toward = place }))
end

--- The centre of the actor's standing Attack, if it has one.
---@param actor acies.Actor
---@return acies.Place?
function tactics.ordered_area(actor)
  local order = actor.current_order
  return order and order.attack_area
end

--- Whether an enemy is in the area of the actor's standing Attack.
---@param battle acies.Battle
---@param actor acies.Actor
---@param enemy acies.Unit
---@return boolean
function tactics.is_in_ordered_area(battle, actor, enemy)
  local order = actor.current_order
  if not order or not order.attack_area then return false end
  return battle:distance(order.attack_area, enemy) <= order.radius
end

return tactics
