-- The strategist's turn: the general's plans are played out in forks, and the one that ends best is followed.
local command = require("general.command")
local survey = require("general.survey")

local foresight = {}

-- The unit-turns spent on one choice, the turns that each try lasts, and the most tries of a plan.
local BUDGET, HORIZON, MOST_TRIES = 14000, 4, 3
-- It thinks once in so many turns, and only with the enemy this near.
local EVERY, NEAR = 1, 7

--- What bodies are worth, by how far from breaking they are, in a game that has cohesion.
---@param bodies acies.Body[]
---@return number
local function heart(bodies)
  local total, has_cohesion = 0, acies.exists("gauge", "cohesion")
  for _, body in ipairs(bodies) do
    local left = has_cohesion and (body.formation or body.sample):gauge("cohesion") or 1
    total = total + body.worth * (0.25 + 0.75 * left)
  end
  return total
end

--- Plans differ only while some body that fights hand to hand is still free.
---@param field acies.Field
---@return boolean
local function has_choices(field)
  local free = 0
  for _, body in ipairs(field.own) do
    if body.formation and not body.held and body.sample.weapon == "melee" then free = free + body.worth end
  end
  return free > field.ours.worth / 8
end

--- From -1 to 1: who has more left that can fight, and a win counts for as much again.
---@param battle acies.Battle
---@param side string
---@param stakes number
---@return number
local function standing(battle, side, stakes)
  local field = survey.field(battle, side)
  local won = battle.winner and (battle:allied(battle.winner, side) and 1 or -1) or 0
  return (heart(field.own) - heart(field.enemies)) / stakes + won / 4
end

--- An enemy who has a commander is taken to do as the general would, knowing nothing of his real plan.
---@param at acies.Situation
---@param number integer
---@param seed integer
---@return number?
local function try(at, number, seed)
  local battle, side, rivals = at.field.battle, at.field.side, {}
  for _, other in ipairs(battle.sides) do
    if not battle:allied(side, other) and battle:commander(other) then rivals[#rivals + 1] = other end
  end
  return (battle:fork(side, function()
    for _, rival in ipairs(rivals) do command.forget(battle, rival) end
    for turn = 1, HORIZON do
      local now = turn == 1 and setmetatable({}, { __index = at }) or command.assess(battle, side)
      if now then command.follow(now, number) end
      for _, rival in ipairs(rivals) do command.plan(battle, rival) end
      if not battle:run(1) or battle.over then break end
    end
    return standing(battle, side, at.field.ours.worth + at.field.theirs.worth)
  end, seed))
end

--- Every plan is tried on the same dice, and the worse half is dropped after each round.
---@param at acies.Situation
---@param running integer[]
---@return integer best, integer tries
local function weigh(at, running)
  local battle, totals, tries = at.field.battle, {}, 0
  local left = math.floor(math.min(BUDGET, battle.foresight) / ((HORIZON + 1) * #battle:units()))
  running = { unpack(running, 1, math.max(math.min(#running, math.floor(left / 2)), 1)) }
  while #running > 1 and left >= #running and tries < MOST_TRIES * #command.plans do
    for place, number in ipairs(running) do
      totals[number] = (totals[number] or -place / 1e3) + (try(at, number, 100 * battle.turn + tries) or 0)
    end
    left, tries = left - #running, tries + #running
    table.sort(running, function(a, b) return totals[a] > totals[b] end)
    running = { unpack(running, 1, math.max(math.ceil(#running * 0.6), 2)) }
  end
  return running[1], tries
end

--- A commander's `plan`.
---@param battle acies.Battle
---@param side string
function foresight.plan(battle, side)
  local at = command.assess(battle, side)
  if not at then return end
  local storage, ranked = battle.storage, command.ranked(at)
  storage.strategists = storage.strategists or {}
  local choice = storage.strategists[side]
  -- Far from the enemy there is nothing to play out.
  if at.field.gap > NEAR or not has_choices(at.field) then return command.follow(at, ranked[1]) end
  if not choice or battle.turn >= choice.turn + EVERY or not command.plans[choice.plan] then
    local best, tries = weigh(at, ranked)
    choice = { plan = best, turn = battle.turn, tries = tries }
    storage.strategists[side] = choice
  end
  command.follow(at, choice.plan)
  local deed = (battle:reason(side) or ""):match("^[^:]*")
  if choice.tries > 0 then battle:explain(side, ("%s: it came out best in %d tries"):format(deed, choice.tries)) end
end

return foresight
