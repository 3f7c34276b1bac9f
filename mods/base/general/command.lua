-- A turn of the general's: survey the field, keep or change the plan, and give every body its shape and its order.
-- It uses none of base's ids, so a game that replaces base can `require("base:general.command")`.
local facings = require("lib.facings")
local geometry = require("general.geometry")
local ground = require("general.ground")
local line = require("general.line")
local maths = require("lib.maths")
local moves = require("general.moves")
local plans = require("general.plans")
local register_numbers = require("lib.numbers")
local roles = require("general.roles")
local shapes = require("general.shapes")
local stored = require("lib.stored")
local survey = require("general.survey")
local wings = require("general.wings")

local command = { plans = plans }

local numbers = register_numbers("General", "general", {
  current_plan_bonus = { 1.25, "The plan in hand counts this many times its score, so that plans stick.", max = 100 },
  patience = {
    6, "He waits no more after this many turns in which nobody comes nearer or is hurt.", whole = true, max = 1000,
  },
  unseen_patience = { 2, "He waits this many times as long for an enemy who is not in sight.", max = 100 },
  stalled_after = { 3, "After a lull of this many times his patience, he leaves every body to its stance.", max = 100 },
  fire_to_endure = { 1, "He waits under fire only if his own fire is stronger by this much." },
  trust_in_numbers = {
    1.5, "He takes those in sight for the main army once this many times their worth matches his.", max = 100,
  },
  lull_to_trust = {
    4, "He takes those in sight for the main army after a lull of this many turns.", whole = true, min = 1,
  },
  small_body = { 6, "Bodies of foot with more men than this make the army's front.", whole = true },
  minor_weight = { 0.001, "Any other body has this share of a say in where the front is.", min = 0.0001, max = 1 },
  slack = { 3, "An enemy at most this far to the side of the army's end counts as before it." },
  wheel_slope = {
    0.8, "The army wheels when its goal is less than this far ahead for each tile to the side.", max = 100,
  },
  too_near_to_wheel = { 4, "The army does not wheel with the enemy this near.", whole = true },
  too_near_to_move_post = { 9, "He looks for no other ground to hold with the enemy this near.", whole = true },
  poor_post = { 0.3, "He looks for other ground if his is worth fewer levels of height than this." },
  distant_post = { 12, "He looks for other ground if his is farther away than this.", whole = true },
  reshape_within = { 14, "He weighs a formation's shape when the enemy is this near.", whole = true },
  deep_front = { 0.2, "A body that is to push has this many files for each of its men.", min = 0.01, max = 1 },
})

-- The most men whose shapes are weighed in one turn. Each turn starts so many bodies farther down the list.
local MOST_WEIGHED = 400
local BODIES_SKIPPED = 7
-- Farther than any two places on a map are apart.
local FAR_AWAY = 1e6

--- What a general keeps in storage from turn to turn.
---@class acies.Memory : acies.Point
---@field plan? integer
---@field x integer Where the enemy was last seen, or is expected.
---@field y integer
---@field facing acies.Facing
---@field lull integer The turns for which nothing has happened.
---@field nearest number The least gap between the armies since the last blow.
---@field health number Of our army.
---@field post? acies.Tile The best ground to hold.
---@field edge? number What that ground is worth, in levels of height.
---@field wings table<acies.Formation, { main: acies.Formation, hand: integer }>
---@field wings_given table<acies.Formation, { count: integer, hand: integer }> By each main body.
---@field shape? string
---@field is_impatient? boolean

--- An unseen enemy is expected as far beyond the middle of the field as the army is short of it.
---@param field acies.Field
---@param facing acies.Facing
---@return acies.Tile
local function expected_enemy(field, facing)
  local middle = { x = (field.battle.width - 1) / 2, y = (field.battle.height - 1) / 2 }
  local ahead, right = geometry.relative(field.ours, facing, middle)
  if ahead > math.abs(right) then return geometry.offset(field.ours, facing, 2 * ahead, 0) end
  return geometry.offset(field.ours, facing, 2 * ahead, 2 * right)
end

---@param field acies.Field
---@return acies.Memory
local function memory_of(field)
  local memories = stored(field.battle, "generals")
  if not memories[field.side] then
    local facing = field.own[1].facing
    local enemy = expected_enemy(field, facing)
    memories[field.side] = { x = enemy.x, y = enemy.y, facing = facing, lull = 0, nearest = FAR_AWAY, health = 0 }
  end

  local memory = memories[field.side]
  if not memory.wings_given then
    memory.wings = {}
    memory.wings_given = {}
  end
  return memory
end

--- Counts the turns of a lull, in which the armies come no nearer and nobody is hurt, and decides when the general has
--- waited long enough.
---@param field acies.Field
---@param memory acies.Memory
local function update_patience(field, memory)
  local health = field.battle:muster(field.side).strength
  local was_hurt = health < memory.health
  local is_in_contact = field.gap <= 1
  local is_eventful = field.gap < memory.nearest or (was_hurt and is_in_contact)
  local is_outshot = was_hurt and not is_in_contact and field.ours.fire < field.theirs.fire + numbers.fire_to_endure

  memory.lull = is_eventful and 0 or memory.lull + 1
  memory.health = health
  memory.nearest = math.min(field.gap, memory.nearest)

  -- An unseen enemy may still be on his way, so he is given longer.
  local patience = numbers.patience
  if #field.enemies == 0 then patience = patience * numbers.unseen_patience end
  if is_outshot or memory.lull >= patience then memory.is_impatient = true end
end

--- Moves the place where the enemy is thought to be toward those who are in sight. It moves only part of the way for
--- a few who ride ahead, since they say little of where their army is.
---@param field acies.Field
---@param memory acies.Memory
local function update_enemy_position(field, memory)
  local trust = numbers.trust_in_numbers * field.theirs.worth / field.ours.worth
  if #field.enemies > 0 then trust = trust + memory.lull / numbers.lull_to_trust end
  trust = math.min(trust, 1)

  memory.x = maths.round(memory.x + trust * (field.theirs.x - memory.x))
  memory.y = maths.round(memory.y + trust * (field.theirs.y - memory.y))
end

--- How much a body counts toward where the army's front is.
---@param body acies.Body
---@return number
local function weight_in_front(body)
  if body.branch == "foot" and #body.units > numbers.small_body then return body.worth end
  return body.worth * numbers.minor_weight
end

--- The middle of the front, the pace of the slowest who stand in it, and the body that counts for most.
---@param field acies.Field
---@return acies.Tile, number, acies.Body
local function front_of(field)
  local x = 0
  local y = 0
  local total = 0
  local pace = math.huge
  for _, body in ipairs(field.own) do
    local anchor = body.formation or body
    local weight = weight_in_front(body)
    x = x + anchor.x * weight
    y = y + anchor.y * weight
    total = total + weight
    if body.branch == "foot" then pace = math.min(pace, body.steps) end
  end

  local main = geometry.best(field.own, weight_in_front) or field.own[1]
  if pace == math.huge then pace = main.steps end
  local middle = { x = maths.round(x / total), y = maths.round(y / total) }
  return middle, pace, main
end

--- The place that the army makes for. An enemy who is somewhere before its front is reached by going straight on.
---@param field acies.Field
---@param memory acies.Memory
---@param here acies.Tile
---@return acies.Tile
local function goal_of(field, memory, here)
  local half_front = 0
  for _, body in ipairs(field.own) do
    local _, right = geometry.relative(here, memory.facing, body)
    half_front = math.max(half_front, math.abs(right))
  end

  local ahead, right = geometry.relative(here, memory.facing, memory)
  local is_before_it = ahead > 0 and math.abs(right) <= half_front + numbers.slack
  if is_before_it then return geometry.offset(here, memory.facing, ahead, 0) end
  return { x = memory.x, y = memory.y }
end

--- A whole army is slow to wheel, so it keeps its front while its goal is more or less before it.
---@param field acies.Field
---@param memory acies.Memory
---@param here acies.Tile
---@param goal acies.Tile
local function wheel_toward(field, memory, here, goal)
  local ahead, right = geometry.relative(here, memory.facing, goal)
  if ahead >= numbers.wheel_slope * math.abs(right) or field.gap <= numbers.too_near_to_wheel then return end

  local hand = right < 0 and geometry.LEFT or geometry.RIGHT
  local eighths = ahead < 0 and facings.QUARTER_TURN or 1
  memory.facing = field.battle:turned(memory.facing, hand * eighths)
end

--- Whether to look for ground to hold. The search is slow, so a fork keeps the ground that it has.
---@param field acies.Field
---@param memory acies.Memory
---@param here acies.Tile
---@return boolean
local function needs_new_post(field, memory, here)
  local post = memory.post
  if not post then return true end
  if field.gap <= numbers.too_near_to_move_post or field.battle.forked then return false end
  return memory.edge < numbers.poor_post or geometry.distance(post, here) > numbers.distant_post
end

---@param field acies.Field
---@param memory acies.Memory
---@param objective acies.Tile?
---@return acies.Situation
local function situation_of(field, memory, objective)
  local battle = field.battle
  local middle, pace, main = front_of(field)
  local walker = main.formation or main.sample
  local here = ground.within_reach(battle, walker, middle)
  local goal = ground.within_reach(battle, walker, objective or goal_of(field, memory, here))
  local path = battle:path(here, goal) or {}

  wheel_toward(field, memory, here, goal)
  if needs_new_post(field, memory, here) then
    memory.post, memory.edge = ground.best_near(field, main, here, memory.facing)
  end

  local crossing, width = ground.crossing(field, path, memory.facing)
  return {
    field = field,
    facing = memory.facing,
    here = here,
    onward = path[math.min(#path, math.ceil(pace))] or here,
    post = { x = memory.post.x, y = memory.post.y },
    edge = memory.edge or 0,
    crossing = crossing,
    width = width,
    patient = not memory.is_impatient,
    objective = objective,
  }
end

--- Whether a body's shape is worth weighing this turn, though the plan asks for no new one.
---@param situation acies.Situation
---@param body acies.Body
---@return boolean
local function is_due_for_reshaping(situation, body)
  if not body.formation or body.gap <= numbers.reshape_within then return true end
  return situation.field.battle.turn == 1 and not situation.objective
end

--- Makes a formation of foot narrow and deep, unless it is already fighting.
---@param body acies.Body
local function deepen(body)
  local formation = body.formation
  if not formation or not formation.alive then return end
  if body.branch == "foot" and body.gap > 1 then
    shapes.fit_front(formation, numbers.deep_front * #body.units)
  end
end

--- Changes shapes and detaches wings. Returns the field as it is afterwards.
---@param situation acies.Situation
---@param plan acies.Plan
---@param memory acies.Memory
---@return acies.Field
local function reshape(situation, plan, memory)
  local field = situation.field
  local battle = field.battle
  local wants_new_shape = plan.shape ~= memory.shape
  memory.shape = plan.shape

  -- Weighing every shape is slow, so a large army is gone through over several turns, and a fork does it only for a
  -- new shape.
  local men_left = MOST_WEIGHED
  if battle.forked and not wants_new_shape then men_left = 0 end

  local has_changed = false
  for i = 1, #field.own do
    local body = field.own[(i + battle.turn * BODIES_SKIPPED) % #field.own + 1]
    local is_wing = body.formation and memory.wings[body.formation]
    local is_free = not is_wing and not body.held
    local is_due = wants_new_shape or is_due_for_reshaping(situation, body)
    if is_due and is_free and #body.units <= men_left then
      men_left = men_left - #body.units
      if shapes.improve(field, body, plan.shape) then has_changed = true end
    end
    if plan.is_deep then deepen(body) end
  end

  if has_changed then field = survey.field(battle, field.side) end
  if plan.wings and wings.detach(field, memory, plan.wings) then
    field = survey.field(battle, field.side)
  end
  return field
end

--- Surveys the field. Nil if the side has nobody fit to fight.
---@param battle acies.Battle
---@param side string
---@param objective acies.Tile?
---@return acies.Situation?
function command.assess(battle, side, objective)
  local field = survey.field(battle, side)
  if #field.own == 0 then return nil end

  local memory = memory_of(field)
  update_patience(field, memory)
  update_enemy_position(field, memory)
  return situation_of(field, memory, objective)
end

--- The numbers of the plans that make sense, the best scoring first.
---@param situation acies.Situation
---@return integer[]
function command.ranked(situation)
  local ranked = {}
  local scores = {}
  local current = memory_of(situation.field).plan
  for number, plan in ipairs(plans) do
    if not plan.needs or plan.needs(situation) then
      ranked[#ranked + 1] = number
      local score = plan.score(situation)
      if number == current then score = score * numbers.current_plan_bonus end
      -- Of plans that score the same, the earlier one comes first.
      scores[number] = score - number / 1e6
    end
  end
  table.sort(ranked, function(a, b) return scores[a] > scores[b] end)
  return ranked
end

--- Gives every body its order, those of the line first, since their wings keep beside them.
---@param situation acies.Situation
---@param orders acies.Orders
---@param memory acies.Memory
local function give_orders(situation, orders, memory)
  local field = situation.field
  local battle = field.battle
  local standing = wings.standing(field, memory)
  local station_of = {}
  local going_to = {}
  local reserves = {}

  ---@param station acies.Station
  local function carry_out(station)
    local reason, place = roles[station.role](field, station)
    station_of[station.body] = station
    going_to[station.body] = place
    if station.body.formation then
      battle:explain(station.body.formation, reason)
    end
  end

  for _, station in ipairs(line.stations(situation, orders, standing)) do
    if station.role == "reserve" then
      reserves[#reserves + 1] = station
    else
      carry_out(station)
    end
  end

  -- Reserves come after the line, since they may call a part of it back.
  for _, station in ipairs(reserves) do
    carry_out(station)
  end

  for _, body in ipairs(field.own) do
    local wing = standing[body]
    if wing and body.formation then
      local reason = wings.lead(field, body, wing, station_of[wing.main], going_to[wing.main])
      if body.formation.alive then battle:explain(body.formation, reason) end
    end
  end
end

--- Gives this turn's orders for a plan.
---@param situation acies.Situation
---@param number integer
function command.follow(situation, number)
  local plan = plans[number]
  local memory = memory_of(situation.field)
  local battle = situation.field.battle
  local is_stalled = memory.lull >= numbers.stalled_after * numbers.patience and not situation.objective
  local _, reason = plan.score(situation)
  memory.plan = number
  battle:explain(situation.field.side, is_stalled and "seeking them out: they keep away" or reason)

  situation.field = reshape(situation, plan, memory)
  if plan.orders and not is_stalled then
    give_orders(situation, plan.orders(situation), memory)
    return
  end

  for _, body in ipairs(situation.field.own) do
    local activity = moves.free(body)
    if body.formation then battle:explain(body.formation, activity) end
  end
end

--- Wipes what a side has decided, so that a fork cannot spy on it. Its wings are kept, since anyone can see them.
---@param battle acies.Battle
---@param side string
function command.forget(battle, side)
  local memory = battle.storage.generals and battle.storage.generals[side]
  if not memory then return end
  memory.plan = nil
  memory.post = nil
  memory.lull = 0
end

--- A commander's `plan`.
---@param battle acies.Battle
---@param side string
---@param objective acies.Tile? Ground that the scenario is won by.
function command.plan(battle, side, objective)
  local situation = command.assess(battle, side, objective)
  if situation then command.follow(situation, command.ranked(situation)[1]) end
end

return command
