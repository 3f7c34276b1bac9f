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
---@field score fun(at: acies.Situation): number, string
---@field orders? fun(at: acies.Situation): acies.Orders Without it, every body is left to its stance.
---@field needs? fun(at: acies.Situation): any Whether it makes any sense here. Default always.
---@field wings? integer How many wings each body of the line gives up.
---@field shape? string A trait that its formations should have.
---@field is_deep? boolean Whether its formations are to be narrow and deep.

-- Where the ground is worth more than the first blow, the line waits until the enemy is this near.
local STAND = 2
-- The edge that a hill must give to be worth waiting on.
local GOOD_HILL = 0.8
-- The share of bad ground ahead at which the army halts in the open.
local ROUGH = 0.04
-- How far behind a crossing the line waits, so that those who come over first are beaten alone.
local BANK = 4
-- On the way to an objective, a body fights an enemy who is this near.
local FIGHT_FOR_IT = 12

---@param field acies.Field
---@return number Above 1 if our missiles are the stronger.
local function firepower(field)
  return (field.ours.fire + 20) / (field.theirs.fire + 20)
end

---@param at acies.Situation
---@return boolean
local function can_wait(at)
  return at.patient and firepower(at.field) > 0.7
end

---@param at acies.Situation
---@return acies.Orders
local function advance(at)
  return { place = at.onward }
end

--- A plan that moves the army toward one end of the enemy's, and holds back its other end.
---@param hand integer The end that hangs back.
---@return acies.Plan
local function refusing(hand)
  local name = hand > 0 and "right" or "left"
  return {
    name = "refuse the " .. name,
    wings = 1,
    needs = function(at) return #at.field.own > 2 end,
    score = function(at)
      local _, right = geometry.relative(at.here, at.facing, at.field.theirs)
      local is_outnumbered = at.field.theirs.worth > 1.5 * at.field.ours.worth and hand * right >= 0
      return is_outnumbered and 0.65 or 0.2, "refusing our " .. name .. ": we cannot meet them all at once"
    end,
    orders = function(at) return { place = geometry.offset(at.onward, at.facing, 0, -2 * hand), refused = hand } end,
  }
end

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
    score = function(at)
      local field = at.field
      if field.theirs.worth < field.ours.worth / 4 and field.fleeing > 0 then return 1, "pursuing: they are beaten" end
      local is_outshot = field.theirs.fire > field.ours.worth / 3 and firepower(field) < 0.6
      if is_outshot then return 1, "closing at once: they outshoot us" end
      return 0.3, "attacking all along the line"
    end,
  },
  {
    name = "hold the hill",
    wings = 1,
    needs = function(at) return at.edge > 0.3 end,
    score = function(at)
      return can_wait(at) and at.edge > GOOD_HILL and 0.6 + at.edge or 0, "holding the hill: they must come up to us"
    end,
    orders = function(at) return { place = at.post, stays = true, reach = STAND } end,
  },
  {
    name = "keep to the open",
    wings = 1,
    score = function(at)
      local is_rough = can_wait(at) and at.field.gap > STAND and ground.roughness_ahead(at.field, at.facing) > ROUGH
      if is_rough then return 0.7, "keeping to the open: let them come through the bad ground" end
      return 0.25, "standing: let them come to us"
    end,
    orders = function(at) return { place = at.here } end,
  },
  {
    name = "hold the crossing",
    needs = function(at) return at.crossing end,
    wings = 1,
    score = function(at)
      local is_near = at.crossing and geometry.distance(at.crossing, at.here) <= 2 * BANK
      return can_wait(at) and is_near and 0.9 or 0, "holding the crossing: they must come over it a few at a time"
    end,
    orders = function(at)
      local bank = geometry.offset(at.crossing or at.here, at.facing, -BANK, 0)
      return { place = ground.within_reach(at.field.battle, at.field.own[1].sample, bank), stays = true }
    end,
  },
  {
    name = "force the crossing",
    needs = function(at) return at.crossing end,
    score = function(at) return at.patient and 0 or 0.8, "forcing the crossing: waiting will gain nothing" end,
    orders = function(at) return { place = at.onward, reach = 12, files = at.width } end,
  },
  {
    name = "screen",
    needs = function(at) return at.field.ours.shot > 0 end,
    wings = 1,
    score = function(at)
      local field = at.field
      local outshoots = at.patient and #field.enemies > 0 and firepower(field) > 1.5 and field.theirs.horse == 0
      -- From farther off, only their front rank can be seen.
      local is_in_view = field.gap > 4 and field.gap <= 10
      return outshoots and is_in_view and 0.8 or 0, "shooting before we close: ours outshoot theirs"
    end,
    orders = function(at) return { place = at.here, screen = true } end,
  },
  refusing(-1),
  refusing(1),
  {
    name = "guard the flanks",
    wings = 1,
    needs = function(at) return at.field.ours.horse > 0 end,
    score = function(at)
      local is_outridden = at.field.theirs.horse > at.field.ours.horse + at.field.ours.worth / 4
      return is_outridden and 0.55 or 0.2, "guarding our flanks: they have the more horse"
    end,
    orders = function(at) return { place = at.onward, horse = "guard" } end,
  },
  {
    name = "keep a reserve",
    wings = 1,
    needs = function(at) return #at.field.own > 2 end,
    score = function(at)
      local field = at.field
      local has_no_room = at.crossing and #field.enemies > 0 and field.gap <= STAND
      return has_no_room and 0.55 or 0.2, "keeping a reserve: it will relieve those who tire"
    end,
    orders = function(at) return { place = at.onward, reserve = true } end,
  },
  {
    name = "yield",
    wings = 1,
    needs = function(at) return #at.field.own > 2 and at.field.gap <= 1 end,
    score = function() return 0.2, "giving ground in the middle: our ends will close on them" end,
    orders = function(at) return { place = at.onward, yields = true } end,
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
    score = function(at)
      local thin = 0
      for _, enemy in ipairs(at.field.enemies) do
        local is_one_rank = enemy.formation and enemy.arm == "foot" and #enemy.units > 8 and enemy.half_depth <= 0.5
        if is_one_rank then thin = thin + enemy.worth end
      end
      return thin > at.field.theirs.worth / 2 and 0.7 or 0.2, "pushing in depth: their line is thin"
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
    orders = function(at) return { place = at.here, stays = true, reach = STAND } end,
  },
  {
    name = "take the objective",
    needs = function(at) return at.objective end,
    score = function() return 2, "making for the objective: it decides the day" end,
    orders = function(at) return { place = at.objective or at.onward, reach = FIGHT_FOR_IT } end,
  },
}
