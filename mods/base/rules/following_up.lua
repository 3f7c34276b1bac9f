-- A withdrawal is no escape. An enemy who has yet to move can follow by himself, and one who has moved steps after it.

--- Whether a unit has used its move, and now has no enemy beside it.
---@param unit acies.Unit
---@return boolean
local function has_lost_contact(unit)
  return unit.alive and unit.moved and #unit:contacts() == 0
end

--- Whether a unit fights hand to hand in a formation that is pressing forward.
---@param unit acies.Unit
---@return boolean
local function wants_to_follow(unit)
  local formation = unit.formation
  if not formation or unit.weapon ~= "melee" then return false end
  return formation.advancing and formation.can_attack
end

acies.register_rule("following_up", {
  description = "A file follows the enemy who withdraws from it.",
  on = {
    ground_given = function(battle, event)
      local enemy = event.enemy
      if has_lost_contact(enemy) and wants_to_follow(enemy) then
        battle:push_file(enemy, enemy.front)
      end
    end,
  },
})
