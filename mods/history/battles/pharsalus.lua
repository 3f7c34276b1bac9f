-- One man stands for 125.
local field = require("lib.field")
local plan = require("lib.plan")

local south = field.south
local north = field.north

plan.commander("caesar", "Hides a fourth line behind his horse, and turns it on Pompey's flank.", function(what_if)
  local function line(enemy, x, turn)
    return {
      plan.stand("waiting for the signal", plan.turn(turn)),
      plan.attack("attacking the legions opposite", enemy, { x, 16 }, "N"),
    }
  end

  local ambush = {
    plan.stand("hidden behind the horse", plan.enemy_within(5)),
    plan.fight("thrusting at the riders' faces", plan.gone("Labienus's horse")),
    plan.go("going round Pompey's left", { 54, 14 }, "W"),
    plan.attack("falling on his flank", "First and Third", { 44, 14 }, "W"),
  }
  return {
    ["Antony"] = line("Afranius", 18, 14),
    ["Domitius"] = line("Scipio", 31, 14),
    ["The Tenth"] = line("First and Third", 44, 9),
    ["Caesar's horse"] = { plan.stand("screening the flank", plan.enemy_within(1)) },
    ["The fourth line"] = what_if and line("Scipio", 31, 14) or ambush,
  }
end)

plan.commander("pompey", "Stands with his foot, and sends all his horse round Caesar's right.", function()
  local line = { plan.stand("standing, to let them tire themselves", plan.enemy_within(2)) }
  return {
    ["Afranius"] = line, ["Scipio"] = line, ["First and Third"] = line,
    ["Labienus's horse"] = { plan.attack("riding down Caesar's horse", "Caesar's horse", { 58, 32 }) },
  }
end)

--- A plain, with the river along its western edge.
---@param x integer
---@param y integer
---@return string
local function terrain_at(x, y)
  return x < 5 + field.wobble(y) and "~" or "."
end

acies.register_scenario("pharsalus", {
  name = "Pharsalus, 48 BC",
  description = "Pompey has about twice the men and many times the horse, and means to roll up Caesar's right. Caesar "
    .. "hides a fourth line behind his own few riders. It routs the horse, and then comes round Pompey's "
    .. "flank. From Caesar, Civil War 3.88 to 99, and Plutarch, Caesar 44 to 46.",
  objective = "Break the enemy's army.",
  group = "History", order = 7,
  advice = {
    Caesar = "Meet the horse with the fourth line's points. Then take it round his left before your legions "
      .. "tire.",
    Pompey = "Keep your horse away from the spears, and attack with your foot while you have the numbers.",
  },
  recorded = { winner = "Caesar", dead = { Caesar = 0.01, Pompey = 0.15 } },
  build = function()
    -- The fourth line stands behind the horse, or in the "what if" behind the centre.
    local fourth_line_x = acies.setting("what_if") and 31 or 58
    return {
      objective = field.what_if("What if the fourth line stood with the others?"),
      terrain = field.map(70, 48, terrain_at),
      sides = {
        { name = "Caesar", commander = "caesar", formations = {
          south("Antony", 18, 32, { veteran = 48 }, 4),
          south("Domitius", 31, 32, { veteran = 48 }, 4),
          south("The Tenth", 44, 32, { veteran = 48 }, 4),
          south("The fourth line", fourth_line_x, 36, { veteran_with_pilum = 27 }, 3),
          south("Caesar's horse", 58, 32, { horseman = 9 }, 2),
        } },
        { name = "Pompey", commander = "pompey", formations = {
          north("Afranius", 18, 16, { recruit = 84 }, 7),
          north("Scipio", 31, 16, { recruit = 84 }, 7),
          north("First and Third", 44, 16, { recruit = 56, legionary = 28 }, 7),
          north("Labienus's horse", 58, 16, { poor_horseman = 54 }, 6),
        } },
      },
    }
  end,
})
