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
-- Turns in which the armies have come no nearer and nobody was hurt, after which it stops waiting. After twice as
-- many, every body is left to its stance, which searches and closes, so that no battle stalls.
local PATIENCE = 7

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
---@field has_wings? boolean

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
  if #field.enemies > 0 then memory.x, memory.y = math.floor(field.theirs.x + 0.5), math.floor(field.theirs.y + 0.5) end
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
    if body.arm ~= "baggage" then pace = math.min(pace, body.steps) end
  end
  return { x = math.floor(x / worth + 0.5), y = math.floor(y / worth + 0.5) }, math.min(pace, 8), geometry.best(field.own, weight) or field.own[1]
end

---@param field acies.Field
---@param memory acies.Memory
---@return acies.Situation
local function situation(field, memory)
  local battle, here, pace, main = field.battle, front_of(field)
  local walker = main.formation or main.sample
  here = ground.within_reach(battle, walker, here)
  local goal = ground.within_reach(battle, walker, { x = memory.x, y = memory.y })
  local way = battle:path(here, goal) or {}
  local facing = battle:direction(here, way[math.min(#way, 12)] or here) or memory.facing
  -- A whole army is slow to wheel, so it keeps its front while the enemy is more or less before it.
  local ahead, right = geometry.relative(here, memory.facing, way[math.min(#way, 12)] or here)
  memory.facing = (ahead >= math.abs(right) or field.gap <= 3) and memory.facing or facing
  local post = memory.post
  if not post or field.gap > 9 and (memory.edge < 0.3 or geometry.distance(post, here) > 12) then
    memory.post, memory.edge = ground.best_near(field, memory.facing)
  end
  return {
    field = field, facing = memory.facing, here = here, onward = way[math.min(#way, math.ceil(pace))] or here,
    post = { x = memory.post.x, y = memory.post.y }, edge = memory.edge or 0,
    crossing = ground.crossing(battle, way, memory.facing), patient = memory.lull < PATIENCE,
  }
end

--- Each line gives a party to the end of it that is nearer to the army's flank.
---@param field acies.Field
---@param facing acies.Facing
local function detach_wings(field, facing)
  for _, body in ipairs(field.own) do
    if body.formation and body.sample.weapon == "melee" and not body.held and body.gap > 3 then
      local _, right = geometry.relative(field.ours, facing, body)
      shapes.detach(field, body, right < 0 and -1 or 1)
    end
  end
end

--- Returns the field as it is afterwards.
---@param field acies.Field
---@return acies.Field
local function reshape(field)
  local changed = false
  for _, body in ipairs(field.own) do
    -- Weighing every shape is slow, and seldom changes anything while the enemy is far off.
    if field.battle.turn % 4 == 1 or body.threat <= 9 and not field.battle.forked then
      changed = shapes.improve(field, body) or changed
    end
  end
  return changed and survey.field(field.battle, field.side) or field
end

--- Plans a turn. `chosen`, a place in `command.plans`, overrules the plans' own scores. Returns the one followed.
---@param battle acies.Battle
---@param side string
---@param chosen? integer
---@return integer?
function command.plan(battle, side, chosen)
  local field = survey.field(battle, side)
  if #field.own == 0 then return nil end
  local memory = memory_of(field)
  remember(field, memory)
  field = reshape(field)
  local at, most = situation(field, memory), -1
  for number, plan in ipairs(chosen and {} or plans) do
    local score = plan.score(at) * (number == memory.plan and STICKING or 1)
    if score > most then chosen, most = number, score end
  end
  local plan, is_stalled = plans[chosen], memory.lull >= 2 * PATIENCE
  memory.plan = chosen
  battle:explain(side, is_stalled and "seeking them out: they keep away" or select(2, plan.score(at)))
  if plan.detaches and not memory.has_wings then
    detach_wings(field, at.facing)
    memory.has_wings, field = true, survey.field(battle, side)
    at.field = field
  end
  local stations = plan.orders and not is_stalled and line.stations(field, plan.orders(at), at.facing)
  for i, body in ipairs(field.own) do
    local reason = stations and roles[stations[i].role](field, body, stations[i]) or roles.free(field, body)
    if body.formation then battle:explain(body.formation, reason) end
  end
  return chosen
end

return command
