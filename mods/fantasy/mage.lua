local FIRE = 45
-- In choosing a target, a friend in the flames counts as this many enemies against it.
local FRIEND_WEIGHT = 2

acies.register_damage_type("fire", { description = "Steel is no use against it." })

--- Everyone whom a fireball would burn. Reading the area from the definition lets a designer drag it.
---@param battle acies.Battle
---@param tile acies.Tile
---@return acies.Unit[]
local function caught_at(battle, tile)
  return battle:units_near(tile, acies.definition("skill", "fireball").area)
end

acies.register_skill("fireball", {
  description = "Burns everyone in its area, friend or foe.",
  target = "tile", range = 7, area = 1, cooldown = 3,
  missile = "art/fireball.png", effect = "art/flames.png",
  can_use = function(battle, mage, tile)
    return battle:clear_line(mage, tile)
  end,
  use = function(battle, mage, tile)
    for _, unit in ipairs(caught_at(battle, tile)) do
      battle:damage(unit, { fire = FIRE }, mage)
    end
  end,
  score = function(battle, mage, tile)
    local area = acies.definition("skill", "fireball").area
    local enemies = #battle:enemies_near(tile, area, mage.side)
    local friends = #battle:units_near(tile, area, mage.side)
    return enemies - FRIEND_WEIGHT * friends
  end,
})

acies.register_unit("mage", {
  description = "Throws sparks from afar, and now and then a fireball.",
  weapon = "missile", fire_damage = 10, range = 7, hitpoints = 60, cost = 40, stance = "skirmish",
  skills = { "fireball" }, figure = "art/mage.png", missile = "art/spark.png",
})
