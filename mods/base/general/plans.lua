-- The general's plans. Each scores itself, from 0 to about 1, with its reason, and says where the line is to stand.
-- One that scores less than "pin and flank" is left for the strategist, who tries it out.
local geometry = require("general.geometry")
local ground = require("general.ground")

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

-- Where the ground is worth more than the first blow, the line waits until the enemy is this near.
local STAND = 2
-- The edge that makes ground a hill at all, and the edge that makes it worth waiting on.
local LOW_HILL = 0.3
local GOOD_HILL = 0.8
-- The share of bad ground ahead at which the army halts in the open.
local ROUGH = 0.04
-- How far behind a crossing the line waits, so that those who come over first are beaten alone.
local BANK = 4
-- In forcing a crossing, or on the way to an objective, a body fights an enemy who is this near.
local FIGHT_FOR_IT = 12
-- Added to the fire of both armies, so that a handful of shooters decides nothing.
local BASE_FIRE = 20
-- The firepower at which the army must close at once, can afford to wait, and does better to shoot first.
local OUTSHOT = 0.6
local CAN_WAIT = 0.7
local OUTSHOOTING = 1.5
-- Shooters screen the line while the gap is between these. From farther off, only the enemy's front rank can be seen.
local SCREEN_NEAREST = 4
local SCREEN_FARTHEST = 10
-- The army refuses an end against an enemy worth this many times as much, and edges this far the other way each turn.
local OUTNUMBERED = 1.5
local SIDESTEP = 2
-- An enemy line is thin if it has more than this many men, and they stand in one rank.
local LONG_LINE = 8
local HALF_A_RANK = 0.5

--- Above 1 if our missiles are the stronger.
---@param field acies.Field
---@return number
local function firepower(field)
  return (field.ours.fire + BASE_FIRE) / (field.theirs.fire + BASE_FIRE)
end

---@param situation acies.Situation
---@return boolean
local function can_wait(situation)
  return situation.patient and firepower(situation.field) > CAN_WAIT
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
  return #enemy.units > LONG_LINE and enemy.half_depth <= HALF_A_RANK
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
      local is_outnumbered = field.theirs.worth > OUTNUMBERED * field.ours.worth
      local is_on_that_side = hand * right >= 0
      local reason = "refusing our " .. name .. ": we cannot meet them all at once"
      if is_outnumbered and is_on_that_side then return 0.65, reason end
      return 0.2, reason
    end,
    orders = function(situation)
      local place = geometry.offset(situation.onward, situation.facing, 0, -SIDESTEP * hand)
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
    score = function() return 0.5, "pinning their front, to strike its flanks" end,
    orders = advance,
  },
  {
    name = "attack",
    score = function(situation)
      local field = situation.field
      local are_few_left = field.theirs.worth < field.ours.worth / 4
      if are_few_left and field.fleeing > 0 then return 1, "pursuing: they are beaten" end

      local have_many_shooters = field.theirs.fire > field.ours.worth / 3
      if have_many_shooters and firepower(field) < OUTSHOT then
        return 1, "closing at once: they outshoot us"
      end
      return 0.3, "attacking all along the line"
    end,
  },
  {
    name = "hold the hill",
    wings = 1,
    needs = function(situation) return situation.edge > LOW_HILL end,
    score = function(situation)
      local reason = "holding the hill: they must come up to us"
      if can_wait(situation) and situation.edge > GOOD_HILL then
        return 0.6 + situation.edge, reason
      end
      return 0, reason
    end,
    orders = function(situation) return { place = situation.post, stays = true, reach = STAND } end,
  },
  {
    name = "keep to the open",
    wings = 1,
    score = function(situation)
      local field = situation.field
      local has_time = can_wait(situation) and field.gap > STAND
      if has_time and ground.roughness_ahead(field, situation.facing) > ROUGH then
        return 0.7, "keeping to the open: let them come through the bad ground"
      end
      return 0.25, "standing: let them come to us"
    end,
    orders = function(situation) return { place = situation.here } end,
  },
  {
    name = "hold the crossing",
    wings = 1,
    needs = has_crossing,
    score = function(situation)
      local is_near = situation.crossing and geometry.distance(situation.crossing, situation.here) <= 2 * BANK
      local reason = "holding the crossing: they must come over it a few at a time"
      if is_near and can_wait(situation) then return 0.9, reason end
      return 0, reason
    end,
    orders = function(situation)
      local field = situation.field
      local bank = geometry.offset(situation.crossing or situation.here, situation.facing, -BANK, 0)
      return { place = ground.within_reach(field.battle, field.own[1].sample, bank), stays = true }
    end,
  },
  {
    name = "force the crossing",
    needs = has_crossing,
    score = function(situation)
      local score = situation.patient and 0 or 0.8
      return score, "forcing the crossing: waiting will gain nothing"
    end,
    orders = function(situation) return { place = situation.onward, reach = FIGHT_FOR_IT, files = situation.width } end,
  },
  {
    name = "screen",
    wings = 1,
    needs = function(situation) return situation.field.ours.shot > 0 end,
    score = function(situation)
      local field = situation.field
      local outshoots = #field.enemies > 0 and firepower(field) > OUTSHOOTING
      local is_safe = field.theirs.horse == 0 and field.gap > SCREEN_NEAREST
      local is_in_view = field.gap <= SCREEN_FARTHEST
      local reason = "shooting before we close: ours outshoot theirs"
      if situation.patient and outshoots and is_safe and is_in_view then return 0.8, reason end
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
      local have_far_more_horse = field.theirs.horse > field.ours.horse + field.ours.worth / 4
      local score = have_far_more_horse and 0.55 or 0.2
      return score, "guarding our flanks: they have the more horse"
    end,
    orders = function(situation) return { place = situation.onward, horse = "guard" } end,
  },
  {
    name = "keep a reserve",
    wings = 1,
    needs = has_three_bodies,
    score = function(situation)
      local field = situation.field
      local has_no_room = situation.crossing and #field.enemies > 0 and field.gap <= STAND
      local score = has_no_room and 0.55 or 0.2
      return score, "keeping a reserve: it will relieve those who tire"
    end,
    orders = function(situation) return { place = situation.onward, reserve = true } end,
  },
  {
    name = "yield",
    wings = 1,
    needs = function(situation) return has_three_bodies(situation) and situation.field.gap <= 1 end,
    score = function() return 0.2, "giving ground in the middle: our ends will close on them" end,
    orders = function(situation) return { place = situation.onward, yields = true } end,
  },
  {
    name = "envelop",
    wings = 2,
    score = function() return 0.2, "enveloping both flanks" end,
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

      local is_mostly_thin = thin_worth > situation.field.theirs.worth / 2
      local score = is_mostly_thin and 0.7 or 0.2
      return score, "pushing in depth: their line is thin"
    end,
    orders = advance,
  },
  {
    name = "break through",
    shape = "breaks_through",
    score = function() return 0.15, "driving through their centre" end,
    orders = advance,
  },
  {
    name = "close ranks",
    shape = "all_round",
    score = function() return 0.15, "closing ranks: they will come round our flanks" end,
    orders = function(situation) return { place = situation.here, stays = true, reach = STAND } end,
  },
  {
    name = "take the objective",
    needs = function(situation) return situation.objective end,
    score = function() return 2, "making for the objective: it decides the day" end,
    orders = function(situation) return { place = situation.objective or situation.onward, reach = FIGHT_FOR_IT } end,
  },
}
