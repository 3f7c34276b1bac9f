-- The strategist's turn: the general's plans are played out in forks, and the one that ends best is followed.
local command = require("general.command")
local survey = require("general.survey")

local foresight = {}

-- The unit-turns spent on one choice, the turns that each try lasts, and the most rounds of tries.
local BUDGET = 20000
local HORIZON = 5
local MOST_ROUNDS = 4
-- It thinks only with the enemy this near.
local NEAR = 9

--- What bodies are worth, by how far from breaking they are.
---@param bodies acies.Body[]
---@return number
local function heart(bodies)
  local total = 0
  for _, body in ipairs(bodies) do total = total + body.worth * (0.25 + 0.75 * survey.gauge(body, "cohesion")) end
  return total
end

--- Plans differ only while some body that fights hand to hand is still free.
---@param field acies.Field
---@return boolean
local function has_choices(field)
  local free = 0
  for _, body in ipairs(field.own) do
    if body.formation and not body.held and body.is_melee then free = free + body.worth end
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

--- Plays a plan for a turn, and then as the general would. An enemy who has a commander is taken to do so too,
--- knowing nothing of his real plan.
---@param at acies.Situation
---@param number integer
---@param seed integer
---@return number?
local function try(at, number, seed)
  local battle = at.field.battle
  local side = at.field.side
  local rivals = {}
  for _, other in ipairs(battle.sides) do
    if not battle:allied(side, other) and battle:commander(other) then rivals[#rivals + 1] = other end
  end
  return (battle:fork(side, function()
    for _, rival in ipairs(rivals) do command.forget(battle, rival) end
    for turn = 1, HORIZON do
      local now = turn == 1 and setmetatable({}, { __index = at }) or command.assess(battle, side)
      if now then command.follow(now, turn == 1 and number or command.ranked(now)[1]) end
      for _, rival in ipairs(rivals) do command.plan(battle, rival) end
      if not battle:run(1) or battle.over then break end
    end
    return standing(battle, side, at.field.ours.worth + at.field.theirs.worth)
  end, seed))
end

--- Every plan is tried on the same dice, and the worse half is dropped after each round.
---@param at acies.Situation
---@param ranked integer[]
---@return integer best, integer tries
local function weigh(at, ranked)
  local battle = at.field.battle
  local left = math.floor(math.min(BUDGET, battle.foresight) / ((HORIZON + 1) * #battle:units()))
  local running = { unpack(ranked, 1, math.max(math.min(#ranked, math.floor(left / 2)), 1)) }
  local totals = {}
  local tries = 0
  for round = 1, MOST_ROUNDS do
    if #running < 2 or tries + #running > left then break end
    for place, number in ipairs(running) do
      totals[number] = (totals[number] or -place / 1e3) + (try(at, number, 100 * battle.turn + round) or 0)
    end
    tries = tries + #running
    table.sort(running, function(one, other) return totals[one] > totals[other] end)
    running = { unpack(running, 1, math.max(math.ceil(#running / 2), 2)) }
  end
  return running[1], tries
end

--- A commander's `plan`.
---@param battle acies.Battle
---@param side string
function foresight.plan(battle, side)
  local at = command.assess(battle, side)
  if not at then return end
  local ranked = command.ranked(at)
  -- Far from the enemy there is nothing to play out.
  if at.field.gap > NEAR or not has_choices(at.field) then return command.follow(at, ranked[1]) end
  local best, tries = weigh(at, ranked)
  command.follow(at, best)
  local deed = (battle:reason(side) or ""):match("^[^:]*")
  if tries > 0 then battle:explain(side, ("%s: it came out best in %d tries"):format(deed, tries)) end
end

return foresight
