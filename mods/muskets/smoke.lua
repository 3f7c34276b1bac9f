-- Every shot leaves a puff. Smoke lies over the ground and does not replace it, so it is kept in storage.
local BLINDING = 5 -- this much along a line hides what is beyond
local MOST = 3 -- on one tile, so that a fresh bank alone never blinds those who made it
local ROW = 1024 -- the widest map; a tile's key is y * ROW + x

acies.register_setting("wind", {
  description = "The way that smoke drifts.",
  choices = { "S", "N", "E", "W", "calm" },
})

acies.on("unit_attacked", function(battle, event)
  if event.weapon_kind ~= "missile" then return end
  local muzzle = battle:step(event.attacker, battle:direction(event.attacker, event.target) or event.attacker.facing)
  local key = muzzle.y * ROW + muzzle.x
  battle.storage.smoke = battle.storage.smoke or {}
  local smoke = battle.storage.smoke
  smoke[key] = math.min(MOST, (smoke[key] or 0) + 2)
end)

acies.on("turn_ended", function(battle)
  local wind, drifted = acies.setting("wind"), {}
  for key, density in pairs(battle.storage.smoke or {}) do
    local tile = { x = key % ROW, y = math.floor(key / ROW) }
    if wind ~= "calm" then tile = battle:step(tile, wind --[[@as acies.Facing]]) end
    if density > 1 and battle:terrain(tile) then drifted[tile.y * ROW + tile.x] = density - 1 end
  end
  battle.storage.smoke = next(drifted) and drifted or nil
end)

---@param battle acies.Battle
---@param from acies.Place
---@param to acies.Place
---@return boolean
local function is_clear(battle, from, to)
  local smoke, total = battle.storage.smoke, 0
  if not smoke then return true end
  local tiles = battle:line(from, to)
  for i = 1, #tiles - 1 do total = total + (smoke[tiles[i].y * ROW + tiles[i].x] or 0) end
  return total < BLINDING
end

acies.hook("sees", function(battle, view, seen) return seen and is_clear(battle, view.from, view.tile) end)
acies.hook("reaches", function(battle, aim, reaches) return reaches and is_clear(battle, aim.from, aim.target) end)

acies.register_overlay("smoke", {
  colour = "#f0f0ea",
  draw = function(battle)
    local shapes = {}
    for key, density in pairs(battle.storage.smoke or {}) do
      shapes[#shapes + 1] = { tile = { key % ROW, math.floor(key / ROW) }, opacity = density / 4 }
    end
    return shapes
  end,
})
