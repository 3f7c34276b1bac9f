-- At the end of each turn, every body that was under stress takes a test. Depth and nerve steady it.
local cohesion = require("lib.cohesion")
local stored = require("lib.stored")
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

--- Takes this turn's stress off a body's men. Returns each kind that there was, or nil for none.
---@param battle acies.Battle
---@param body acies.Actor
---@return table<string, number>?
local function take_stress(battle, body)
  local parts = nil
  for _, stress in ipairs(cohesion.STRESSES) do
    local amount = body:meter(stress.meter)
    if amount > 0 then
      parts = parts or {}
      parts[stress.meter] = amount
      battle:set_meter(body, stress.meter, 0)
    end
  end
  return parts
end

--- Adds the rest of the test to `parts`, which Inspect shows.
---@param battle acies.Battle
---@param body acies.Actor
---@param parts table<string, number>
local function test(battle, body, parts)
  local stress = 0
  for _, kind in ipairs(cohesion.STRESSES) do stress = stress + (parts[kind.meter] or 0) end
  parts.turn = battle.turn
  parts.ranks = ranks_in_the_fight(body)
  parts.steadiness = parts.ranks ^ acies.setting("depth_steadies")
  parts.courage = cohesion.courage(body)
  parts.lost = roll(battle, stress / parts.steadiness / parts.courage)
  battle:add_meter(body, "shock", parts.lost)
  -- Loose men are too many to keep a record of each.
  if body.kind == "formation" then stored(battle, "tests")[body] = parts end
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

acies.register_rule("cohesion", {
  description = "A body under stress takes a test each turn, and may lose cohesion. Depth and nerve steady it.",
  on = {
    turn_ended = function(battle)
      for _, body in ipairs(cohesion.bodies(battle)) do
        local parts = take_stress(battle, body)
        if not cohesion.is_fearless(body) then
          local shock = body:meter("shock")
          if parts then
            test(battle, body, parts)
          elseif shock > 0 and cohesion.step(shock) < 3 then
            local enemy, distance = body:nearest_enemy()
            local is_safe = not enemy or enemy.flees or distance > SAFE_DISTANCE
            if is_safe then cohesion.hearten(battle, body, acies.setting("recovery") --[[@as number]]) end
          end
          show_step(battle, body)
        end
      end
    end,
  },
})

---@param parts table<string, number>
---@return string[]
local function explained(parts)
  local lines = { ("The test of turn %d:"):format(parts.turn) }
  local strain = 0
  for _, stress in ipairs(cohesion.STRESSES) do
    local amount = parts[stress.meter]
    if amount then
      lines[#lines + 1] = ("+ %.0f%% for %s"):format(100 * amount, stress.words)
      strain = strain + amount / parts.steadiness / parts.courage
    end
  end
  lines[#lines + 1] = ("divided by %.2f for a depth of %.1f"):format(parts.steadiness, parts.ranks)
  lines[#lines + 1] = ("divided by %.2f for nerve"):format(parts.courage)
  lines[#lines + 1] = ("That put %.0f%% at stake, and the dice took %.0f%%."):format(100 * strain, 100 * parts.lost)
  return lines
end

--- What the stress of the turn so far would cost, with even luck.
---@param body acies.Actor
---@return number
local function at_stake(body)
  local stress = 0
  for _, kind in ipairs(cohesion.STRESSES) do stress = stress + body:meter(kind.meter) end
  if stress == 0 then return 0 end
  return stress / ranks_in_the_fight(body) ^ acies.setting("depth_steadies") / cohesion.courage(body)
end

acies.register_gauge("cohesion", {
  description = "Losses, blows on a flank or the rear, and friends who flee wear it down. At nothing, the body runs.",
  value = function(battle, body)
    if body.formation or cohesion.is_fearless(body) then return nil end
    local shock = body.kind == "unit" and body:has_status("broken") and 1 or cohesion.shock(battle, body)
    local left = 1 - shock - at_stake(body)
    if left == 1 and body.kind == "unit" then return nil end
    local step = cohesion.step(shock)
    local parts = battle.storage.tests and battle.storage.tests[body]
    return { share = left, label = cohesion.STEPS[step], colour = COLOURS[step], details = parts and explained(parts) }
  end,
})
