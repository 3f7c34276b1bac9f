-- Every shot leaves a puff. Smoke lies over the ground and does not replace it, so it is kept in storage.

-- The smoke that one shot makes. It thins by 1 each turn.
local PUFF = 2
-- This much smoke along a line hides what is beyond.
local BLINDING = 5
-- The most on one tile. It is less than `BLINDING`, so that a fresh bank alone never blinds those who made it.
local MOST = 3
-- No map is wider than this, so `y * ROW + x` is a key for a tile.
local ROW = 1024

---@param tile acies.Tile
---@return integer
local function key_of(tile)
  return tile.y * ROW + tile.x
end

---@param key integer
---@return acies.Tile
local function tile_of(key)
  return { x = key % ROW, y = math.floor(key / ROW) }
end

acies.register_setting("wind", {
  description = "The way that smoke drifts.",
  choices = { "S", "N", "E", "W", "calm" },
})

acies.on("unit_attacked", function(battle, event)
  if event.weapon_kind ~= "missile" then return end

  local aim = battle:direction(event.attacker, event.target) or event.attacker.facing
  local muzzle = battle:step(event.attacker, aim)
  local key = key_of(muzzle)
  battle.storage.smoke = battle.storage.smoke or {}
  local smoke = battle.storage.smoke
  smoke[key] = math.min(MOST, (smoke[key] or 0) + PUFF)
end)

acies.on("turn_ended", function(battle)
  local wind = acies.setting("wind")
  local drifted = {}
  for key, density in pairs(battle.storage.smoke or {}) do
    local tile = tile_of(key)
    if wind ~= "calm" then
      tile = battle:step(tile, wind --[[@as acies.Facing]])
    end
    if density > 1 and battle:terrain(tile) then
      drifted[key_of(tile)] = density - 1
    end
  end
  battle.storage.smoke = next(drifted) and drifted or nil
end)

---@param battle acies.Battle
---@param from acies.Place
---@param to acies.Place
---@return boolean
local function is_clear(battle, from, to)
  local smoke = battle.storage.smoke
  if not smoke then return true end

  local tiles = battle:line(from, to)
  local total = 0
  for i = 1, #tiles - 1 do
    total = total + (smoke[key_of(tiles[i])] or 0)
  end
  return total < BLINDING
end

acies.hook("sees", function(battle, view, seen)
  return seen and is_clear(battle, view.from, view.tile)
end)

acies.hook("reaches", function(battle, aim, reaches)
  return reaches and is_clear(battle, aim.from, aim.target)
end)

acies.register_overlay("smoke", {
  colour = "#f0f0ea",
  draw = function(battle)
    local shapes = {}
    for key, density in pairs(battle.storage.smoke or {}) do
      shapes[#shapes + 1] = { tile = tile_of(key), opacity = density / (MOST + 1) }
    end
    return shapes
  end,
})
