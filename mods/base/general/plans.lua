-- The general's plans. Each scores itself, from 0 to about 1, with its reason, and says where the line is to stand.
-- One that scores less than "pin and flank" is left for the strategist, who tries it out.
local geometry = require("general.geometry")
local ground = require("general.ground")
local register_numbers = require("lib.numbers")

local numbers = register_numbers("General's choice of plan", "plans", {
  stand_within = {
    2, "Where the ground is worth more than the first blow, the line waits until the enemy is this near.", whole = true,
  },
  low_hill = { 0.3, "Ground is a hill at all if it is worth more levels of height than this." },
  good_hill = { 0.8, "A hill is worth waiting on if it is worth more levels of height than this." },
  rough_share = { 0.04, "The army halts in the open if more than this share of the ground ahead is bad.", max = 1 },
  behind_crossing = {
    4, "The line waits this far behind a crossing, to beat those who come over first.", whole = true, max = 50,
  },
  crossing_within = { 2, "The army holds a crossing that is at most this many times as far away as that.", max = 100 },
  fight_within = {
    12, "In forcing a crossing or making for an objective, a body fights an enemy this near.", whole = true,
  },
  base_fire = {
    20, "This is added to the fire of both armies, so that a handful of shooters decides nothing.",
    min = 1, max = 10000,
  },
  outshot = { 0.6, "The army closes at once on many shooters if it has less than this share of their fire." },
  many_shooters = {
    3, "Their shooters are many if the army is worth less than this many times their fire.", min = 0.1,
  },
  can_wait = { 0.7, "The army can afford to wait if it has more than this share of the enemy's fire." },
  outshooting = { 1.5, "The army shoots before it closes if it has more than this many times the enemy's fire." },
  screen_nearest = { 4, "Shooters screen the line only while the enemy is farther away than this.", whole = true },
  screen_farthest = { 10, "Shooters screen the line only once the enemy is this near.", whole = true },
  outnumbered = { 1.5, "The army refuses an end against an enemy worth more than this many times as much.", max = 100 },
  sidestep = { 2, "An army that refuses an end edges this far the other way each turn.", max = 20 },
  beaten_share = {
    0.25, "The army pursues once the enemies who stand are worth less than this share of it.", max = 10,
  },
  horse_margin = {
    0.25, "The army guards its flanks if their lead in horse is over this share of its worth.", max = 10,
  },
  long_line = { 8, "A single rank is a thin line if it has more than this many men.", whole = true },
  thin_share = { 0.5, "The army pushes in depth if more than this share of the enemy stands in thin lines.", max = 1 },
})

local scores = register_numbers("General's scores for plans", "score", {
  pin_and_flank = { 0.5, "Pinning their front to strike its flanks scores this much.", max = 10 },
  attack = { 0.3, "Attacking all along the line scores this much.", max = 10 },
  pursue = { 1, "Attacking scores this much when the enemy is beaten.", max = 10 },
  close_at_once = { 1, "Attacking scores this much when the army is outshot.", max = 10 },
  hold_the_hill = { 0.6, "Holding a good hill scores this much, and what the hill is worth besides.", max = 10 },
  stand = { 0.25, "Standing and letting them come scores this much.", max = 10 },
  keep_to_the_open = { 0.7, "Standing scores this much when there is bad ground ahead.", max = 10 },
  hold_the_crossing = { 0.9, "Holding a crossing scores this much while the army can wait.", max = 10 },
  force_the_crossing = { 0.8, "Forcing a crossing scores this much once the general is out of patience.", max = 10 },
  screen = { 0.8, "Shooting before closing scores this much when the army outshoots the enemy.", max = 10 },
  refuse = { 0.65, "Refusing an end scores this much when the army is outnumbered on that side.", max = 10 },
  guard_the_flanks = { 0.55, "Guarding the flanks scores this much against far more horse.", max = 10 },
  keep_a_reserve = { 0.55, "Keeping a reserve scores this much when there is no room for everybody.", max = 10 },
  push = { 0.7, "Pushing in depth scores this much against thin lines.", max = 10 },
  uncalled_for = { 0.2, "Refusing, guarding, keeping a reserve and pushing score this much at other times.", max = 10 },
  yield = { 0.2, "Giving ground in the middle scores this much.", max = 10 },
  envelop = { 0.2, "Enveloping both flanks scores this much.", max = 10 },
  break_through = { 0.15, "Driving through their centre scores this much.", max = 10 },
  close_ranks = { 0.15, "Closing ranks all round scores this much.", max = 10 },
  take_the_objective = { 2, "Making for the objective of a scenario scores this much.", max = 10 },
})

--- What every plan goes by.
---@class acies.Situation
---@field field acies.Field
---@field facing acies.Facing Toward the enemy.
---@field onward acies.Tile Where the line would be after a turn's advance.
---@field here acies.Tile Where it is.
---@field post acies.Tile The best ground to hold.
---@field edge number What that is worth, in levels.
---@field crossing? acies.Tile A narrow place on the way.
---@field width? integer How narrow.
---@field objective? acies.Tile Ground that the scenario is won by.
---@field patient boolean False once waiting has brought nothing for too long.

---@class acies.Plan
---@field name string
---@field score fun(situation: acies.Situation): number, string
---@field orders? fun(situation: acies.Situation): acies.Orders Without it, every body is left to its stance.
---@field needs? fun(situation: acies.Situation): any Whether it makes any sense here. Default always.
---@field wings? integer How many wings each body of the line gives up.
---@field shape? string A trait that its formations should have.
---@field is_deep? boolean Whether its formations are to be narrow and deep.

-- This is the half depth of a body whose men stand in one rank.
local HALF_A_RANK = 0.5

--- Above 1 if our missiles are the stronger.
---@param field acies.Field
---@return number
local function firepower(field)
  return (field.ours.fire + numbers.base_fire) / (field.theirs.fire + numbers.base_fire)
end

---@param situation acies.Situation
---@return boolean
local function can_wait(situation)
  return situation.patient and firepower(situation.field) > numbers.can_wait
end

--- Whether the army has enough bodies for a middle and two ends.
---@param situation acies.Situation
---@return boolean
local function has_three_bodies(situation)
  return #situation.field.own >= 3
end

---@param situation acies.Situation
---@return boolean
local function has_crossing(situation)
  return situation.crossing ~= nil
end

---@param enemy acies.Body
---@return boolean
local function is_thin_line(enemy)
  if not enemy.formation or enemy.branch ~= "foot" then return false end
  return #enemy.units > numbers.long_line and enemy.half_depth <= HALF_A_RANK
end

---@param situation acies.Situation
---@return acies.Orders
local function advance(situation)
  return { place = situation.onward }
end

--- A plan that moves the army toward one end of the enemy's, and holds back its other end.
---@param hand integer The end that hangs back.
---@return acies.Plan
local function refusing(hand)
  local name = hand == geometry.RIGHT and "right" or "left"
  return {
    name = "refuse the " .. name,
    wings = 1,
    needs = has_three_bodies,
    score = function(situation)
      local field = situation.field
      local _, right = geometry.relative(situation.here, situation.facing, field.theirs)
      local is_outnumbered = field.theirs.worth > numbers.outnumbered * field.ours.worth
      local is_on_that_side = hand * right >= 0
      local reason = "refusing its " .. name .. ": it cannot meet the whole enemy line at once"
      if is_outnumbered and is_on_that_side then return scores.refuse, reason end
      return scores.uncalled_for, reason
    end,
    orders = function(situation)
      local place = geometry.offset(situation.onward, situation.facing, 0, -numbers.sidestep * hand)
      return { place = place, refused = hand }
    end,
  }
end

-- A saved battle knows its plan by its place in this list, so new plans go at the end.
---@type acies.Plan[]
return {
  {
    name = "pin and flank",
    wings = 1,
    score = function() return scores.pin_and_flank, "holding the enemy's front, to strike his flanks" end,
    orders = advance,
  },
  {
    name = "attack",
    score = function(situation)
      local field = situation.field
      local are_few_left = field.theirs.worth < field.ours.worth * numbers.beaten_share
      if are_few_left and field.fleeing > 0 then return scores.pursue, "pursuing: the enemy is beaten" end

      local have_many_shooters = field.theirs.fire > field.ours.worth / numbers.many_shooters
      if have_many_shooters and firepower(field) < numbers.outshot then
        return scores.close_at_once, "closing at once: it is outshot"
      end
      return scores.attack, "attacking all along the line"
    end,
  },
  {
    name = "hold the hill",
    wings = 1,
    needs = function(situation) return situation.edge > numbers.low_hill end,
    score = function(situation)
      local reason = "holding the hill: it waits for the enemy to climb"
      if can_wait(situation) and situation.edge > numbers.good_hill then
        return scores.hold_the_hill + situation.edge, reason
      end
      return 0, reason
    end,
    orders = function(situation) return { place = situation.post, stays = true, reach = numbers.stand_within } end,
  },
  {
    name = "keep to the open",
    wings = 1,
    score = function(situation)
      local field = situation.field
      local has_time = can_wait(situation) and field.gap > numbers.stand_within
      if has_time and ground.roughness_ahead(field, situation.facing) > numbers.rough_share then
        return scores.keep_to_the_open, "keeping to the open: it waits for the enemy to cross the bad ground"
      end
      return scores.stand, "standing: let them come to us"
    end,
    orders = function(situation) return { place = situation.here } end,
  },
  {
    name = "hold the crossing",
    wings = 1,
    needs = has_crossing,
    score = function(situation)
      local farthest = numbers.crossing_within * numbers.behind_crossing
      local is_near = situation.crossing and geometry.distance(situation.crossing, situation.here) <= farthest
      local reason = "holding the crossing: the enemy can come over only a few at a time"
      if is_near and can_wait(situation) then return scores.hold_the_crossing, reason end
      return 0, reason
    end,
    orders = function(situation)
      local field = situation.field
      local bank = geometry.offset(situation.crossing or situation.here, situation.facing, -numbers.behind_crossing, 0)
      return { place = ground.within_reach(field.battle, field.own[1].sample, bank), stays = true }
    end,
  },
  {
    name = "force the crossing",
    needs = has_crossing,
    score = function(situation)
      local score = situation.patient and 0 or scores.force_the_crossing
      return score, "forcing the crossing: it has stopped waiting"
    end,
    orders = function(situation)
      return { place = situation.onward, reach = numbers.fight_within, files = situation.width }
    end,
  },
  {
    name = "screen",
    wings = 1,
    needs = function(situation) return situation.field.ours.shot > 0 end,
    score = function(situation)
      local field = situation.field
      local outshoots = #field.enemies > 0 and firepower(field) > numbers.outshooting
      local is_safe = field.theirs.horse == 0 and field.gap > numbers.screen_nearest
      local is_in_view = field.gap <= numbers.screen_farthest
      local reason = "shooting before it closes: it has the better shooters"
      if situation.patient and outshoots and is_safe and is_in_view then return scores.screen, reason end
      return 0, reason
    end,
    orders = function(situation) return { place = situation.here, screen = true } end,
  },
  refusing(geometry.LEFT),
  refusing(geometry.RIGHT),
  {
    name = "guard the flanks",
    wings = 1,
    needs = function(situation) return situation.field.ours.horse > 0 end,
    score = function(situation)
      local field = situation.field
      local have_far_more_horse = field.theirs.horse > field.ours.horse + field.ours.worth * numbers.horse_margin
      local score = have_far_more_horse and scores.guard_the_flanks or scores.uncalled_for
      return score, "guarding its flanks: the enemy has more horse"
    end,
    orders = function(situation) return { place = situation.onward, horse = "guard" } end,
  },
  {
    name = "keep a reserve",
    wings = 1,
    needs = has_three_bodies,
    score = function(situation)
      local field = situation.field
      local has_no_room = situation.crossing and #field.enemies > 0 and field.gap <= numbers.stand_within
      local score = has_no_room and scores.keep_a_reserve or scores.uncalled_for
      return score, "keeping a reserve: that will relieve those who tire"
    end,
    orders = function(situation) return { place = situation.onward, reserve = true } end,
  },
  {
    name = "yield",
    wings = 1,
    needs = function(situation) return has_three_bodies(situation) and situation.field.gap <= 1 end,
    score = function() return scores.yield, "giving ground in the middle: its wings will close in" end,
    orders = function(situation) return { place = situation.onward, yields = true } end,
  },
  {
    name = "envelop",
    wings = 2,
    score = function() return scores.envelop, "enveloping both flanks" end,
    orders = advance,
  },
  {
    name = "push",
    is_deep = true,
    score = function(situation)
      local thin_worth = 0
      for _, enemy in ipairs(situation.field.enemies) do
        if is_thin_line(enemy) then thin_worth = thin_worth + enemy.worth end
      end

      local is_mostly_thin = thin_worth > situation.field.theirs.worth * numbers.thin_share
      local score = is_mostly_thin and scores.push or scores.uncalled_for
      return score, "pushing in depth: the enemy's line is thin"
    end,
    orders = advance,
  },
  {
    name = "break through",
    shape = "breaks_through",
    score = function() return scores.break_through, "driving through the enemy's centre" end,
    orders = advance,
  },
  {
    name = "close ranks",
    shape = "all_round",
    score = function() return scores.close_ranks, "closing ranks: it expects to be outflanked" end,
    orders = function(situation) return { place = situation.here, stays = true, reach = numbers.stand_within } end,
  },
  {
    name = "take the objective",
    needs = function(situation) return situation.objective end,
    score = function() return scores.take_the_objective, "making for the objective: it decides the day" end,
    orders = function(situation)
      return { place = situation.objective or situation.onward, reach = numbers.fight_within }
    end,
  },
}
