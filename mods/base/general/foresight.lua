-- The strategist's turn: the general's plans are played out in forks, and the one that ends best is followed.
local command = require("general.command")
local register_numbers = require("lib.numbers")
local survey = require("general.survey")

local foresight = {}

local numbers = register_numbers("Strategist", "strategist", {
  budget = { 20000, "He spends at most this many unit-turns on one choice.", whole = true, max = 50000 },
  horizon = { 5, "He plays each try out for this many turns.", whole = true, min = 1, max = 20 },
  most_rounds = { 4, "He tries a plan at most this many times.", whole = true, max = 10 },
  try_within = { 9, "He tries plans only with the enemy this near.", whole = true },
  least_free_share = {
    0.125, "He tries plans only while more than this share of the army is free to manoeuvre.", max = 1,
  },
  cohesion_share = { 0.75, "This share of a body's worth depends on its cohesion.", max = 1 },
  win_score = { 0.25, "A win adds this much to the score of a try.", max = 10 },
})

--- What bodies are worth, by how far from breaking they are.
---@param bodies acies.Body[]
---@return number
local function fighting_worth(bodies)
  local cohesion_share = numbers.cohesion_share
  local total = 0
  for _, body in ipairs(bodies) do
    local share = (1 - cohesion_share) + cohesion_share * survey.gauge(body, "cohesion")
    total = total + body.worth * share
  end
  return total
end

--- Plans differ only while some body that fights hand to hand is still free.
---@param field acies.Field
---@return boolean
local function has_choices(field)
  local free = 0
  for _, body in ipairs(field.own) do
    if body.formation and not body.held and body.is_melee then
      free = free + body.worth
    end
  end
  return free > field.ours.worth * numbers.least_free_share
end

--- How well a battle stands for a side: its lead in troops that can fight, from -1 to 1, and a little more for a win.
---@param battle acies.Battle
---@param side string
---@param stakes number What both armies were worth before the try.
---@return number
local function score_of(battle, side, stakes)
  local field = survey.field(battle, side)
  local lead = (fighting_worth(field.own) - fighting_worth(field.enemies)) / stakes
  if not battle.winner then return lead end
  if battle:allied(battle.winner, side) then return lead + numbers.win_score end
  return lead - numbers.win_score
end

--- The enemy sides that have a commander.
---@param battle acies.Battle
---@param side string
---@return string[]
local function rivals_of(battle, side)
  local rivals = {}
  for _, other in ipairs(battle.sides) do
    if not battle:allied(side, other) and battle:commander(other) then
      rivals[#rivals + 1] = other
    end
  end
  return rivals
end

--- Plays a plan for a turn, and then as the general would. An enemy who has a commander is taken to do so too,
--- knowing nothing of his real plan.
---@param situation acies.Situation
---@param number integer
---@param seed integer
---@return number?
local function try(situation, number, seed)
  local battle = situation.field.battle
  local side = situation.field.side
  local rivals = rivals_of(battle, side)
  local stakes = situation.field.ours.worth + situation.field.theirs.worth

  local score = battle:fork(side, function()
    for _, rival in ipairs(rivals) do
      command.forget(battle, rival)
    end

    for turn = 1, numbers.horizon do
      if turn == 1 then
        -- Following a plan replaces the situation's `field`, and the next try needs the original.
        local copy = setmetatable({}, { __index = situation })
        command.follow(copy, number)
      else
        command.plan(battle, side)
      end
      for _, rival in ipairs(rivals) do
        command.plan(battle, rival)
      end
      if not battle:run(1) or battle.over then break end
    end
    return score_of(battle, side, stakes)
  end, seed)
  return score
end

--- A new list of the first `count` items.
---@param list integer[]
---@param count integer
---@return integer[]
local function first_of(list, count)
  return { unpack(list, 1, count) }
end

--- Every plan is tried on the same dice, and the worse half is dropped after each round.
---@param situation acies.Situation
---@param ranked integer[]
---@return integer best, integer tries
local function find_best_plan(situation, ranked)
  local battle = situation.field.battle
  local cost_of_try = (numbers.horizon + 1) * #battle:units()
  local most_tries = math.floor(math.min(numbers.budget, battle.foresight) / cost_of_try)
  -- The first round may use half of the tries.
  local candidates = first_of(ranked, math.max(math.min(#ranked, math.floor(most_tries / 2)), 1))

  -- Plans that end equally well keep the general's order.
  local totals = {}
  for place, number in ipairs(candidates) do
    totals[number] = -place / 1e3
  end

  local tries = 0
  for round = 1, numbers.most_rounds do
    if #candidates < 2 or tries + #candidates > most_tries then break end

    local seed = 100 * battle.turn + round
    for _, number in ipairs(candidates) do
      totals[number] = totals[number] + (try(situation, number, seed) or 0)
    end
    tries = tries + #candidates

    table.sort(candidates, function(one, other) return totals[one] > totals[other] end)
    candidates = first_of(candidates, math.max(math.ceil(#candidates / 2), 2))
  end
  return candidates[1], tries
end

--- A commander's `plan`.
---@param battle acies.Battle
---@param side string
function foresight.plan(battle, side)
  local situation = command.assess(battle, side)
  if not situation then return end

  local ranked = command.ranked(situation)
  -- Far from the enemy there is nothing to play out.
  if situation.field.gap > numbers.try_within or not has_choices(situation.field) then
    command.follow(situation, ranked[1])
    return
  end

  local best, tries = find_best_plan(situation, ranked)
  command.follow(situation, best)
  if tries > 0 then
    -- The general's reason has the form "what: why". The strategist has another why.
    local reason = battle:reason(side) or ""
    local what = reason:match("^[^:]*")
    battle:explain(side, ("%s: it came out best in %d tries"):format(what, tries))
  end
end

return foresight
