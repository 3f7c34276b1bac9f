-- A body whose cohesion is gone scatters and runs. Left alone it rallies, and the second time it leaves the field.
local causes = require("lib.causes")
local cohesion = require("lib.cohesion")
local maths = require("lib.maths")
local register_numbers = require("lib.numbers")
local stored = require("lib.stored")

local rout = {}

register_numbers("Rout", nil, {
  rally_turns = { 4, "The turns for which most of a broken body must be safe before it rallies." },
  rally_distance = { 6, "A man who runs is safe with no enemy this near." },
  triumph = { 0.25, "The shock that a body sheds when an enemy as large as itself breaks before it." },
  rout_turns = { 15, "The turns after which men who have found no safety scatter, and leave the field." },
  rallied_shock = { 0.6, "The shock with which men rally." },
})

-- A man in danger runs the first of these distances for which he finds a way. One who is safe only walks.
local FLIGHT = { 10, 5, 2 }
local WALK = { 2 }
-- The directions that he tries, as turns from straight away from the enemy.
local ESCAPE_TURNS = { 0, 1, -1, 2, -2 }
-- Men who have run farther apart than about this rally one by one.
local GATHERING = 8
-- About this many of the men are tried as the centre to rally round.
local RALLY_POINTS = 5
-- How far beyond the safe distance a man still knows which way the enemy is.
local LOOKS_BACK = 8

acies.register_meter("calm", { description = "The turns for which a man who runs alone has been safe.", max = 1000 })

--- `battle.storage.routs` has one of these for each broken formation. Loose men are too many for that, so for each of
--- them it has only the turn on which he broke.
---@class acies.Rout
---@field units acies.Unit[]
---@field type? string
---@field name? string
---@field stance? string
---@field calm integer The turns for which it has been safe.
---@field turn? integer When it broke.

--- Breaks a body, whatever its cohesion. Its men begin to run at the end of the turn.
---@param battle acies.Battle
---@param body acies.Actor
function rout.break_up(battle, body)
  local units = body.members or { body }
  local runners = {}
  for _, unit in ipairs(units) do
    if not unit:has_trait("fearless") then runners[#runners + 1] = unit end
  end

  local routs = stored(battle, "routs")
  if body.kind == "formation" then
    routs[body] = {
      units = runners, calm = 0, turn = battle.turn, type = body.type, name = tostring(body), stance = body.own_stance,
    }
    body:disband()
  elseif #runners > 0 then
    routs[body] = battle.turn
  end

  battle:set_meter(units, "step", 0)
  for _, unit in ipairs(runners) do
    battle:remove_status(unit, "shaken")
    battle:remove_status(unit, "wavering")
    battle:add_status(unit, "broken")
  end
end

--- Those who were fighting a body take heart when it breaks, by its share of their own number.
---@param battle acies.Battle
---@param body acies.Actor
local function hearten_its_enemies(battle, body)
  local victors = {}
  local is_listed = {}
  local men = 0
  for _, contact in ipairs(body:contacts()) do
    local victor = contact.enemy.formation or contact.enemy
    if not is_listed[victor] then
      is_listed[victor] = true
      victors[#victors + 1] = victor
      men = men + (victor.size or 1)
    end
  end

  for _, victor in ipairs(victors) do
    local share = math.min((body.size or 1) / men, 1)
    cohesion.hearten(battle, victor, acies.setting("triumph") * share)
  end
end

---@param body acies.Actor
---@return boolean
local function must_break(body)
  return cohesion.step(body:meter("shock")) == cohesion.BROKEN and not cohesion.is_fearless(body)
end

--- The most shaken breaks first, which may be enough to steady its enemy. The dice break ties.
---@param battle acies.Battle
local function break_bodies(battle)
  local breaking = {}
  local rank = {}
  for _, body in ipairs(cohesion.bodies(battle)) do
    if must_break(body) then
      breaking[#breaking + 1] = body
      local tie_break = battle:random(1000) / 1e6
      rank[body] = body:meter("shock") + tie_break
    end
  end
  table.sort(breaking, function(one, other) return rank[one] > rank[other] end)

  for _, body in ipairs(breaking) do
    if must_break(body) then
      hearten_its_enemies(battle, body)
      if body.kind == "formation" then causes.announce(battle, body, "breaks", "rout") end
      rout.break_up(battle, body)
    end
  end
end

--- The largest group of these units that stands close enough together to form up again.
---@param battle acies.Battle
---@param units acies.Unit[]
---@return acies.Unit[]
local function largest_group(battle, units)
  local largest = {}
  local radius = GATHERING + math.sqrt(#units)
  for i = 1, #units, math.ceil(#units / RALLY_POINTS) do
    local group = {}
    for _, unit in ipairs(units) do
      if battle:distance(unit, units[i]) <= radius then
        group[#group + 1] = unit
      end
    end
    if #group > #largest then largest = group end
  end
  return largest
end

--- Puts men who have rallied back into their formation. Those who are too far off stay loose, with its stance.
---@param battle acies.Battle
---@param record acies.Rout
---@param units acies.Unit[]
local function form_up_again(battle, record, units)
  local gathered = largest_group(battle, units)
  local enemy = gathered[1]:nearest_enemy()
  local facing = enemy and battle:direction(gathered[1], enemy)
  local formation = battle:form(record.type, gathered, { name = record.name, facing = facing })
    -- Another formation may have taken its name while it ran.
    or battle:form(record.type, gathered, { facing = facing })

  for _, unit in ipairs(units) do
    if record.stance and not unit.formation then
      battle:set_stance(unit, record.stance)
    end
  end
  if formation then
    battle:set_stance(formation, record.stance)
    battle:announce(tostring(formation) .. " rallies", formation, { sound = "rally" })
  end
end

---@param battle acies.Battle
---@param record acies.Rout
---@param units acies.Unit[]
local function rally(battle, record, units)
  local rallied = stored(battle, "rallied")
  battle:set_meter(units, "shock", acies.setting("rallied_shock") --[[@as number]])
  battle:set_meter(units, "calm", 0)
  for _, stress in ipairs(cohesion.STRESSES) do
    battle:set_meter(units, stress.meter, 0)
  end
  for _, unit in ipairs(units) do
    battle:remove_status(unit, "broken")
    unit:order(nil)
    rallied[unit] = true
  end

  if record.type then form_up_again(battle, record, units) end
end

--- Sends a unit to the place that is most nearly straight away from the enemy, of those that he has a way to.
---@param battle acies.Battle
---@param unit acies.Unit
---@param away acies.Facing
---@param distances integer[]
local function send_away(battle, unit, away, distances)
  for _, distance in ipairs(distances) do
    for _, turn in ipairs(ESCAPE_TURNS) do
      local goal = battle:step(unit, battle:turned(away, turn), distance)
      goal.x = maths.clamp(goal.x, 0, battle.width - 1)
      goal.y = maths.clamp(goal.y, 0, battle.height - 1)
      if unit:order({ move = goal }) then return end
    end
  end

  -- He is cornered, and stays where he is.
  unit:order({ move = unit })
end

---@param battle acies.Battle
---@param tile acies.Tile
---@return boolean
local function is_off_the_map(battle, tile)
  return tile.x < 0 or tile.y < 0 or tile.x >= battle.width or tile.y >= battle.height
end

--- Sends a unit away from the enemy, or off the edge of the map. Returns whether it is safe.
---@param battle acies.Battle
---@param unit acies.Unit
---@param safe_distance number
---@return boolean
local function run(battle, unit, safe_distance)
  local enemy, distance = unit:nearest_enemy(false, nil, math.ceil(safe_distance) + LOOKS_BACK)
  local away = enemy and battle:direction(enemy, unit) or unit.facing
  if not enemy or enemy.flees or distance > safe_distance then
    send_away(battle, unit, away, WALK)
    return true
  end

  if is_off_the_map(battle, battle:step(unit, away)) then
    battle:remove(unit)
  else
    send_away(battle, unit, away, FLIGHT)
  end
  return false
end

--- Men rally only once. Those who have done so before leave the field.
---@param battle acies.Battle
---@param record acies.Rout
---@param units acies.Unit[]
---@param is_hopeless boolean Whether they have found no safety, in which case they all leave.
local function end_rout(battle, record, units, is_hopeless)
  local rallied = stored(battle, "rallied")
  local willing = {}
  for _, unit in ipairs(units) do
    if is_hopeless or rallied[unit] then
      battle:remove(unit)
    else
      willing[#willing + 1] = unit
    end
  end
  if #willing > 0 then rally(battle, record, willing) end
end

--- Ends a rout whose men have been safe for long enough, or have run for too long. Returns whether it did.
---@param battle acies.Battle
---@param record acies.Rout
---@param units acies.Unit[] Those who are left.
---@return boolean
local function end_if_due(battle, record, units)
  local is_hopeless = record.calm == 0 and battle.turn >= record.turn + acies.setting("rout_turns")
  if record.calm < acies.setting("rally_turns") and not is_hopeless then return false end

  end_rout(battle, record, units, is_hopeless)
  return true
end

--- Plays one turn of a formation's rout. Returns whether the rout is over.
---@param battle acies.Battle
---@param record acies.Rout
---@return boolean
local function run_together(battle, record)
  local safe_distance = acies.setting("rally_distance") --[[@as number]]
  local units = {}
  local safe = 0
  for _, unit in ipairs(record.units) do
    if unit.alive and run(battle, unit, safe_distance) then safe = safe + 1 end
    -- Running may just have taken him off the map.
    if unit.alive then units[#units + 1] = unit end
  end

  local most_are_safe = 2 * safe > #units
  record.calm = most_are_safe and record.calm + 1 or 0
  record.turn = record.turn or battle.turn
  return #units == 0 or end_if_due(battle, record, units)
end

--- Plays one turn of a loose man's rout. Returns whether the rout is over.
---@param battle acies.Battle
---@param unit acies.Unit
---@param broke_on integer
---@return boolean
local function run_alone(battle, unit, broke_on)
  local is_safe = unit.alive and run(battle, unit, acies.setting("rally_distance") --[[@as number]])
  if not unit.alive then return true end

  local calm = is_safe and unit:meter("calm") + 1 or 0
  ---@cast calm integer
  battle:set_meter(unit, "calm", calm)
  local units = { unit }
  return end_if_due(battle, { units = units, calm = calm, turn = broke_on }, units)
end

--- Plays one turn of a body's rout. Returns whether the rout is over.
---@param battle acies.Battle
---@param body acies.Actor
---@param record acies.Rout|integer
---@return boolean
local function continue_rout(battle, body, record)
  if type(record) == "number" then return run_alone(battle, body --[[@as acies.Unit]], record) end
  return run_together(battle, record --[[@as acies.Rout]])
end

--- Breaks a body after the routs of this turn have been played, and sets its men running all the same.
---@param battle acies.Battle
---@param body acies.Actor
function rout.put_to_flight(battle, body)
  rout.break_up(battle, body)
  local routs = battle.storage.routs
  local record = routs[body]
  if record and continue_rout(battle, body, record) then routs[body] = nil end
end

acies.register_rule("rout", {
  description = "A body with no cohesion left disbands and runs. It may rally once.",
  on = {
    turn_ended = function(battle)
      break_bodies(battle)
      local routs = battle.storage.routs
      for body, record in pairs(routs or {}) do
        if continue_rout(battle, body, record) then routs[body] = nil end
      end
    end,
    -- A broken man cannot be put into a formation.
    unit_joined = function(_, event)
      if event.unit.formation == event.formation and event.unit:has_status("broken") then
        event.formation:leave(event.unit)
      end
    end,
  },
})

return rout
