-- At the end of each turn, every body that was under stress takes a test. Depth and nerve steady it.
local causes = require("lib.causes")
local cohesion = require("lib.cohesion")
local maths = require("lib.maths")
local register_numbers = require("lib.numbers")

-- These lay stress on the men as the turn ends, so they have to run first.
require("rules.outnumbered")
require("rules.pushing")

register_numbers("Cohesion", nil, {
  depth_steadies = { 0.33, "Stress is divided by the ranks behind the fighting, raised to this power." },
  ranks_that_count = { 6, "Ranks beyond this many neither steady a body nor push." },
  shock_lump = { 0.125, "What a failed test costs. With larger lumps, luck counts for more." },
  recovery = { 0.04, "The shock that a body sheds in a turn with no stress and no enemy near." },
})

-- A body recovers only with no enemy this near.
local SAFE_DISTANCE = 3
-- The colour of the gauge at each step of cohesion.
local COLOURS = { [0] = "#7fd36b", "#f0d04a", "#f08a3c", "#f2f2f2" }

acies.register_meter("step", { description = "The step of cohesion whose status it has.", max = 2 })

-- Only a body with stress, shock or a status to lose has anything to do at the end of a turn.
local TROUBLED = { flees = false, meter = { "shock", "step" } }
for _, stress in ipairs(cohesion.STRESSES) do
  table.insert(TROUBLED.meter, stress.meter)
end

--- The mean depth of the files that are in contact. The rear ranks do no good to a file that stands alone, or
--- to one in disorder.
---@param body acies.Actor
---@return number
local function ranks_in_the_fight(body)
  local contacts = body:contacts()
  if #contacts == 0 then return 1 end

  local most_ranks = acies.setting("ranks_that_count") --[[@as number]]
  local total = 0
  for _, contact in ipairs(contacts) do
    local ranks = contact.shoulders > 0 and math.min(contact.depth, most_ranks) or 1
    total = total + ranks
  end

  local rear_ranks = math.max(total / #contacts - 1, 0)
  return 1 + rear_ranks * (1 - body:meter("disorder"))
end

--- Shock comes in whole lumps, as many on average as the strain is worth.
---@param battle acies.Battle
---@param strain number
---@return number
local function roll_shock(battle, strain)
  local lump = acies.setting("shock_lump")
  if not battle.dice or lump == 0 then return strain end

  local luck = (battle:random(1000) - 0.5) / 1000
  return lump * math.floor(strain / lump + luck)
end

---@class acies.CohesionTest
---@field stresses table<string, number> By their meters.
---@field total number Their sum.
---@field ranks number
---@field steadiness number
---@field courage number
---@field strain number The shock that is at stake.
---@field lost? number

--- What the stress of the turn so far puts at stake. Nil if there has been none.
---@param body acies.Actor
---@param meters table<string, number>
---@return acies.CohesionTest?
local function test_for(body, meters)
  local stresses = {}
  local total = 0
  for _, stress in ipairs(cohesion.STRESSES) do
    stresses[stress.meter] = meters[stress.meter]
    total = total + (meters[stress.meter] or 0)
  end
  if total == 0 then return nil end

  local ranks = ranks_in_the_fight(body)
  local steadiness = ranks ^ acies.setting("depth_steadies")
  local courage = cohesion.courage(body)
  return {
    stresses = stresses, total = total, ranks = ranks, steadiness = steadiness, courage = courage,
    strain = total / steadiness / courage,
  }
end

---@param share number
---@return integer
local function percent(share)
  return maths.round(100 * share)
end

--- The parts of a test that has been taken, a line for each, for Inspect.
---@param test acies.CohesionTest
---@return string
local function describe_test(test)
  local lines = { "Last turn's test:" }
  for _, stress in ipairs(cohesion.STRESSES) do
    local amount = test.stresses[stress.meter]
    if amount then
      lines[#lines + 1] = ("+ %d%% for %s"):format(percent(amount), stress.words)
    end
  end
  lines[#lines + 1] = ("divided by %.2f for a depth of %.1f"):format(test.steadiness, test.ranks)
  lines[#lines + 1] = ("divided by %.2f for nerve"):format(test.courage)
  local outcome = "That put %d%% at stake, and the dice took %d%%."
  lines[#lines + 1] = outcome:format(percent(test.strain), percent(test.lost))
  return table.concat(lines, "\n")
end

--- Gives the men the status of their body's step. `rules/rout.lua` deals with the last one.
---@param battle acies.Battle
---@param body acies.Actor
local function update_status(battle, body)
  local true_step = cohesion.step(body:meter("shock"))
  local step = math.min(true_step, cohesion.WAVERING)
  local old_step = body:meter("step")
  if old_step == step then return end

  -- A formation's step is the mean of its men's, so it may be a fraction after others have joined it.
  if true_step == cohesion.WAVERING and old_step <= step - 0.5 and body.kind == "formation" then
    causes.announce(battle, body, "wavers", "waver")
  end
  battle:set_meter(body, "step", step)
  battle:remove_status(body, "shaken")
  battle:remove_status(body, "wavering")
  if step > 0 then battle:add_status(cohesion.fearful_men(body), cohesion.STEPS[step]) end
end

---@param body acies.Actor
---@return boolean
local function is_safe(body)
  local enemy = body:nearest_enemy(false, nil, SAFE_DISTANCE)
  return not enemy or enemy.flees
end

--- Tests a body that was under stress, and rests one that is safe. Returns the test.
---@param battle acies.Battle
---@param body acies.Actor
---@param causes_by_side table
---@return acies.CohesionTest?
local function end_turn_for(battle, body, causes_by_side)
  if cohesion.is_fearless(body) then return nil end

  local meters = body:meters()
  local test = test_for(body, meters)
  local shock = meters["base:shock"]
  if test then
    test.lost = roll_shock(battle, test.strain)
    battle:add_meter(body, "shock", test.lost)
    if test.lost > 0 then causes.note(battle, body, test, causes_by_side) end
  elseif shock and cohesion.step(shock) < cohesion.BROKEN and is_safe(body) then
    cohesion.hearten(battle, body, acies.setting("recovery") --[[@as number]])
  end
  update_status(battle, body)
  return test
end

acies.register_rule("cohesion", {
  description = "A body under stress takes a test each turn, and may lose cohesion. Depth and nerve steady it.",
  on = {
    turn_ended = function(battle)
      local tests = {}
      local causes_by_side = {}
      for _, body in ipairs(battle:actors(TROUBLED)) do
        local test = end_turn_for(battle, body, causes_by_side)
        -- Loose men are too many to keep a record of each.
        if test and body.kind == "formation" then
          tests[body] = describe_test(test)
        end
      end
      causes.store(battle, causes_by_side)
      for _, stress in ipairs(cohesion.STRESSES) do
        battle:set_meter({ meter = stress.meter }, stress.meter, 0)
      end
      battle.storage.last_tests = next(tests) and tests or nil
    end,
  },
})

--- The lines that describe a body's test of last turn. There are none if it took no test.
---@param battle acies.Battle
---@param body acies.Actor
---@return string[]
local function last_test_lines(battle, body)
  local tests = battle.storage.last_tests
  local text = tests and tests[body]
  if not text then return {} end

  local lines = {}
  string.gsub(text, "[^\n]+", function(line)
    lines[#lines + 1] = line
  end)
  return lines
end

acies.register_gauge("cohesion", {
  description = "Losses, blows on a flank or the rear, and friends who flee wear it down. At nothing, the body runs.",
  value = function(battle, body)
    if body.formation or cohesion.is_fearless(body) then return nil end

    local is_loose = body.kind == "unit"
    local is_broken = is_loose and body:has_status("broken")
    local shock = is_broken and 1 or cohesion.shock(battle, body)

    -- The gauge already shows what this turn's stress has put at stake.
    local pending = test_for(body, body:meters())
    local at_stake = pending and pending.strain or 0
    local left = 1 - shock - at_stake
    if left == 1 and is_loose then return nil end

    local step = cohesion.step(shock)
    local details = last_test_lines(battle, body)
    return { share = left, label = cohesion.STEPS[step], colour = COLOURS[step], details = details }
  end,
})
