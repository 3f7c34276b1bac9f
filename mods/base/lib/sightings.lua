-- Where each side last knew an enemy to be, so that losing sight of one, or being shot from hiding, has an answer.
local stored = require("lib.stored")

local sightings = {}

---@param battle acies.Battle
---@param side string
---@param enemy acies.Unit
local function note(battle, side, enemy)
  local known = stored(battle, "sightings")
  known[side] = enemy.y * battle.width + enemy.x
end

--- Where a side last knew an enemy to be. The place is forgotten once the side can see it.
---@param battle acies.Battle
---@param side string
---@return acies.Tile?
function sightings.last(battle, side)
  local known = battle.storage.sightings
  local tile = known and known[side]
  if not tile then return nil end

  local place = { x = tile % battle.width, y = math.floor(tile / battle.width) }
  if battle:terrain(place) and not battle:sees(side, place) then return place end
  known[side] = nil
  return nil
end

acies.on("turn_started", function(battle)
  for _, side in ipairs(battle.sides) do
    local scout = battle:formations(side)[1] or battle:units(side)[1]
    local enemy = scout and scout:nearest_enemy(true)
    if enemy then note(battle, side, enemy) end
  end
end)

--- A shooter gives itself away to the side that it hits.
---@param battle acies.Battle
---@param side string
---@param shooter acies.Unit
function sightings.note_shot(battle, side, shooter)
  if not battle:sees(side, shooter) and shooter.alive then
    note(battle, side, shooter)
  end
end

acies.on("unit_damaged", function(battle, event)
  if event.weapon_kind == "missile" then
    sightings.note_shot(battle, event.unit.side, event.source)
  end
end)

return sightings
