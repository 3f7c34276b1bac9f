-- A battle plan is a list of steps for each formation, by its name. A formation with no steps left simply fights.
-- The steps use a player's powers and no more: orders and stances.
local front = require("base:lib.front")

local plan = {}

--- Whether it is time for the next step.
---@alias history.Signal fun(battle: acies.Battle, body: acies.Formation): boolean

--- Gives this turn's order and returns the reason for it, or returns nil once the step is done.
---@alias history.Step fun(battle: acies.Battle, body: acies.Formation): string?

---@param body acies.Formation
---@return number
local function distance_to_enemy(body)
  local enemy, distance = body:nearest_enemy()
  return enemy and not enemy.flees and distance or math.huge
end

---@param battle acies.Battle
---@param body acies.Formation
---@param stance string?
---@param order acies.Command?
local function tell(battle, body, stance, order)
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
    tell(battle, body, "base:stand_ground", nil)
    return reason
  end
end

--- Is left to its stance.
---@param reason string
---@param signal history.Signal
---@return history.Step
function plan.fight(reason, signal)
  return function(battle, body)
    if signal(battle, body) then return nil end
    tell(battle, body, nil, nil)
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
    if not enemy and (battle:sees(body.side, place) or battle:distance(body, place) <= 4) then return nil end
    local radius = enemy and math.ceil(math.sqrt(enemy.size)) + 2 or 0
    tell(battle, body, nil, { attack_area = enemy and enemy:centre() or place, radius = radius, facing = facing })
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
    tell(battle, body, nil, { attack_area = { body.x, row }, radius = 0, facing = body.facing })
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
    if battle:distance(body, place) <= 2 or distance_to_enemy(body) <= 1 then return nil end
    tell(battle, body, nil, { move = place, facing = facing })
    return reason
  end
end

--- Steps back to a row of the map with its front to the enemy.
---@param reason string
---@param row integer
---@return history.Step
function plan.give_ground(reason, row)
  return function(battle, body)
    local is_there = body.facing:find("N") and body.y >= row or not body.facing:find("N") and body.y <= row
    if is_there then return nil end
    tell(battle, body, nil, { withdraw = { body.x, row } })
    return reason
  end
end

--- Registers a commander who follows a plan.
---@param id string
---@param description string
---@param steps_of fun(what_if: boolean): table<string, history.Step[]>
function plan.commander(id, description, steps_of)
  acies.register_commander(id, {
    description = description,
    plan = function(battle, side)
      local steps = steps_of(acies.setting("what_if") == true)
      battle.storage.steps_done = battle.storage.steps_done or {}
      local done = battle.storage.steps_done
      for name in pairs(battle.turn == 1 and steps or {}) do
        if not battle:formation(name) then print(("The plan of %s names %q, which is not there."):format(id, name)) end
      end
      for _, body in ipairs(battle:formations(side)) do
        local own = body.name and steps[body.name] or {}
        local reason = nil
        while not reason and own[(done[body.name or ""] or 0) + 1] do
          local number = (done[body.name] or 0) + 1
          reason = own[number](battle, body)
          if not reason then done[body.name] = number end
        end
        if not reason then tell(battle, body, nil, nil) end
        battle:explain(body, reason or "fighting")
      end
    end,
  })
end

return plan
