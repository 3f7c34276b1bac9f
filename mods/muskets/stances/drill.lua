local foot = require("stances.foot")
local horse = require("stances.horse")
local scout = require("stances.scout")

--- A battery's move: guns that have a target stay where they are.
---@param battle acies.Battle
---@param battery acies.Formation
---@return acies.Command
local function guns(battle, battery)
  if battery.commander:best_target() or not battery.commander.weapon then return { hold = true } end
  return { attack_area = battery:nearest_enemy() or scout.goal(battle), radius = 4 }
end

acies.register_stance("drill", {
  description = "Foot marches in column, fights in line and forms square against horse. Horse shuns squares.",
  default = true,
  move = function(battle, actor)
    if actor.kind == "unit" then
      local order = actor.current_order
      local ordered_area = order and order.attack_area
      local toward = ordered_area or actor:nearest_enemy() or scout.goal(battle)
      return (actor:best_move({ strike = 10, damage = 0.2, approach = 1, toward = toward }))
    end

    -- A stance is asked under a player's Attack too.
    if actor.current_order then return actor.current_order end
    if actor.commander:has_class("horse") then return horse(battle, actor) end
    if actor.commander:has_class("gun") then return guns(battle, actor) end
    return foot(battle, actor)
  end,
  attack = function(_, unit) return unit:best_skill() or unit:best_attack() end,
})
