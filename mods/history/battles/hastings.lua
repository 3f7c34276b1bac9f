-- One man stands for 60.
local field = require("lib.field")
local plan = require("lib.plan")

local south = field.south
local north = field.north

local FOOT_OF_THE_RIDGE = 30

plan.commander("william", "Shoots, feigns flight with his horse, and cuts down those who follow.", function()
  local function feint(x)
    return {
      plan.stand("waiting while the archers shoot", plan.turn(3)),
      plan.go("riding up to the shields", { x, 19 }, "N"),
      plan.go("feigning flight", { x, FOOT_OF_THE_RIDGE + 6 }, "N"),
      plan.stand("waiting for them to come down", plan.either(plan.turn(12), plan.enemy_within(7))),
    }
  end

  local foot = { plan.stand("waiting below the ridge", plan.either(plan.turn(12), plan.enemy_within(5))) }
  return {
    ["Breton horse"] = feint(13), ["Norman knights"] = feint(39),
    ["Left foot"] = foot, ["Right foot"] = foot,
  }
end)

plan.commander("harold", "Holds the ridge behind a wall of shields.", function(what_if)
  local wall = { plan.stand("holding the ridge", plan.never) }

  ---@param x integer
  ---@return history.Step[]
  local function eager(x)
    return {
      plan.stand("holding the ridge", plan.enemy_within(5)),
      plan.stand("holding the ridge", plan.turn(7)),
      plan.go("chasing them down the hill", { x, FOOT_OF_THE_RIDGE }, "S"),
    }
  end

  return {
    ["Housecarls"] = wall,
    ["Right fyrd"] = what_if and wall or eager(15),
    ["Left fyrd"] = what_if and wall or eager(37),
  }
end)

--- Rocks and then woods close off both ends of the ridge.
---@param x integer
---@param y integer
---@return string
local function terrain_at(x, y)
  local is_beside_the_ridge = y < 22 and (x < 9 or x > 43)
  if not is_beside_the_ridge then return "." end

  local from_middle = math.abs(x - 26)
  return from_middle > 19 + field.wobble(y) and "f" or "#"
end

--- The ridge fills the north of the map, and is steepest just below its top.
---@param _ integer
---@param y integer
---@return integer
local function elevation_at(_, y)
  if y <= 14 then return 4 end
  if y <= 15 then return 2 end
  if y <= 20 then return 1 end
  return 0
end

acies.register_scenario("hastings", {
  name = "Hastings, 1066",
  description = "The English hold a ridge behind a wall of shields, and charge after charge fails against it. The "
    .. "Norman horse pretends to flee, and those who run down after it are cut to pieces. From William of "
    .. "Poitiers, Gesta Guillelmi 2.16 to 24.",
  objective = "Break the enemy's army.",
  group = "History", order = 8,
  advice = {
    Normandy = "You cannot win uphill. Draw the fyrd down, destroy it on the level, and only then go up.",
    England = "Stay on the ridge, whatever they do.",
  },
  recorded = { winner = "Normandy" },
  build = function()
    return {
      objective = field.what_if("What if the English kept their places?"),
      terrain = field.map(53, 48, terrain_at),
      elevation = field.map(53, 48, elevation_at),
      sides = {
        { name = "Normandy", commander = "william", formations = {
          south("Breton horse", 11, 34, { lancer = 15 }, 2),
          south("Left foot", 21, 33, { mailed_foot = 33 }, 3),
          south("Archers", 26, 29, { bowman = 24 }, 2),
          south("Right foot", 32, 33, { mailed_foot = 33 }, 3),
          south("Norman knights", 43, 34, { lancer = 18 }, 2),
        } },
        { name = "England", commander = "harold", formations = {
          north("Right fyrd", 15, 14, { fyrdman = 44 }, 4),
          north("Housecarls", 26, 14, { housecarl = 40 }, 4),
          north("Left fyrd", 37, 14, { fyrdman = 44 }, 4),
        } },
      },
    }
  end,
})
