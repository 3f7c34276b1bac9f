-- A body whose cohesion is gone scatters and runs. Left alone it rallies, and the second time it leaves the field.
local causes = require("lib.causes")
local cohesion = require("lib.cohesion")
local facings = require("lib.facings")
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
-- No other body can be about to break.
local NEAR_BREAKING = { flees = false, meter = "shock", at_least = 0.99 }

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
  local runners = cohesion.fearful_men(body)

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
  battle:remove_status(runners, "shaken")
  battle:remove_status(runners, "wavering")
  battle:add_status(runners, "broken")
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
  for _, body in ipairs(battle:actors(NEAR_BREAKING)) do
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
  battle:remove_status(units, "broken")
  for _, unit in ipairs(units) do
    unit:order(nil)
    rallied[unit] = true
  end

  if record.type then form_up_again(battle, record, units) end
end

--- What every man who runs needs to know. It is read once for them all.
---@class acies.Flight
---@field safe_distance number
---@field rally_turns number
---@field rout_turns number
---@field turn integer
---@field last_x integer The last column of the map.
---@field last_y integer

---@param battle acies.Battle
---@return acies.Flight
local function flight_in(battle)
  return {
    safe_distance = acies.setting("rally_distance") --[[@as number]],
    rally_turns = acies.setting("rally_turns") --[[@as number]],
    rout_turns = acies.setting("rout_turns") --[[@as number]],
    turn = battle.turn,
    last_x = battle.width - 1,
    last_y = battle.height - 1,
  }
end

--- Sends a unit to the place that is most nearly straight away from the enemy, of those that he has a way to.
---@param flight acies.Flight
---@param unit acies.Unit
---@param away acies.Facing
---@param distances integer[]
local function send_away(flight, unit, away, distances)
  local x = unit.x
  local y = unit.y
  for _, distance in ipairs(distances) do
    for _, turn in ipairs(ESCAPE_TURNS) do
      local step = facings.STEP[facings.turned(away, turn)]
      local goal = {
        x = maths.clamp(x + distance * step.x, 0, flight.last_x),
        y = maths.clamp(y + distance * step.y, 0, flight.last_y),
      }
      if unit:order({ move = goal }) then return end
    end
  end

  -- He is cornered, and stays where he is.
  unit:order({ move = unit })
end

--- Whether a unit's next step would take it off the map.
---@param flight acies.Flight
---@param unit acies.Unit
---@param way acies.Facing
---@return boolean
local function is_at_edge(flight, unit, way)
  local x = unit.x + facings.STEP[way].x
  local y = unit.y + facings.STEP[way].y
  return x < 0 or y < 0 or x > flight.last_x or y > flight.last_y
end

--- Sends a unit away from the enemy, or off the edge of the map.
---@param battle acies.Battle
---@param flight acies.Flight
---@param unit acies.Unit
---@return "safe"|"in danger"|"gone"
local function run(battle, flight, unit)
  if not unit.alive then return "gone" end

  local enemy, distance = unit:nearest_enemy(false, nil, math.ceil(flight.safe_distance) + LOOKS_BACK)
  local away = enemy and battle:direction(enemy, unit) or unit.facing
  if not enemy or distance > flight.safe_distance or enemy.flees then
    send_away(flight, unit, away, WALK)
    return "safe"
  end

  if is_at_edge(flight, unit, away) then
    battle:remove(unit)
    return "gone"
  end
  send_away(flight, unit, away, FLIGHT)
  return "in danger"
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
---@param flight acies.Flight
---@param record acies.Rout
---@param units acies.Unit[] Those who are left.
---@return boolean
local function end_if_due(battle, flight, record, units)
  local is_hopeless = record.calm == 0 and flight.turn >= record.turn + flight.rout_turns
  if record.calm < flight.rally_turns and not is_hopeless then return false end

  end_rout(battle, record, units, is_hopeless)
  return true
end

--- Plays one turn of a formation's rout. Returns whether the rout is over.
---@param battle acies.Battle
---@param flight acies.Flight
---@param record acies.Rout
---@return boolean
local function run_together(battle, flight, record)
  local units = {}
  local safe = 0
  for _, unit in ipairs(record.units) do
    local outcome = run(battle, flight, unit)
    if outcome == "safe" then safe = safe + 1 end
    if outcome ~= "gone" then units[#units + 1] = unit end
  end

  local most_are_safe = 2 * safe > #units
  record.calm = most_are_safe and record.calm + 1 or 0
  record.turn = record.turn or flight.turn
  return #units == 0 or end_if_due(battle, flight, record, units)
end

--- Plays one turn of a loose man's rout. Returns whether the rout is over.
---@param battle acies.Battle
---@param flight acies.Flight
---@param unit acies.Unit
---@param broke_on integer
---@return boolean
local function run_alone(battle, flight, unit, broke_on)
  local outcome = run(battle, flight, unit)
  if outcome == "gone" then return true end

  local calm = outcome == "safe" and unit:meter("calm") + 1 or 0
  ---@cast calm integer
  battle:set_meter(unit, "calm", calm)
  local units = { unit }
  return end_if_due(battle, flight, { units = units, calm = calm, turn = broke_on }, units)
end

--- Plays one turn of a body's rout. Returns whether the rout is over.
---@param battle acies.Battle
---@param flight acies.Flight
---@param body acies.Actor
---@param record acies.Rout|integer
---@return boolean
local function continue_rout(battle, flight, body, record)
  if type(record) == "number" then return run_alone(battle, flight, body --[[@as acies.Unit]], record) end
  return run_together(battle, flight, record --[[@as acies.Rout]])
end

--- Breaks bodies after the routs of this turn have been played, and sets their men running all the same.
---@param battle acies.Battle
---@param bodies acies.Actor[]
function rout.put_to_flight(battle, bodies)
  local flight = flight_in(battle)
  local routs = stored(battle, "routs")
  for _, body in ipairs(bodies) do
    rout.break_up(battle, body)
    local record = routs[body]
    if record and continue_rout(battle, flight, body, record) then routs[body] = nil end
  end
end

acies.register_rule("rout", {
  description = "A body with no cohesion left disbands and runs. It may rally once.",
  on = {
    turn_ended = function(battle)
      break_bodies(battle)
      local flight = flight_in(battle)
      local routs = battle.storage.routs
      for body, record in pairs(routs or {}) do
        if continue_rout(battle, flight, body, record) then routs[body] = nil end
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
