-- An army gives up once enough of its cost is broken, fled or dead, if any of those broke. Allies are one army.
local stored = require("lib.stored")

acies.register_setting("gives_up_at", {
  description = "The share of an army that must be broken, fled or dead for it to give up. At 0 it never does.",
  default = 0.6, min = 0, max = 1,
})

---@class acies.Army
---@field side string The first of its sides.
---@field fielded number
---@field alive number
---@field strength number
---@field out number The cost of the dead and the broken. Men who were taken off in good order are not out.
---@field broken number

---@param battle acies.Battle
---@param armies acies.Army[]
---@param side string
---@return acies.Army
local function army_of(battle, armies, side)
  for _, army in ipairs(armies) do
    if battle:allied(army.side, side) then return army end
  end
  armies[#armies + 1] = { side = side, fielded = 0, alive = 0, strength = 0, out = 0, broken = 0 }
  return armies[#armies]
end

---@param battle acies.Battle
---@return acies.Army[]
local function armies_of(battle)
  local armies = {}
  for _, side in ipairs(battle.sides) do
    local all = battle:muster(side)
    if all.fielded > 0 then
      local broken = battle:muster(side, "broken")
      local dead = all.fielded - all.alive - all.removed
      local army = army_of(battle, armies, side)
      army.fielded = army.fielded + all.fielded
      army.alive = army.alive + all.alive
      army.strength = army.strength + all.strength
      army.out = army.out + dead + broken.alive + broken.removed
      army.broken = army.broken + broken.fielded
    end
  end
  return armies
end

--- Of armies that have all given up, the one that held out longest wins, and of those the least hurt.
---@param armies acies.Army[]
---@param beaten_on table<string, integer>
---@return string
local function last_to_give_up(armies, beaten_on)
  local function is_ahead(one, other)
    if beaten_on[one.side] ~= beaten_on[other.side] then return beaten_on[one.side] > beaten_on[other.side] end
    return one.strength / one.fielded > other.strength / other.fielded
  end
  table.sort(armies, is_ahead)
  return is_ahead(armies[1], armies[2]) and armies[1].side or "draw"
end

acies.on("turn_ended", function(battle)
  local limit = acies.setting("gives_up_at")
  if limit == 0 or not battle.storage.routs then return end
  local armies = armies_of(battle)
  local beaten_on = stored(battle, "beaten_on")
  local standing = {}
  for _, army in ipairs(armies) do
    if army.alive > 0 and (army.broken == 0 or army.out < army.fielded * limit) then
      standing[#standing + 1] = army.side
      beaten_on[army.side] = nil
    elseif not beaten_on[army.side] then
      beaten_on[army.side] = battle.turn
    end
  end
  if #armies < 2 or #standing > 1 then return end
  if not battle:award(standing[1] or last_to_give_up(armies, beaten_on)) then return end
  for _, army in ipairs(armies) do
    local share = math.floor(100 * army.out / army.fielded + 0.5)
    if beaten_on[army.side] then battle:log(army.side .. " gives up, with " .. share .. "% broken or fallen") end
  end
end)
