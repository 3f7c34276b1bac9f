-- One man stands for 50.
local field = require("lib.field")
local plan = require("lib.plan")

local south = field.south
local north = field.north

plan.commander("epaminondas", "Strikes with his left, and holds back his right.", function(what_if)
  if what_if then return {} end
  local refused = { plan.stand("hanging back", plan.either(plan.turn(6), plan.enemy_within(3))) }
  return {
    ["Thebans"] = { plan.attack("making for the Spartan king", "Lacedaemonians", { 15, 16 }, "N") },
    ["Left Boeotians"] = refused,
    ["Right Boeotians"] = refused,
  }
end)

plan.commander("cleombrotus", "Attacks with his own men, while the allies wait to see how it goes.", function()
  local ally = { plan.stand("waiting to see how it goes", plan.enemy_within(4)) }
  return { ["Phocians"] = ally, ["Arcadians"] = ally, ["Corinthians"] = ally }
end)

--- The Theban army: deep on the left and slanting back to the right, or in the "what if" all level and alike.
---@return acies.ScenarioFormation[]
local function theban_army()
  local horse = south("Theban horse", 4, 28, { horseman = 12 }, 2)
  if acies.setting("what_if") then
    return {
      horse,
      south("Thebans", 14, 30, { picked_hoplite = 6, hoplite = 36 }, 3),
      south("Left Boeotians", 32, 30, { hoplite = 43 }, 3),
      south("Right Boeotians", 48, 30, { hoplite = 43 }, 3),
    }
  end
  return {
    horse,
    south("Thebans", 14, 30, { picked_hoplite = 6, hoplite = 66 }, 8),
    south("Left Boeotians", 32, 34, { hoplite = 28 }, 3),
    south("Right Boeotians", 48, 38, { hoplite = 28 }, 3),
  }
end

acies.register_scenario("leuctra", {
  name = "Leuctra, 371 BC",
  description = "Epaminondas masses the Thebans fifty shields deep on his left, opposite the Spartan king, and holds "
    .. "back the rest. The Spartans break before their unwilling allies have struck a blow. From Xenophon, "
    .. "Hellenica 6.4, and Diodorus, 15.55 to 56.",
  objective = "Break the enemy's army.",
  group = "History", order = 2,
  advice = {
    Thebes = "Strike the Lacedaemonians with the deep column, and keep your right out of the fight until they "
      .. "break.",
    Sparta = "The column is narrow. Get round its flanks, and bring your allies on against the thin Boeotians.",
  },
  recorded = { winner = "Thebes", dead = { Thebes = 0.04, Sparta = 0.1 } },
  build = function()
    return {
      objective = field.what_if("What if the Boeotians advanced together, at an even depth?"),
      terrain = field.map(72, 48, function() return "." end),
      sides = {
        { name = "Thebes", commander = "epaminondas", formations = theban_army() },
        { name = "Sparta", commander = "cleombrotus", formations = {
          north("Spartan horse", 4, 16, { poor_horseman = 16 }, 2),
          north("Lacedaemonians", 16, 14, { picked_hoplite = 14, hoplite = 34 }, 4),
          north("Phocians", 29, 14, { unwilling_hoplite = 44 }, 4),
          north("Arcadians", 41, 14, { unwilling_hoplite = 48 }, 4),
          north("Corinthians", 53, 14, { unwilling_hoplite = 44 }, 4),
        } },
      },
    }
  end,
})
