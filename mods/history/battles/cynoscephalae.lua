-- One man stands for 200.
local field = require("lib.field")
local plan = require("lib.plan")

local south = field.south
local north = field.north

plan.commander("flamininus", "Gives ground on his left, and attacks on his right.", function()
  return {
    ["The left legion"] = {
      plan.stand("waiting at the foot of the ridge", plan.enemy_within(6)),
      plan.give_ground("giving ground before the pikes", 44),
    },
    ["The right legion"] = { plan.attack("climbing the ridge", "The left phalanx", { 36, 14 }, "N") },
    ["The tribune"] = {
      plan.stand("following the right", plan.turn(2)),
      plan.advance("following the right", 23),
      plan.stand("waiting for the right to win", plan.either(plan.gone("The left phalanx"), plan.enemy_within(2))),
      plan.go("turning behind the phalanx", { 18, 25 }, "S"),
      plan.attack("falling on its rear", "The right phalanx", { 17, 38 }, "S"),
    },
  }
end)

plan.commander("philip", "Charges down with his right, before his left has come over the ridge.", function()
  local late = { plan.stand("still coming up", plan.enemy_within(3)) }
  return {
    ["The right phalanx"] = {
      plan.advance("coming down the ridge", 28),
      plan.attack("driving the legion back", "The left legion", { 17, 40 }, "S"),
    },
    ["The left phalanx"] = late,
    ["Mercenaries"] = late,
  }
end)

--- Scree covers the eastern half of the ridge.
---@param x integer
---@param y integer
---@return string
local function terrain_at(x, y)
  if acies.setting("what_if") then return "." end

  local is_in_the_east = x > 26 + field.wobble(y)
  local is_on_the_ridge = y > 8 + field.wobble(x) and y < 20 + field.wobble(x + 5)
  if is_in_the_east and is_on_the_ridge then return "s" end
  return "."
end

--- A ridge two levels high runs from west to east, and falls a level for every four rows from its crest.
---@param x integer
---@param y integer
---@return integer
local function elevation_at(x, y)
  if acies.setting("what_if") then return 0 end

  local crest = 14 + field.wobble(x)
  return math.max(0, 2 - math.floor(math.abs(y - crest) / 4))
end

acies.register_scenario("cynoscephalae", {
  name = "Cynoscephalae, 197 BC",
  description = "The armies meet by chance on a range of broken ridges. Philip's right comes down in good order and "
    .. "drives the Romans back. His left is caught on the rough ground and scattered, and a tribune turns "
    .. "twenty maniples onto the rear of the rest. From Polybius, 18.19 to 27, and Livy, 33.7 to 10.",
  objective = "Break the enemy's army.",
  group = "History", order = 5,
  advice = {
    Rome = "Do not meet pikes in front on smooth ground. Attack those on the scree, and then turn behind the "
      .. "others.",
    Macedon = "Your pikes are worthless on the scree. Bring the left phalanx off it before it is attacked.",
  },
  recorded = { winner = "Rome", dead = { Rome = 0.03, Macedon = 0.31 } },
  build = function()
    return {
      objective = field.what_if("What if the ground were level?"),
      terrain = field.map(60, 48, terrain_at),
      legend = { s = "history:scree" },
      elevation = field.map(60, 48, elevation_at),
      sides = {
        { name = "Rome", commander = "flamininus", formations = {
          south("Aetolian horse", 4, 33, { horseman = 12 }, 2),
          south("The left legion", 17, 32, { legionary = 48 }, 4),
          south("The right legion", 36, 28, { legionary = 33 }, 3),
          south("The tribune", 35, 33, { veteran = 14 }, 2),
          south("Right allies", 47, 28, { legionary = 18 }, 2),
        } },
        { name = "Macedon", commander = "philip", formations = {
          north("Macedonian horse", 4, 14, { horseman = 10 }, 2),
          north("The right phalanx", 17, 14, { phalangite = 54 }, 6),
          north("The left phalanx", 36, 14, { phalangite = 48 }, 4),
          north("Mercenaries", 47, 14, { warrior = 20 }, 2),
        } },
      },
    }
  end,
})
