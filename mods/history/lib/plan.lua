-- A battle plan is a list of steps for each formation, by its name. A formation with no steps left simply fights.
-- The steps use a player's powers and no more: orders and stances.
local front = require("base:lib.front")

local plan = {}

-- A formation this near to where an unseen enemy should be takes him to be gone.
local SEARCHED_WITHIN = 4
-- An Attack on a formation takes in this many tiles around it.
local ATTACK_MARGIN = 2
-- A formation this near to a place has arrived.
local ARRIVED_WITHIN = 2

--- Whether it is time for the next step.
---@alias history.Signal fun(battle: acies.Battle, body: acies.Formation): boolean

--- Gives this turn's order and returns the reason for it, or returns nil once the step is done.
---@alias history.Step fun(battle: acies.Battle, body: acies.Formation): string?

---@param body acies.Formation
---@return number
local function distance_to_enemy(body)
  local enemy, distance = body:nearest_enemy()
  if not enemy or not distance or enemy.flees then return math.huge end
  return distance
end

---@param battle acies.Battle
---@param body acies.Formation
---@param stance string?
---@param order acies.Command?
local function set_orders(battle, body, stance, order)
  battle:set_stance(body, stance)
  body:order(order)
end

-- # Signals

---@return boolean
function plan.never()
  return false
end

---@param turn integer
---@return history.Signal
function plan.turn(turn)
  return function(battle) return battle.turn >= turn end
end

--- An enemy who is not running is within so many tiles.
---@param tiles integer
---@return history.Signal
function plan.enemy_within(tiles)
  return function(_, body) return distance_to_enemy(body) <= tiles end
end

--- A formation has broken, or is out of sight.
---@param name string
---@return history.Signal
function plan.gone(name)
  return function(battle) return battle:formation(name) == nil end
end

---@param one history.Signal
---@param other history.Signal
---@return history.Signal
function plan.either(one, other)
  return function(battle, body) return one(battle, body) or other(battle, body) end
end

-- # Steps

--- Stays where it is, and fights whoever comes.
---@param reason string
---@param signal history.Signal
---@return history.Step
function plan.stand(reason, signal)
  return function(battle, body)
    if signal(battle, body) then return nil end
    set_orders(battle, body, "base:stand_ground", nil)
    return reason
  end
end

--- Leaves the formation to its stance.
---@param reason string
---@param signal history.Signal
---@return history.Step
function plan.fight(reason, signal)
  return function(battle, body)
    if signal(battle, body) then return nil end
    set_orders(battle, body, nil, nil)
    return reason
  end
end

--- Attacks an enemy formation, until that has broken.
---@param reason string
---@param name string
---@param place integer[] Where to look for it while it is out of sight.
---@param facing acies.Facing?
---@return history.Step
function plan.attack(reason, name, place, facing)
  return function(battle, body)
    local enemy = battle:formation(name)
    if enemy then
      local radius = math.ceil(math.sqrt(enemy.size)) + ATTACK_MARGIN
      set_orders(battle, body, nil, { attack_area = enemy:centre(), radius = radius, facing = facing })
      return reason
    end

    if battle:sees(body.side, place) or battle:distance(body, place) <= SEARCHED_WITHIN then
      return nil
    end
    set_orders(battle, body, nil, { attack_area = place, radius = 0, facing = facing })
    return reason
  end
end

--- Goes straight ahead to a row of the map in its own shape, and takes no notice of what is to either side.
---@param reason string
---@param row integer
---@return history.Step
function plan.advance(reason, row)
  return function(battle, body)
    local is_held = front.is_held(battle, body)
    if is_held or math.abs(body.y - row) <= 1 then return nil end
    set_orders(battle, body, nil, { attack_area = { body.x, row }, radius = 0, facing = body.facing })
    return reason
  end
end

--- Goes to a place, unless it is caught on the way.
---@param reason string
---@param place integer[]
---@param facing acies.Facing
---@return history.Step
function plan.go(reason, place, facing)
  return function(battle, body)
    if battle:distance(body, place) <= ARRIVED_WITHIN or distance_to_enemy(body) <= 1 then
      return nil
    end
    set_orders(battle, body, nil, { move = place, facing = facing })
    return reason
  end
end

--- Steps back to a row of the map with its front to the enemy.
---@param reason string
---@param row integer
---@return history.Step
function plan.give_ground(reason, row)
  return function(battle, body)
    local faces_north = body.facing:find("N") ~= nil
    local rows_to_go = faces_north and row - body.y or body.y - row
    if rows_to_go <= 0 then return nil end
    set_orders(battle, body, nil, { withdraw = { body.x, row } })
    return reason
  end
end

-- # Commanders

--- Reports names in a plan that no formation has, which are likely to be typos.
---@param battle acies.Battle
---@param id string
---@param steps_by_name table<string, history.Step[]>
local function report_unknown_names(battle, id, steps_by_name)
  for name in pairs(steps_by_name) do
    if not battle:formation(name) then
      print(("The plan of %s names %q, which is not there."):format(id, name))
    end
  end
end

--- Plays a formation's first step that is not yet done, and returns its reason. Nil if it has no steps left.
---@param battle acies.Battle
---@param body acies.Formation
---@param steps_by_name table<string, history.Step[]>
---@return string?
local function play_next_step(battle, body, steps_by_name)
  local name = body.name
  local steps = name and steps_by_name[name]
  if not name or not steps then return nil end

  local steps_done = battle.storage.steps_done
  local first = (steps_done[name] or 0) + 1
  for number = first, #steps do
    local reason = steps[number](battle, body)
    if reason then return reason end
    steps_done[name] = number
  end
  return nil
end

--- Registers a commander who follows a plan.
---@param id string
---@param description string
---@param steps_of fun(what_if: boolean): table<string, history.Step[]>
function plan.commander(id, description, steps_of)
  acies.register_commander(id, {
    description = description,
    plan = function(battle, side)
      local steps_by_name = steps_of(acies.setting("what_if") == true)
      battle.storage.steps_done = battle.storage.steps_done or {}
      if battle.turn == 1 then
        report_unknown_names(battle, id, steps_by_name)
      end

      for _, body in ipairs(battle:formations(side)) do
        local reason = play_next_step(battle, body, steps_by_name)
        if not reason then set_orders(battle, body, nil, nil) end
        battle:explain(body, reason or "fighting")
      end
    end,
  })
end

return plan
