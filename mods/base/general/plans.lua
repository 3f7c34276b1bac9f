-- The general's plans. Each scores itself, from 0 to about 1, with its reason, and says where the line is to stand.
local geometry = require("general.geometry")
local ground = require("general.ground")

--- What every plan goes by.
---@class acies.Situation
---@field field acies.Field
---@field facing acies.Facing Toward the enemy, along the way to him.
---@field onward acies.Tile Where the line would be after a turn's advance.
---@field here acies.Tile Where it is.
---@field post acies.Tile The best ground to hold.
---@field edge number What that is worth, in levels.
---@field crossing? acies.Tile A narrow place on the way.
---@field objective? acies.Tile Ground that the scenario is won by.
---@field patient boolean False once waiting has brought nothing for too long.

---@class acies.Plan
---@field name string
---@field score fun(at: acies.Situation): number, string
---@field orders? fun(at: acies.Situation): acies.Orders Without it, every body is left to its stance.
---@field needs? fun(at: acies.Situation): any Whether it makes any sense here. Default always.
---@field wings? integer How many parties each line gives up.
---@field shape? string A trait that its formations should have.

-- The line goes in from this near. Where the ground is worth more than the first blow, it waits for `STAND`.
local CHARGE, STAND, GOOD_GROUND = 6, 2, 0.5

---@param field acies.Field
---@return number Above 1 if our missiles are the stronger.
local function firepower(field)
  return (field.ours.fire + 20) / (field.theirs.fire + 20)
end

--- The end of our line that has less of the enemy before it is the one to lead with.
---@param at acies.Situation
---@return integer
local function heavier_end(at)
  local _, right = geometry.relative(at.here, at.facing, at.field.theirs)
  return right < 0 and -1 or 1
end

---@type acies.Plan[]
return {
  {
    name = "pin and flank",
    wings = 1,
    score = function() return 0.5, "pinning their front, to strike its flanks" end,
    orders = function(at) return { place = at.onward, reach = CHARGE } end,
  },
  {
    name = "hold ground",
    wings = 1,
    score = function(at)
      local can_wait = at.patient and firepower(at.field) > 0.7
      local why = at.edge > 0.3 and "holding the hill: they must come up to us" or "standing: let them come strung out"
      return can_wait and (at.edge > 0.3 and 0.6 + at.edge or 0.55) or 0, why
    end,
    orders = function(at) return { place = at.post, reach = at.edge >= GOOD_GROUND and STAND or CHARGE } end,
  },
  {
    name = "screen",
    needs = function(at) return at.field.ours.shot > 0 end,
    wings = 1,
    score = function(at)
      local outshoots = at.patient and #at.field.enemies > 0 and firepower(at.field) > 1.5
      return outshoots and at.field.theirs.horse == 0 and 0.8 or 0, "shooting before we close: ours outshoot theirs"
    end,
    orders = function(at)
      return { place = at.field.gap > 11 and at.onward or at.here, reach = CHARGE, screen = true }
    end,
  },
  {
    name = "refuse a wing",
    wings = 1,
    score = function(at)
      local field = at.field
      return field.theirs.worth > 1.3 * field.ours.worth and 0.55 or 0.2, "refusing a wing: they outnumber us"
    end,
    orders = function(at)
      local refused = heavier_end(at)
      return { place = geometry.offset(at.onward, at.facing, 0, -2 * refused), reach = CHARGE, refused = refused }
    end,
  },
  {
    name = "guard the flanks",
    wings = 1,
    score = function(at)
      local field = at.field
      local is_outridden = field.theirs.horse > field.ours.horse + field.ours.worth / 4
      return is_outridden and 0.55 or 0.2, "guarding our flanks: they have the more horse"
    end,
    orders = function(at) return { place = at.onward, reach = CHARGE, wings = "guard" } end,
  },
  {
    name = "keep a reserve",
    score = function(at)
      local field = at.field
      local can_spare = #field.own >= 2 * #field.enemies + 4 and #field.enemies > 0
      return can_spare and 0.55 or 0.2, "keeping a reserve: we have bodies to spare"
    end,
    orders = function(at) return { place = at.onward, reach = CHARGE, wings = "reserve" } end,
  },
  {
    name = "hold the crossing",
    needs = function(at) return at.crossing end,
    wings = 1,
    score = function(at)
      local can_wait = at.patient and firepower(at.field) > 0.5
      return can_wait and 0.9 or 0, "holding the crossing: they must come over it a few at a time"
    end,
    orders = function(at)
      local bank = geometry.offset(at.crossing or at.here, at.facing, -4, 0)
      local is_far = geometry.distance(bank, at.here) > 5
      local place = is_far and at.onward or ground.within_reach(at.field.battle, at.field.own[1].sample, bank)
      return { place = place, reach = STAND }
    end,
  },
  {
    name = "force the crossing",
    needs = function(at) return at.crossing end,
    score = function(at)
      return at.patient and 0 or 0.8, "forcing the crossing: they will not come to us"
    end,
    orders = function(at) return { place = at.onward, reach = 2 * CHARGE, wings = "reserve" } end,
  },
  {
    name = "envelop",
    wings = 2,
    score = function(at)
      local has_numbers = at.field.ours.foot > 1.5 * at.field.theirs.worth and #at.field.enemies > 0
      return has_numbers and 0.7 or 0.2, "enveloping both flanks: we have the numbers"
    end,
    orders = function(at) return { place = at.onward, reach = CHARGE } end,
  },
  {
    name = "break through",
    wings = 1,
    shape = "breaks_through",
    score = function() return 0.2, "driving through their centre: it is thin" end,
    orders = function(at) return { place = at.onward, reach = CHARGE } end,
  },
  {
    name = "close ranks",
    wings = 1,
    shape = "all_round",
    score = function() return 0.2, "closing ranks: they will come round our flanks" end,
    orders = function(at) return { place = at.here, reach = STAND } end,
  },
  {
    name = "take the objective",
    needs = function(at) return at.objective end,
    score = function() return 2, "making for the objective: it decides the day" end,
    orders = function(at) return { place = at.onward, reach = STAND } end,
  },
  {
    name = "pursue",
    score = function(at)
      local field = at.field
      local is_over = field.theirs.worth < field.ours.worth / 4 and #field.fleeing > 0
      return is_over and 1 or 0.1, is_over and "pursuing: they are beaten" or "attacking all along the line"
    end,
  },
}
