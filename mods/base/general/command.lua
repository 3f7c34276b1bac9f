-- A turn of the general's: survey the field, keep or change the plan, and give every body its shape and its order.
-- It uses none of base's ids, so a game that replaces base can `require("base:general.command")`.
local geometry = require("general.geometry")
local ground = require("general.ground")
local line = require("general.line")
local plans = require("general.plans")
local roles = require("general.roles")
local shapes = require("general.shapes")
local survey = require("general.survey")

local command = { plans = plans }

-- The plan in hand counts this many times its score, so that plans stick.
local STICKING = 1.25
-- Turns in which the armies have come no nearer and nobody was hurt, after which it waits no more. After three times
-- as many, every body is left to its stance, which searches and closes, so that no battle stalls.
local PATIENCE = 6

---@class acies.Memory
---@field plan? integer
---@field x integer Where the enemy was last seen, or is expected.
---@field y integer
---@field facing acies.Facing
---@field lull integer
---@field nearest number The least gap between the armies since the last blow.
---@field health number Of our army.
---@field post? acies.Tile
---@field edge? number
---@field wings? integer How many each line has given.
---@field shape? string
---@field is_impatient? boolean

---@param field acies.Field
---@return acies.Memory
local function memory_of(field)
  local battle, storage = field.battle, field.battle.storage
  storage.generals = storage.generals or {}
  -- An unseen enemy is expected at the far end of the field.
  local facing = field.own[1].facing
  storage.generals[field.side] = storage.generals[field.side] or {
    x = math.floor(battle.width - 1 - field.ours.x), y = math.floor(battle.height - 1 - field.ours.y),
    facing = facing, lull = 0, nearest = 1e6, health = 0,
  }
  return storage.generals[field.side]
end

---@param field acies.Field
---@param memory acies.Memory
local function remember(field, memory)
  local health = field.battle:muster(field.side).strength
  local is_stirring = field.gap < memory.nearest or field.gap <= 1 and health < memory.health
  memory.lull, memory.health = is_stirring and 0 or memory.lull + 1, health
  memory.nearest = math.min(field.gap, memory.nearest)
  -- An unseen enemy may still be on his way.
  if memory.lull >= PATIENCE * (#field.enemies > 0 and 1 or 2) then memory.is_impatient = true end
  -- A few who ride ahead say little of where their army is.
  local trust = math.min(1.5 * field.theirs.worth / field.ours.worth + (#field.enemies > 0 and memory.lull / 4 or 0), 1)
  for _, axis in ipairs({ "x", "y" }) do
    memory[axis] = math.floor(memory[axis] + trust * (field.theirs[axis] - memory[axis]) + 0.5)
  end
end

--- The middle of the front, and the pace of the slowest who stand in it.
---@param field acies.Field
---@return acies.Tile, number, acies.Body
local function front_of(field)
  local x, y, worth, pace = 0, 0, 0, math.huge
  local function weight(body) return body.worth * (body.arm == "foot" and #body.units > 6 and 1 or 1e-3) end
  for _, body in ipairs(field.own) do
    local at = body.formation or body
    x, y, worth = x + at.x * weight(body), y + at.y * weight(body), worth + weight(body)
    if body.arm == "foot" then pace = math.min(pace, body.steps) end
  end
  local middle = { x = math.floor(x / worth + 0.5), y = math.floor(y / worth + 0.5) }
  return middle, math.min(pace, 6), geometry.best(field.own, weight) or field.own[1]
end

---@param field acies.Field
---@param memory acies.Memory
---@param objective acies.Tile?
---@return acies.Situation
local function situation(field, memory, objective)
  local battle, here, pace, main = field.battle, front_of(field)
  local walker = main.formation or main.sample
  here = ground.within_reach(battle, walker, here)
  local goal = ground.within_reach(battle, walker, objective or { x = memory.x, y = memory.y })
  local way = battle:path(here, goal) or {}
  local facing = battle:direction(here, way[math.min(#way, 12)] or here) or memory.facing
  -- A whole army is slow to wheel, so it keeps its front while the enemy is more or less before it.
  local ahead, right = geometry.relative(here, memory.facing, way[math.min(#way, 12)] or here)
  if ahead < math.abs(right) / 1.5 and field.gap > 6 and facing ~= memory.facing then
    memory.facing = battle:turned(memory.facing, right < 0 and -1 or 1)
  end
  local post = memory.post
  if not post or field.gap > 9 and not battle.forked and (memory.edge < 0.3 or geometry.distance(post, here) > 12) then
    memory.post, memory.edge = ground.best_near(field, here, memory.facing)
  end
  return {
    field = field, facing = memory.facing, here = here, onward = way[math.min(#way, math.ceil(pace))] or here,
    post = { x = memory.post.x, y = memory.post.y }, edge = memory.edge or 0,
    crossing = ground.crossing(battle, way, memory.facing), patient = not memory.is_impatient, objective = objective,
  }
end

--- Each line gives a party to the end of it that is nearer to the army's flank.
---@param field acies.Field
---@param facing acies.Facing
---@param outward integer With -1, it is the other end.
local function detach_wings(field, facing, outward)
  for _, body in ipairs(field.own) do
    if body.formation and body.sample.weapon == "melee" and not body.held and body.gap > 3 then
      local _, right = geometry.relative(field.ours, facing, body)
      shapes.detach(field, body, right < 0 and -outward or outward)
    end
  end
end

--- Detaches wings and changes shapes. Returns the field as it is afterwards.
---@param at acies.Situation
---@param plan acies.Plan
---@param memory acies.Memory
---@return acies.Field
local function reshape(at, plan, memory)
  local field, battle, changed = at.field, at.field.battle, false
  -- Weighing every shape is slow, and seldom changes anything while the enemy is far off.
  local is_due = plan.shape ~= memory.shape or not battle.forked and battle.turn % 4 == 1
  memory.shape = plan.shape
  for _, body in ipairs(field.own) do
    if is_due or body.threat <= 9 and not battle.forked then
      changed = shapes.improve(field, body, plan.shape) or changed
    end
  end
  field = changed and survey.field(battle, field.side) or field
  while (memory.wings or 0) < (plan.wings or 0) do
    memory.wings = (memory.wings or 0) + 1
    detach_wings(field, at.facing, memory.wings % 2 * 2 - 1)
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
  remember(field, memory)
  return situation(field, memory, objective)
end

--- The numbers of the plans that make sense, the best scoring first.
---@param at acies.Situation
---@return integer[]
function command.ranked(at)
  local ranked, scores, in_hand = {}, {}, memory_of(at.field).plan
  for number, plan in ipairs(plans) do
    if not plan.needs or plan.needs(at) then
      ranked[#ranked + 1] = number
      scores[number] = plan.score(at) * (number == in_hand and STICKING or 1) - number / 1e6
    end
  end
  table.sort(ranked, function(a, b) return scores[a] > scores[b] end)
  return ranked
end

--- Gives this turn's orders for a plan.
---@param at acies.Situation
---@param number integer
function command.follow(at, number)
  local field, plan, memory = at.field, plans[number], memory_of(at.field)
  local battle, side, is_stalled = field.battle, field.side, memory.lull >= 3 * PATIENCE and not at.objective
  memory.plan = number
  battle:explain(side, is_stalled and "seeking them out: they keep away" or select(2, plan.score(at)))
  at.field = reshape(at, plan, memory)
  field = at.field
  local stations = plan.orders and not is_stalled and line.stations(field, plan.orders(at), at.facing)
  for i, body in ipairs(field.own) do
    local reason = stations and roles[stations[i].role](field, body, stations[i]) or roles.free(field, body)
    if body.formation then battle:explain(body.formation, reason) end
  end
end

--- For a fork: wipes what a side has decided, and keeps only whether it has split, which anyone can see.
---@param battle acies.Battle
---@param side string
function command.forget(battle, side)
  local memory = battle.storage.generals and battle.storage.generals[side]
  if memory then memory.plan, memory.post, memory.lull = nil, nil, 0 end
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
