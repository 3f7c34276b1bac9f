-- A turn of the general's: survey the field, keep or change the plan, and give every body its shape and its order.
-- It uses none of base's ids, so a game that replaces base can `require("base:general.command")`.
local geometry = require("general.geometry")
local ground = require("general.ground")
local line = require("general.line")
local moves = require("general.moves")
local plans = require("general.plans")
local roles = require("general.roles")
local shapes = require("general.shapes")
local stored = require("lib.stored")
local survey = require("general.survey")
local wings = require("general.wings")

local command = { plans = plans }

-- The plan in hand counts this many times its score, so that plans stick.
local STICKING = 1.25
-- Turns in which the armies have come no nearer and nobody was hurt, after which it waits no more. After three times
-- as many, every body is left to its stance, which searches and closes, so that no battle stalls.
local PATIENCE = 6
-- The most men whose shapes are weighed in one turn.
local MOST_WEIGHED = 400
-- Shapes are weighed with the enemy this near.
local RESHAPE_WITHIN = 14
-- An enemy who is at most this far to the side of the army's end counts as before it.
local SLACK = 3
-- The files of a body that is to push, for each of its men.
local DEEP_FRONT = 0.2

---@class acies.Memory : acies.Point
---@field plan? integer
---@field x integer Where the enemy was last seen, or is expected.
---@field y integer
---@field facing acies.Facing
---@field lull integer
---@field nearest number The least gap between the armies since the last blow.
---@field health number Of our army.
---@field post? acies.Tile
---@field edge? number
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
  return geometry.offset(field.ours, facing, 2 * ahead, ahead > math.abs(right) and 0 or 2 * right)
end

---@param field acies.Field
---@return acies.Memory
local function memory_of(field)
  local memories = stored(field.battle, "generals")
  if not memories[field.side] then
    local facing = field.own[1].facing
    local enemy = expected_enemy(field, facing)
    memories[field.side] = { x = enemy.x, y = enemy.y, facing = facing, lull = 0, nearest = 1e6, health = 0 }
  end
  local memory = memories[field.side]
  if not memory.wings_given then
    memory.wings = {}
    memory.wings_given = {}
  end
  return memory
end

---@param field acies.Field
---@param memory acies.Memory
local function remember(field, memory)
  local health = field.battle:muster(field.side).strength
  local is_stirring = field.gap < memory.nearest or field.gap <= 1 and health < memory.health
  local is_shot_at = field.gap > 1 and health < memory.health and field.ours.fire < field.theirs.fire + 1
  memory.lull = is_stirring and 0 or memory.lull + 1
  memory.health = health
  memory.nearest = math.min(field.gap, memory.nearest)
  -- An unseen enemy may still be on his way.
  if is_shot_at or memory.lull >= PATIENCE * (#field.enemies > 0 and 1 or 2) then memory.is_impatient = true end
  -- A few who ride ahead say little of where their army is.
  local trust = math.min(1.5 * field.theirs.worth / field.ours.worth + (#field.enemies > 0 and memory.lull / 4 or 0), 1)
  for _, axis in ipairs({ "x", "y" }) do
    memory[axis] = math.floor(memory[axis] + trust * (field.theirs[axis] - memory[axis]) + 0.5)
  end
end

--- The middle of the front, the pace of the slowest who stand in it, and the body that counts for most.
---@param field acies.Field
---@return acies.Tile, number, acies.Body
local function front_of(field)
  ---@param body acies.Body
  ---@return number
  local function weight(body) return body.worth * (body.arm == "foot" and #body.units > 6 and 1 or 1e-3) end
  local x = 0
  local y = 0
  local total = 0
  local pace = math.huge
  for _, body in ipairs(field.own) do
    local at = body.formation or body
    x = x + at.x * weight(body)
    y = y + at.y * weight(body)
    total = total + weight(body)
    if body.arm == "foot" then pace = math.min(pace, body.steps) end
  end
  local main = geometry.best(field.own, weight) or field.own[1]
  local middle = { x = math.floor(x / total + 0.5), y = math.floor(y / total + 0.5) }
  return middle, pace < math.huge and pace or main.steps, main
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
  local is_before_it = ahead > 0 and math.abs(right) <= half_front + SLACK
  return is_before_it and geometry.offset(here, memory.facing, ahead, 0) or { x = memory.x, y = memory.y }
end

---@param field acies.Field
---@param memory acies.Memory
---@param objective acies.Tile?
---@return acies.Situation
local function situation(field, memory, objective)
  local battle = field.battle
  local middle, pace, main = front_of(field)
  local walker = main.formation or main.sample
  local here = ground.within_reach(battle, walker, middle)
  local goal = ground.within_reach(battle, walker, objective or goal_of(field, memory, here))
  local way = battle:path(here, goal) or {}
  -- A whole army is slow to wheel, so it keeps its front while the enemy is more or less before it.
  local ahead, right = geometry.relative(here, memory.facing, goal)
  if ahead < 0.8 * math.abs(right) and field.gap > 4 then
    memory.facing = battle:turned(memory.facing, (right < 0 and -1 or 1) * (ahead < 0 and 2 or 1))
  end
  local post = memory.post
  if not post or field.gap > 9 and not battle.forked and (memory.edge < 0.3 or geometry.distance(post, here) > 12) then
    memory.post, memory.edge = ground.best_near(field, main, here, memory.facing)
  end
  local crossing, width = ground.crossing(field, way, memory.facing)
  return {
    field = field, facing = memory.facing, here = here, onward = way[math.min(#way, math.ceil(pace))] or here,
    post = { x = memory.post.x, y = memory.post.y }, edge = memory.edge or 0, crossing = crossing, width = width,
    patient = not memory.is_impatient, objective = objective,
  }
end

--- Changes shapes and detaches wings. Returns the field as it is afterwards.
---@param at acies.Situation
---@param plan acies.Plan
---@param memory acies.Memory
---@return acies.Field
local function reshape(at, plan, memory)
  local field = at.field
  local battle = field.battle
  -- Weighing every shape is slow, so a large army is gone through over several turns.
  local is_new = plan.shape ~= memory.shape
  local men_left = (is_new or not battle.forked) and MOST_WEIGHED or 0
  local has_changed = false
  memory.shape = plan.shape
  for i = 1, #field.own do
    local body = field.own[(i + battle.turn * 7) % #field.own + 1]
    local is_wing = body.formation and memory.wings[body.formation]
    local is_due = is_new or not body.formation or body.gap <= RESHAPE_WITHIN or battle.turn == 1 and not at.objective
    if is_due and not is_wing and not body.held and #body.units <= men_left then
      men_left = men_left - #body.units
      has_changed = shapes.improve(field, body, plan.shape) or has_changed
    end
    local can_deepen = plan.is_deep and body.formation and body.formation.alive and body.arm == "foot" and body.gap > 1
    if can_deepen then shapes.fit_front(body.formation --[[@as acies.Formation]], DEEP_FRONT * #body.units) end
  end
  if has_changed then field = survey.field(battle, field.side) end
  if plan.wings and wings.detach(field, memory, plan.wings) then field = survey.field(battle, field.side) end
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
  remember(field, memory)
  return situation(field, memory, objective)
end

--- The numbers of the plans that make sense, the best scoring first.
---@param at acies.Situation
---@return integer[]
function command.ranked(at)
  local ranked = {}
  local scores = {}
  local in_hand = memory_of(at.field).plan
  for number, plan in ipairs(plans) do
    if not plan.needs or plan.needs(at) then
      ranked[#ranked + 1] = number
      scores[number] = plan.score(at) * (number == in_hand and STICKING or 1) - number / 1e6
    end
  end
  table.sort(ranked, function(a, b) return scores[a] > scores[b] end)
  return ranked
end

--- Gives every body its order, those of the line first, since their wings keep beside them.
---@param at acies.Situation
---@param orders acies.Orders
---@param memory acies.Memory
local function give_orders(at, orders, memory)
  local field = at.field
  local battle = field.battle
  local standing = wings.standing(field, memory)
  local station_of = {}
  local going_to = {}
  local reserves = {}
  local function carry_out(station)
    local reason, place = roles[station.role](field, station)
    station_of[station.body] = station
    going_to[station.body] = place
    if station.body.formation then battle:explain(station.body.formation, reason) end
  end
  for _, station in ipairs(line.stations(at, orders, standing)) do
    if station.role == "reserve" then reserves[#reserves + 1] = station else carry_out(station) end
  end
  -- These come after the line, since they may call a part of it back.
  for _, station in ipairs(reserves) do carry_out(station) end
  for _, body in ipairs(field.own) do
    local wing = standing[body]
    if wing and body.formation then
      local reason = wings.lead(field, body, wing, station_of[wing.main], going_to[wing.main])
      if body.formation.alive then battle:explain(body.formation, reason) end
    end
  end
end

--- Gives this turn's orders for a plan.
---@param at acies.Situation
---@param number integer
function command.follow(at, number)
  local plan = plans[number]
  local memory = memory_of(at.field)
  local battle = at.field.battle
  local is_stalled = memory.lull >= 3 * PATIENCE and not at.objective
  local _, reason = plan.score(at)
  memory.plan = number
  battle:explain(at.field.side, is_stalled and "seeking them out: they keep away" or reason)
  at.field = reshape(at, plan, memory)
  if plan.orders and not is_stalled then return give_orders(at, plan.orders(at), memory) end
  for _, body in ipairs(at.field.own) do
    local deed = moves.free(body)
    if body.formation then battle:explain(body.formation, deed) end
  end
end

--- For a fork: wipes what a side has decided, and keeps only whether it has split, which anyone can see.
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
  local at = command.assess(battle, side, objective)
  if at then command.follow(at, command.ranked(at)[1]) end
end

return command
