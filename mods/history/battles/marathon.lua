-- One man stands for about 110.
local field = require("lib.field")
local plan = require("lib.plan")

local south = field.south
local north = field.north

plan.commander("miltiades", "Runs at the Persians, and turns his wings inward once they have won.", function()
  local function run_at(enemy, x)
    return { plan.attack("running at the Persians", enemy, { x, 14 }, "N") }
  end
  return {
    ["The Greek left"] = run_at("The right wing", 10),
    ["The Greek centre"] = run_at("The Persian centre", 26),
    ["The Greek right"] = run_at("The left wing", 43),
  }
end)

plan.commander("datis", "Stands and shoots, and then attacks with his centre.", function()
  local wing = { plan.stand("shooting from behind their shields", plan.enemy_within(1)) }
  return {
    ["The left wing"] = wing,
    ["The right wing"] = wing,
    ["The Persian centre"] = {
      plan.stand("shooting from behind their shields", plan.enemy_within(3)),
      plan.fight("breaking the centre", plan.gone("The Greek centre")),
      plan.advance("chasing them inland", 30),
    },
  }
end)

--- A plain between woods in the west and the sea in the east.
---@param x integer
---@param y integer
---@return string
local function terrain_at(x, y)
  if x > 52 + field.wobble(y) then return "~" end
  if x < 2 + field.wobble(y) then return "f" end
  return "."
end

--- The Greek army: deep wings and a thin centre, or in the "what if" three ranks all along.
---@return acies.ScenarioFormation[]
local function greek_army()
  if acies.setting("what_if") then
    return {
      south("The Greek left", 10, 32, { hoplite = 21 }, 3),
      south("The Greek centre", 26, 32, { hoplite = 48 }, 3),
      south("The Greek right", 43, 32, { hoplite = 21 }, 3),
    }
  end
  return {
    south("The Greek left", 10, 32, { hoplite = 35 }, 5),
    south("The Greek centre", 26, 32, { hoplite = 20 }, 1),
    south("The Greek right", 43, 32, { hoplite = 35 }, 5),
  }
end

acies.register_scenario("marathon", {
  name = "Marathon, 490 BC",
  description = "The Persians have landed a day's march from Athens, two to every Athenian. The Athenians stretch "
    .. "their line to match by thinning the centre. The centre gives way, but the deep wings rout those "
    .. "before them and turn inward. From Herodotus, 6.109 to 117.",
  objective = "Break the enemy's army.",
  group = "History", order = 1,
  advice = {
    Athens = "Win on the wings before your centre collapses. Close quickly, and do not chase: turn "
      .. "inward.",
    Persia = "Your centre will break through. Turn it on a Greek wing at once, and do not chase.",
  },
  recorded = { winner = "Athens", dead = { Athens = 0.02, Persia = 0.32 } },
  build = function()
    return {
      objective = field.what_if("What if the Greeks stood at an even depth?"),
      terrain = field.map(58, 44, terrain_at),
      sides = {
        { name = "Athens", commander = "miltiades", formations = greek_army() },
        { name = "Persia", commander = "datis", formations = {
          north("The right wing", 10, 14, { levy = 28, bowman = 12 }, 5),
          north("The Persian centre", 26, 14, { persian = 70, bowman = 30 }, 5),
          north("The left wing", 43, 14, { levy = 28, bowman = 12 }, 5),
        } },
      },
    }
  end,
})
