-- One man stands for 250.
local field = require("lib.field")
local plan = require("lib.plan")

local south = field.south
local north = field.north

plan.commander("hannibal", "Gives ground in the centre, and closes on the flanks and the rear.", function(what_if)
  local too_long = plan.turn(14)

  local function yielding(row)
    return {
      plan.stand("waiting for the Romans", plan.either(plan.enemy_within(6), too_long)),
      plan.give_ground("giving ground, to draw them in", row),
    }
  end

  local function closing(x, facing, enemy)
    return {
      plan.stand("waiting until the Romans have come in", plan.either(plan.enemy_within(10), too_long)),
      plan.go("moving up beside them", { x, 37 }, facing),
      plan.attack("closing on their flank", enemy, { 38, 36 }, facing),
    }
  end

  local function horse(enemy, place, behind, legion)
    local steps = { plan.attack("driving off their horse", enemy, place) }
    if what_if then
      steps[2] = plan.stand("keeping to its wing", plan.never)
    else
      steps[2] = plan.go("riding round behind the legions", behind, "S")
      steps[3] = plan.attack("charging their rear", legion, { behind[1], 38 }, "S")
    end
    return steps
  end

  return {
    ["Gauls"] = yielding(46),
    ["Left Spaniards"] = yielding(44),
    ["Right Spaniards"] = yielding(44),
    ["Left Africans"] = closing(16, "E", "Right allies"),
    ["Right Africans"] = closing(60, "W", "Left allies"),
    ["Spanish horse"] = horse("Roman horse", { 7, 18 }, { 31, 26 }, "Right legions"),
    ["Gallic horse"] = horse("Roman horse", { 7, 18 }, { 38, 26 }, "Middle legions"),
    ["Numidians"] = horse("Allied horse", { 70, 18 }, { 45, 26 }, "Left legions"),
  }
end)

plan.commander("varro", "Packs his legions deep, and drives straight through the centre.", function()
  local wing = { plan.stand("guarding the flank", plan.enemy_within(1)) }
  local legion = { plan.advance("driving at their centre", 42) }
  return {
    ["Roman horse"] = wing, ["Allied horse"] = wing,
    ["Right allies"] = legion, ["Left allies"] = legion,
    ["Right legions"] = legion, ["Middle legions"] = legion, ["Left legions"] = legion,
  }
end)

--- A plain, with the river along its western edge.
---@param x integer
---@param y integer
---@return string
local function terrain_at(x, y)
  return x < 1 + field.wobble(y) and "~" or "."
end

acies.register_scenario("cannae", {
  name = "Cannae, 216 BC",
  description = "The largest army that Rome has ever raised drives at Hannibal's centre, which bends back before it. "
    .. "His Africans close on its flanks, and his horse, having cleared the wings, rides into its rear. From "
    .. "Polybius, 3.107 to 117, and Livy, 22.44 to 49.",
  objective = "Break the enemy's army.",
  group = "History", order = 3,
  advice = {
    Carthage = "Withdraw your centre step by step. Win on the wings, and bring the horse round behind the legions.",
    Rome = "You have the numbers. Face your outer legions to the flanks, and keep one to guard the rear.",
  },
  recorded = { winner = "Carthage", dead = { Carthage = 0.11, Rome = 0.6 } },
  build = function()
    return {
      objective = field.what_if("What if Hannibal's horse stayed on the wings?"),
      terrain = field.map(78, 58, terrain_at),
      sides = {
        { name = "Carthage", commander = "hannibal", formations = {
          south("Spanish horse", 6, 33, { horseman = 13 }, 3),
          south("Gallic horse", 11, 33, { horseman = 13 }, 3),
          south("Left Africans", 15, 43, { veteran = 18 }, 3),
          south("Left Spaniards", 27, 39, { warrior = 40 }, 4),
          south("Gauls", 38, 36, { warrior = 44 }, 4),
          south("Right Spaniards", 49, 39, { warrior = 40 }, 4),
          south("Right Africans", 61, 43, { veteran = 18 }, 3),
          south("Numidians", 70, 33, { numidian = 14 }, 2),
        } },
        { name = "Rome", commander = "varro", formations = {
          north("Roman horse", 7, 18, { poor_horseman = 10 }, 2),
          north("Right allies", 23, 12, { recruit = 40, legionary = 24 }, 8),
          north("Right legions", 31, 12, { recruit = 42, legionary = 14 }, 8),
          north("Middle legions", 38, 12, { recruit = 42, legionary = 14 }, 8),
          north("Left legions", 45, 12, { recruit = 42, legionary = 14 }, 8),
          north("Left allies", 52, 12, { recruit = 40, legionary = 24 }, 8),
          north("Allied horse", 70, 18, { poor_horseman = 14 }, 2),
        } },
      },
    }
  end,
})
