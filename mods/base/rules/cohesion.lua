-- At the end of each turn, every body that was under stress takes a test. Depth and nerve steady it.
local cohesion = require("lib.cohesion")
-- These lay stress on the men as the turn ends, so they have to run first.
require("rules.outnumbered")
require("rules.pushing")

require("lib.numbers")({
  depth_steadies = { 0.33, "Stress is divided by the ranks behind the fighting, raised to this power." },
  ranks_that_count = { 6, "Ranks beyond this many neither steady a body nor push." },
  shock_lump = { 0.125, "What a failed test costs. With larger lumps, luck counts for more." },
  recovery = { 0.04, "The shock that a body sheds in a turn with no stress and no enemy near." },
})

local SAFE_DISTANCE = 3
local COLOURS = { [0] = "#7fd36b", "#f0d04a", "#f08a3c", "#f2f2f2" }

acies.register_meter("step", { description = "The step of cohesion whose status it has.", max = 2 })

--- The mean depth of the files that are in contact. The rear ranks do no good to a file that stands alone, or
--- to one in disorder.
---@param body acies.Actor
---@return number
local function ranks_in_the_fight(body)
  local contacts = body:contacts()
  if #contacts == 0 then return 1 end
  local most = acies.setting("ranks_that_count") --[[@as number]]
  local total = 0
  for _, contact in ipairs(contacts) do
    total = total + (contact.shoulders > 0 and math.min(contact.depth, most) or 1)
  end
  return 1 + math.max(total / #contacts - 1, 0) * (1 - body:meter("disorder"))
end

--- Shock comes in whole lumps, as many on average as the strain is worth.
---@param battle acies.Battle
---@param strain number
---@return number
local function roll(battle, strain)
  local lump = acies.setting("shock_lump")
  if not battle.dice or lump == 0 then return strain end
  return lump * math.floor(strain / lump + (battle:random(1000) - 0.5) / 1000)
end

---@class acies.CohesionTest
---@field stresses table<string, number> By their meters.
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
    stresses = stresses, ranks = ranks, steadiness = steadiness, courage = courage,
    strain = total / steadiness / courage,
  }
end

---@param share number
---@return integer
local function percent(share)
  return math.floor(100 * share + 0.5)
end

--- The parts of a test that has been taken, a line for each, for Inspect.
---@param test acies.CohesionTest
---@return string
local function explained(test)
  local lines = { "Last turn's test:" }
  for _, stress in ipairs(cohesion.STRESSES) do
    local amount = test.stresses[stress.meter]
    if amount then lines[#lines + 1] = ("+ %d%% for %s"):format(percent(amount), stress.words) end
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
local function show_step(battle, body)
  local step = math.min(cohesion.step(body:meter("shock")), 2)
  if body:meter("step") == step then return end
  battle:set_meter(body, "step", step)
  for _, unit in ipairs(body.members or { body }) do
    battle:remove_status(unit, "shaken")
    battle:remove_status(unit, "wavering")
    if step > 0 and not unit:has_trait("fearless") then battle:add_status(unit, cohesion.STEPS[step]) end
  end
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
---@return acies.CohesionTest?
local function end_turn_for(battle, body)
  local meters = body:meters()
  if not next(meters) then return nil end
  local test = test_for(body, meters)
  for meter in pairs(test and test.stresses or {}) do battle:set_meter(body, meter, 0) end
  if cohesion.is_fearless(body) then return nil end
  local shock = meters["base:shock"]
  if test then
    test.lost = roll(battle, test.strain)
    battle:add_meter(body, "shock", test.lost)
  elseif shock and cohesion.step(shock) < 3 and is_safe(body) then
    cohesion.hearten(battle, body, acies.setting("recovery") --[[@as number]])
  end
  show_step(battle, body)
  return test
end

acies.register_rule("cohesion", {
  description = "A body under stress takes a test each turn, and may lose cohesion. Depth and nerve steady it.",
  on = {
    turn_ended = function(battle)
      local tests = {}
      for _, body in ipairs(cohesion.bodies(battle)) do
        local test = end_turn_for(battle, body)
        -- Loose men are too many to keep a record of each.
        if test and body.kind == "formation" then tests[body] = explained(test) end
      end
      battle.storage.last_tests = next(tests) and tests or nil
    end,
  },
})

acies.register_gauge("cohesion", {
  description = "Losses, blows on a flank or the rear, and friends who flee wear it down. At nothing, the body runs.",
  value = function(battle, body)
    if body.formation or cohesion.is_fearless(body) then return nil end
    local shock = body.kind == "unit" and body:has_status("broken") and 1 or cohesion.shock(battle, body)
    local pending = test_for(body, body:meters())
    local left = 1 - shock - (pending and pending.strain or 0)
    if left == 1 and body.kind == "unit" then return nil end
    local step = cohesion.step(shock)
    local last_test = battle.storage.last_tests and battle.storage.last_tests[body]
    local details = {}
    string.gsub(last_test or "", "[^\n]+", function(line) details[#details + 1] = line end)
    return { share = left, label = cohesion.STEPS[step], colour = COLOURS[step], details = details }
  end,
})
