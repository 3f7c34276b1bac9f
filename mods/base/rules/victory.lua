-- An army gives up once this share of its cost is broken, fled or dead, if any of those broke.
local BEATEN = 0.6

---@class acies.Army
---@field side string
---@field cost number
---@field out number The cost of those who are out of the fight.
---@field left number The cost of the living, by their health.
---@field runs boolean

--- The sides that have had units.
---@param battle acies.Battle
---@return acies.Army[]
local function armies_of(battle)
  local armies, by_side, id = {}, {}, 1
  -- By id, since `battle:units()` leaves out the dead.
  local unit = battle:unit(id)
  while unit do
    local army, cost = by_side[unit.side], math.max(unit.cost, 1)
    if not army then
      army = { side = unit.side, cost = 0, out = 0, left = 0, runs = false }
      armies[#armies + 1], by_side[army.side] = army, army
    end
    local alive = unit.alive
    local broken = unit:has_status("broken")
    army.cost, army.runs = army.cost + cost, army.runs or broken
    if broken or not alive then army.out = army.out + cost end
    if alive then army.left = army.left + cost * unit.health end
    id = id + 1
    unit = battle:unit(id)
  end
  return armies
end

acies.on("turn_ended", function(battle)
  if not battle.storage.routs then return end
  local armies, standing = armies_of(battle), {}
  for _, army in ipairs(armies) do
    if army.out < army.cost * (army.runs and BEATEN or 1) then standing[#standing + 1] = army end
  end
  if #armies < 2 or #standing > 1 then return end
  if standing[1] then
    battle:finish(standing[1].side)
    return
  end
  -- Of armies that give up together, the least hurt holds the field.
  table.sort(armies, function(a, b) return a.left / a.cost > b.left / b.cost end)
  local is_even = armies[1].left / armies[1].cost == armies[2].left / armies[2].cost
  battle:finish(is_even and "draw" or armies[1].side)
end)
