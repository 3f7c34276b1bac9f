-- What a shove does by itself, and what it does when the target has nowhere to go.
local BRUISE = 10
local SLAM = 30

--- The tile behind the target, and whether it is free.
---@param battle acies.Battle
---@param unit acies.Unit
---@param target acies.Unit
---@return acies.Tile, boolean
local function behind(battle, unit, target)
  local tile = battle:step(target, battle:direction(unit, target) or unit.facing)
  local ground = battle:terrain(tile)
  local is_free = ground ~= nil and ground.passable and not battle:unit_at(tile)
  return tile, is_free
end

acies.register_status("reeling", { description = "Off balance.", penalty = { accuracy = 0.5 } })

acies.register_skill("shove", {
  description = "Drives an enemy in front back a tile and off balance. It hurts more if something is in the way.",
  phase = "attack", target = "enemy", range = 1, cooldown = 3,
  can_use = function(battle, unit, target)
    return battle:arc(unit, target) == "front" and not target:has_class("mounted")
  end,
  use = function(battle, unit, target)
    local tile = behind(battle, unit, target)
    local gave_way = battle:push(target, tile)
    battle:damage(target, gave_way and BRUISE or SLAM, unit)
    battle:add_status(target, "reeling", 2)
  end,
  -- Stances take any skill that scores above 0, so the score is what it gains over a plain blow.
  score = function(battle, unit, target)
    local _, is_free = behind(battle, unit, target)
    local damage = is_free and BRUISE or SLAM
    local blow = unit:preview(target)
    return damage - blow.chance * blow.damage
  end,
})

acies.register_unit("brawler", {
  description = "Big foot, who shove where a sword would not bite.",
  based_on = "swordsman", cost = 12, hitpoints = 120, damage = 24, armour = 4, skills = { "shove" }, sprite = "shield",
})
