-- One man stands for 200.
local field = require("lib.field")
local plan = require("lib.plan")

local south = field.south
local north = field.north

plan.commander("scipio", "Wears down two lines, and holds the third until his horse comes back.", function(what_if)
  local function horse(enemy, place, behind)
    local steps = {
      plan.attack("driving off their horse", enemy, place),
      plan.go("chasing them from the field", { place[1], 3 }, "N"),
    }
    if what_if then
      steps[3] = plan.stand("plundering their camp", plan.never)
    else
      steps[3] = plan.stand("still chasing them", plan.turn(12))
      steps[4] = plan.go("coming back", behind, "S")
    end
    return steps
  end

  local second = { plan.stand("waiting behind the first line", plan.turn(4)) }
  return {
    ["Laelius's horse"] = horse("Punic horse", { 8, 26 }, { 27, 12 }),
    ["Masinissa"] = horse("Tychaeus's horse", { 54, 26 }, { 35, 12 }),
    ["Left principes"] = second,
    ["Right principes"] = second,
  }
end)

plan.commander("hannibal_at_zama", "Spends two lines on tiring the Romans, and keeps his veterans for last.", function()
  local second = { plan.stand("waiting behind the first line", plan.enemy_within(4)) }
  local last = { plan.stand("keeping fresh for the last fight", plan.turn(7)) }
  return {
    ["Citizens"] = second,
    ["Veterans"] = last,
  }
end)

acies.register_scenario("zama", {
  name = "Zama, 202 BC",
  description = "Scipio's horse chases Hannibal's from the field. His foot fights through two lines and meets the "
    .. "veterans of Italy, and neither gives way until the horse comes back into their rear. From Polybius, "
    .. "15.9 to 14.",
  objective = "Break the enemy's army.",
  group = "History", order = 4,
  advice = {
    Rome = "Beat their horse, and bring yours back behind the veterans before your foot is spent.",
    Carthage = "You will lose on the wings. Beat the legions before their horse returns, or face it with a line.",
  },
  recorded = { winner = "Rome", dead = { Rome = 0.04, Carthage = 0.5 } },
  build = function()
    return {
      objective = field.what_if("What if the Roman horse did not come back?"),
      terrain = field.map(62, 60, function() return "d" end),
      legend = { d = "history:sand" },
      sides = {
        { name = "Rome", commander = "scipio", formations = {
          south("Laelius's horse", 8, 44, { horseman = 10 }, 2),
          south("Left hastati", 25, 44, { legionary = 33 }, 3),
          south("Right hastati", 37, 44, { legionary = 33 }, 3),
          south("Left principes", 25, 50, { legionary = 39 }, 3),
          south("Right principes", 38, 50, { legionary = 39 }, 3),
          south("Masinissa", 54, 44, { numidian = 20 }, 3),
        } },
        { name = "Carthage", commander = "hannibal_at_zama", formations = {
          north("Punic horse", 8, 28, { poor_horseman = 10 }, 2),
          north("Mercenaries", 31, 30, { warrior = 60 }, 3),
          north("Citizens", 31, 25, { warrior = 24, levy = 36 }, 3),
          north("Veterans", 31, 18, { veteran = 75 }, 4),
          north("Tychaeus's horse", 54, 28, { numidian = 10 }, 2),
        } },
      },
    }
  end,
})
