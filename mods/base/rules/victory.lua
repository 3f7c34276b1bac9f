-- An army gives up once enough of its cost is broken, fled or dead, if any of those broke. Allies are one army.
acies.register_setting("gives_up_at", {
  description = "The share of an army that must be broken, fled or dead for it to give up. At 0 it never does.",
  default = 0.6, min = 0, max = 1,
})

---@class acies.Army
---@field side string The first of its sides.
---@field fielded number
---@field strength number
---@field out number
---@field broken number

---@param battle acies.Battle
---@return acies.Army[]
local function armies_of(battle)
  local armies = {}
  for _, side in ipairs(battle.sides) do
    local all, broken, army = battle:muster(side), battle:muster(side, "broken"), nil
    for _, other in ipairs(armies) do army = battle:allied(other.side, side) and other or army end
    if not army and all.fielded > 0 then
      army = { side = side, fielded = 0, strength = 0, out = 0, broken = 0 }
      armies[#armies + 1] = army
    end
    if army then
      army.fielded, army.strength = army.fielded + all.fielded, army.strength + all.strength
      army.out, army.broken = army.out + all.fielded - all.alive + broken.alive, army.broken + broken.fielded
    end
  end
  return armies
end

acies.on("turn_ended", function(battle)
  local beaten = battle.storage.routs and acies.setting("gives_up_at") or 0
  if beaten == 0 then return end
  local armies, standing = armies_of(battle), {}
  for _, army in ipairs(armies) do
    if army.out < army.fielded * (army.broken > 0 and beaten or 1) then standing[#standing + 1] = army.side end
  end
  if #armies < 2 or #standing > 1 then return end
  for _, army in ipairs(armies) do
    local share = math.floor(100 * army.out / army.fielded + 0.5)
    if army.side ~= standing[1] then battle:log(army.side .. " gives up, with " .. share .. "% broken or fallen") end
  end
  if standing[1] then
    battle:finish(standing[1])
    return
  end
  -- Of armies that give up together, the least hurt holds the field.
  local function left(army) return army.strength / army.fielded end
  table.sort(armies, function(a, b) return left(a) > left(b) end)
  battle:finish(left(armies[1]) == left(armies[2]) and "draw" or armies[1].side)
end)
