-- A steady formation with the trait "breaks_through" drives through a thin line, and comes out behind it in its own
-- shape. Depth stops it, and so do set spears. A wedge that is stopped is blunted.
local charge = require("rules.charge")
local cohesion = require("lib.cohesion")
local stored = require("lib.stored")

local DEEP, TILES_A_TURN, TURNS_BETWEEN, SHOCK = 4, 4, 4, 0.55
local ELATED_TURNS = 6

acies.register_status("driving", { description = "Is driving through the enemy's line." })
acies.register_status("blunted", { description = "Its wedge has been stopped.", penalty = { melee_damage = 0.5 } })
acies.register_status("elated", { description = "Has broken through.", bonus = { melee_damage = 0.7 } })

--- The enemy formation at the point, and its depth there. Set spears and a box count as deep.
---@param battle acies.Battle
---@param wedge acies.Formation
---@return acies.Formation?, integer?
local function line_ahead(battle, wedge)
  local line, depth, right = nil, 0, battle:turned(wedge.facing, 2)
  for ahead = 1, DEEP + 1 do
    for aside = -1, 1 do
      local unit = battle:unit_at(battle:step(battle:step(wedge, wedge.facing, ahead), right, aside))
      if unit and not battle:allied(unit.side, wedge.side) then
        local meets_spears = ahead == 1 and charge.is_set(unit) and battle:arc(unit, wedge) == "front"
        if meets_spears then return unit.formation, DEEP end
        line, depth = line or ahead == 1 and unit.formation, ahead
      end
    end
    if not line then return nil end
  end
  return line, line:has_trait("all_round") and DEEP or depth
end

--- Moves the enemy on a tile one step sideways, and with it those who stand in its way.
---@param battle acies.Battle
---@param unit acies.Unit
---@param way acies.Facing
---@return boolean
local function shove(battle, unit, way)
  local beside = battle:step(unit, way)
  local next_man = battle:unit_at(beside)
  if next_man and not (battle:allied(next_man.side, unit.side) and shove(battle, next_man, way)) then return false end
  return battle:push(unit, beside) == true
end

--- One tile forward for every member that can. Returns whether the point could.
---@param battle acies.Battle
---@param wedge acies.Formation
---@return boolean
local function drive(battle, wedge)
  local facing, origin = wedge.facing, { x = 0, y = 0 }
  local ahead, right = battle:step(origin, facing), battle:step(origin, battle:turned(facing, 2))
  local function along(unit, axis) return (unit.x - wedge.x) * axis.x + (unit.y - wedge.y) * axis.y end
  local members = wedge.members
  table.sort(members, function(a, b) return along(a, ahead) - a.slot / 1e4 > along(b, ahead) - b.slot / 1e4 end)
  for i, unit in ipairs(members) do
    local tile = battle:step(unit, facing)
    local enemy, outward = battle:unit_at(tile), along(unit, right) < 0 and -2 or 2
    local is_enemy = enemy and not battle:allied(enemy.side, unit.side)
    if enemy and is_enemy and not shove(battle, enemy, battle:turned(facing, outward)) then
      shove(battle, enemy, battle:turned(facing, -outward))
    end
    if not battle:push(unit, tile) and i == 1 then return false end
  end
  return wedge:set_anchor(battle:step(wedge, facing)) == true
end

--- The tiles that a drive which starts now will take, or 0 if there is no line to break.
---@param battle acies.Battle
---@param wedge acies.Formation
---@return integer
local function start(battle, wedge)
  local line, depth = line_ahead(battle, wedge)
  if line and depth >= DEEP then
    for _, unit in ipairs(wedge.members) do battle:add_status(unit, "blunted", 2) end
  end
  if not line or depth >= DEEP or cohesion.step(cohesion.shock(battle, wedge)) > 0 then return 0 end
  battle:log(tostring(wedge) .. " breaks through " .. tostring(line), wedge)
  cohesion.shake(battle, line, SHOCK)
  for _, unit in ipairs(wedge.members) do battle:add_status(unit, "elated", ELATED_TURNS) end
  return depth + math.ceil(math.sqrt(wedge.size)) + 1
end

--- This turn's part of a drive. Returns the tiles that are still to go.
---@param battle acies.Battle
---@param wedge acies.Formation
---@param left integer
---@return integer
local function carry_on(battle, wedge, left)
  for _ = 1, math.min(left, TILES_A_TURN) do left = left > 0 and drive(battle, wedge) and left - 1 or 0 end
  for _, unit in ipairs(left > 0 and wedge.members or {}) do battle:add_status(unit, "driving", 2) end
  return left
end

acies.on("turn_ended", function(battle)
  for _, wedge in ipairs(battle:formations()) do
    if wedge:has_trait("breaks_through") and wedge.form == wedge.type then
      local drives = stored(battle, "drives")
      local last = drives[wedge] or { left = 0, ready = 0 }
      local left = last.left == 0 and battle.turn >= last.ready and start(battle, wedge) or last.left
      if left > 0 then drives[wedge] = { left = carry_on(battle, wedge, left), ready = battle.turn + TURNS_BETWEEN } end
    end
  end
end)
