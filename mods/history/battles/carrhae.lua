-- One man stands for 150.
local field = require("lib.field")
local plan = require("lib.plan")

local south = field.south
local north = field.north

plan.commander("surena", "Shoots from every side, and keeps his lancers in view.", function()
  return {
    ["Left archers"] = { plan.go("riding round them", { 22, 42 }, "E") },
    ["Right archers"] = { plan.go("riding round them", { 68, 42 }, "W") },
    ["Cataphracts"] = { plan.stand("threatening a charge", plan.either(plan.turn(50), plan.enemy_within(9))) },
  }
end)

plan.commander("crassus", "Closes up against the lancers, and waits for the arrows to run out.", function()
  local waiting = { plan.stand("closed up, and waiting for the arrows to run out", plan.enemy_within(2)) }
  return {
    ["The front"] = waiting, ["The left"] = waiting, ["The right"] = waiting, ["The rear"] = waiting,
    ["Publius's horse"] = { plan.stand("waiting in the square", plan.turn(14)) },
  }
end)

---@param name string
---@param x integer
---@return acies.ScenarioFormation
local function archers(name, x)
  local kind = acies.setting("what_if") and "horse_bowman" or "supplied_horse_bowman"
  return { name = name, type = "skirmish", at = { x, 66 }, facing = "N", units = { [kind] = 20 } }
end

---@param name string
---@param x integer
---@param y integer
---@param facing acies.Facing
---@return acies.ScenarioFormation
local function side_of_square(name, x, y, facing)
  local side = north(name, x, y, { legionary = 56 }, 4)
  side.facing = facing
  return side
end

acies.register_scenario("carrhae", {
  name = "Carrhae, 53 BC",
  description = "Surena's horse archers ride round Crassus's square in the desert, and his lancers keep it from "
    .. "opening out. The Romans wait for the arrows to run out, and then see camels bringing more. From "
    .. "Plutarch, Crassus 23 to 31.",
  objective = "Break the enemy's army.",
  group = "History", order = 6,
  advice = {
    Parthia = "Keep your distance and keep shooting. Save the cataphracts for whoever comes out, or breaks.",
    Rome = "You cannot outlast them. Spread out, and drive them against the edge of the field.",
  },
  recorded = { winner = "Parthia", dead = { Rome = 0.5 } },
  build = function()
    return {
      objective = field.what_if("What if no camels brought more arrows?"),
      terrain = field.map(91, 85, function() return "d" end),
      legend = { d = "history:sand" },
      sides = {
        { name = "Parthia", commander = "surena", formations = {
          archers("Left archers", 22),
          archers("Middle archers", 45),
          archers("Right archers", 68),
          south("Cataphracts", 45, 70, { lancer = 9 }, 2),
        } },
        { name = "Rome", commander = "crassus", formations = {
          side_of_square("The front", 45, 52, "S"),
          side_of_square("The right", 35, 42, "W"),
          side_of_square("The left", 55, 42, "E"),
          side_of_square("The rear", 45, 32, "N"),
          north("Publius's horse", 45, 43, { horseman = 9 }, 2),
        } },
      },
    }
  end,
})
