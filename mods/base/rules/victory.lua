-- An army gives up once enough of its cost is broken, fled or dead, if any of those broke. Allies are one army.
-- Those who were still standing then run too.
local causes = require("lib.causes")
local cohesion = require("lib.cohesion")
local rout = require("rules.rout")
local stored = require("lib.stored")

acies.register_setting("gives_up_at", {
  description = "The share of an army that must be broken, fled or dead for it to give up. At 0 it never does.",
  group = "Rout", default = 0.6, min = 0, max = 1,
})

acies.register_setting("pursuit_turns", {
  description = "The turns for which a battle goes on after the last army has given up.",
  group = "Rout", default = 3, min = 0, step = 1,
})

---@class acies.Defeat
---@field turn integer
---@field fielded number
---@field reason? string

---@class acies.Army
---@field side string The first of its sides.
---@field fielded number
---@field alive number
---@field strength number
---@field out number The cost of the dead and the broken. Men who were taken off in good order are not out.
---@field broken number
---@field men integer These three are counts of heads.
---@field dead integer
---@field running integer

--- The army in `armies` that a side belongs to. If there is none yet, it adds one.
---@param battle acies.Battle
---@param armies acies.Army[]
---@param side string
---@return acies.Army
local function army_of(battle, armies, side)
  for _, army in ipairs(armies) do
    if battle:allied(army.side, side) then return army end
  end

  local army = {
    side = side, fielded = 0, alive = 0, strength = 0, out = 0, broken = 0, men = 0, dead = 0, running = 0,
  }
  armies[#armies + 1] = army
  return army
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
      army.men = army.men + all.men
      army.dead = army.dead + all.dead
      army.running = army.running + broken.men - broken.dead
    end
  end
  return armies
end

--- Of armies that have all given up, the one that held out longest wins, and of those the least hurt.
---@param armies acies.Army[]
---@param defeats table<string, acies.Defeat>
---@return string
local function last_to_give_up(armies, defeats)
  local function is_ahead(one, other)
    local own_turn = defeats[one.side].turn
    local other_turn = defeats[other.side].turn
    if own_turn ~= other_turn then return own_turn > other_turn end
    return one.strength / one.fielded > other.strength / other.fielded
  end

  table.sort(armies, is_ahead)
  return is_ahead(armies[1], armies[2]) and armies[1].side or "draw"
end

---@param armies acies.Army[]
---@param defeats table<string, acies.Defeat>
---@return string
local function reason_for(armies, defeats)
  local sentences = {}
  for _, army in ipairs(armies) do
    if defeats[army.side] then
      sentences[#sentences + 1] = defeats[army.side].reason or army.side .. " gives up."
    end
  end
  return table.concat(sentences, " ")
end

---@param battle acies.Battle
---@param army acies.Army
---@return string
local function describe_defeat(battle, army)
  if army.men == 1 then return ("%s's only man is beaten on turn %d."):format(army.side, battle.turn) end

  local form = "%s gives up on turn %d, with %d of its %d men fallen and %d in flight."
  local sentence = form:format(army.side, battle.turn, army.dead, army.men, army.running)
  local cause = causes.chief(battle, army.side)
  return cause and sentence .. " They were shaken most by " .. cause .. "." or sentence
end

--- An army's defeat, or nil while it stands. Men who rally do not undo a defeat. Only reinforcements can.
---@param battle acies.Battle
---@param army acies.Army
---@param limit number
---@return acies.Defeat?
local function defeat_of(battle, army, limit)
  local earlier = battle.storage.defeats[army.side]
  if earlier and earlier.fielded == army.fielded then return earlier end

  local has_lost_heart = army.broken > 0 and army.out >= army.fielded * limit
  if army.alive > 0 and not has_lost_heart then return nil end
  return { turn = battle.turn, fielded = army.fielded, reason = describe_defeat(battle, army) }
end

---@param battle acies.Battle
---@param army acies.Army
local function put_to_flight(battle, army)
  local bodies = {}
  for _, body in ipairs(battle:actors({ allied_with = army.side, flees = false })) do
    if not cohesion.is_fearless(body) then bodies[#bodies + 1] = body end
  end
  rout.put_to_flight(battle, bodies)
end

--- Tells the player that an army has given up. If the battle is decided, the window plays the pursuit out for him.
---@param battle acies.Battle
---@param army acies.Army
---@param is_decided boolean
local function announce_defeat(battle, army, is_decided)
  local runner = battle:units(army.side)[1]
  if not runner then return end
  local pursuit = is_decided and acies.setting("pursuit_turns") or 0
  ---@cast pursuit integer
  battle:announce(army.side .. " gives up, and its whole army runs", runner, { sound = "rout", plays_out = pursuit })
end

---@param battle acies.Battle
local function judge(battle)
  local limit = acies.setting("gives_up_at") --[[@as number]]
  if limit == 0 or not battle.storage.routs then return end

  local armies = armies_of(battle)
  local defeats = stored(battle, "defeats")
  local standing = {}
  local just_beaten = {}
  local last_beaten = 0
  for _, army in ipairs(armies) do
    local defeat = defeat_of(battle, army, limit)
    defeats[army.side] = defeat
    if defeat then
      if defeat.turn == battle.turn then just_beaten[#just_beaten + 1] = army end
      last_beaten = math.max(last_beaten, defeat.turn)
    else
      standing[#standing + 1] = army.side
    end
  end

  local is_decided = #armies >= 2 and #standing <= 1
  for _, army in ipairs(just_beaten) do
    announce_defeat(battle, army, is_decided)
    put_to_flight(battle, army)
  end
  if not is_decided then return end

  local last_turn = math.min(last_beaten + acies.setting("pursuit_turns"), battle.turn_limit)
  if battle.turn >= last_turn then
    local winner = standing[1] or last_to_give_up(armies, defeats)
    battle:award(winner, reason_for(armies, defeats))
  end
end

acies.register_rule("giving_up", {
  description = "An army gives up when most of it is broken or fallen. The verdict comes after the pursuit.",
  on = { turn_ended = judge },
})
