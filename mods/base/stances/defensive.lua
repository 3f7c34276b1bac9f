-- Keep to a post, and leave it only for a few steps to meet an enemy.
local front = require("lib.front")
local register_numbers = require("lib.numbers")
local stored = require("lib.stored")
local tactics = require("lib.tactics")

local numbers = register_numbers("Defensive stance", "defensive", {
  leash = { 3, "Troops go at most this far from their post.", whole = true, max = 100 },
  melee_reach = { 2, "Troops who fight hand to hand count an enemy this near as within reach.", whole = true },
  step_out = { 1, "Men leave their places by at most this far to reach an enemy.", whole = true, max = 20 },
})

-- With no enemy in sight, a unit faces a point this far ahead of its post.
local FAR_AHEAD = 100

--- Where it stood when this stance took over. A turn under other orders makes wherever it ended the new post.
---@param battle acies.Battle
---@param actor acies.Actor
---@return { x: integer, y: integer, facing: acies.Facing }
local function post_of(battle, actor)
  local posts = stored(battle, "posts")
  if not posts[actor] or posts[actor].turn < battle.turn - 1 then
    posts[actor] = { x = actor.x, y = actor.y, facing = actor.facing }
  end
  posts[actor].turn = battle.turn
  return posts[actor]
end

---@param battle acies.Battle
---@param formation acies.Formation
---@return acies.Command?
local function hold_with_formation(battle, formation)
  local post = post_of(battle, formation)
  local enemy, distance = formation:nearest_enemy()
  local slack = math.max(numbers.leash - battle:distance(formation, post), 0)
  local commander = formation.commander --[[@as acies.Unit]]
  local reach = commander.weapon == "missile" and commander:stat("range") or numbers.melee_reach

  if enemy and not enemy.flees and distance <= slack + reach then
    local command = tactics.assault(formation, enemy, numbers.step_out)
    command.advance = slack
    command.facing = front.toward(battle, formation, enemy, distance --[[@as integer]])
    if not command.facing and distance <= numbers.melee_reach then
      command.facing = formation.facing
    end
    return tactics.because(battle, formation, "meeting an enemy who came near", command)
  end

  local go_home = { move = post, facing = post.facing }
  local command = battle:check(go_home) and go_home or nil
  return tactics.because(battle, formation, "keeping to its post", command)
end

---@param battle acies.Battle
---@param unit acies.Unit
---@return acies.Command?
local function hold_alone(battle, unit)
  local post = post_of(battle, unit)
  local enemy = unit:nearest_enemy()
  local weights = tactics.fighting(unit, post)
  weights.home = post
  weights.leash = math.max(numbers.leash, battle:distance(unit, post))
  weights.watch = enemy or battle:step(post, post.facing, FAR_AHEAD)
  return tactics.fight(battle, unit, weights, enemy)
end

acies.register_stance("defensive", {
  description = "Goes a few steps to meet an enemy, and returns.",
  move = function(battle, actor)
    if not tactics.is_armed(actor) and actor:nearest_enemy() then
      return tactics.keep_back(battle, actor)
    end

    local area = tactics.ordered_area(actor)
    if actor.kind == "formation" then
      ---@cast actor acies.Formation
      local skill = actor:member_skill()
      if skill then return skill end
      if area then return tactics.assault(actor, area, numbers.step_out) end
      return hold_with_formation(battle, actor)
    end

    ---@cast actor acies.Unit
    if not area then return hold_alone(battle, actor) end
    local enemy = actor:nearest_enemy()
    return tactics.fight(battle, actor, tactics.fighting(actor, area), enemy)
  end,
  attack = tactics.strike,
})
