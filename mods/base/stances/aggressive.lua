-- The default stance: find the enemy and attack him.
local battle_line = require("lib.battle_line")
local facings = require("lib.facings")
local front = require("lib.front")
local keeps_hilltop = require("lib.hilltop")
local maths = require("lib.maths")
local register_numbers = require("lib.numbers")
local run_up = require("lib.run_up")
local search = require("lib.search")
local tactics = require("lib.tactics")

local numbers = register_numbers("Aggressive stance", "aggressive", {
  deploy_within = { 4, "A formation that cannot attack changes shape when the enemy is this near.", whole = true },
  throw_within = { 12, "Troops who throw first halt for it when the enemy is this near.", whole = true },
  inside_range = {
    2, "Throwers go this far into range, so that the second rank can throw too.", whole = true, max = 20,
  },
  staying_high = { 30, "A loose shooter who keeps his hill gives each level this weight.", max = 1000 },
  step_out_within = {
    4, "Men leave their places with the enemy at most this far beyond a turn's advance.", whole = true,
  },
  swarm_step_out = { 3, "Men step out this far to swarm over those who cannot fight back.", whole = true, max = 20 },
  crowd_step_out = { 1, "Men step out this far among a crowd of loose enemies.", whole = true, max = 20 },
  blind_step_out = { 1, "Men step out this far in an ordered attack with no enemy in sight.", whole = true, max = 20 },
  least_lap = { 4, "The ends of even a short line may go this far from their places.", whole = true, max = 20 },
})

local lapping = register_numbers("Aggressive stance", nil, {
  lap_share = { 0.24, "The ends of a line lap round by at most this share of its front." },
})

-- A formation that cannot attack changes to one of these when the enemy is near.
local FIGHTING_FORMS = { "closed_line", "box" }

--- How far members may leave their places. They swarm over those who cannot fight back, and go for the ends and gaps
--- of a front. Among a crowd they stay by their places, and with formed troops on a flank or the rear they close up.
---@param formation acies.Formation
---@param enemy acies.Unit
---@param distance integer
---@return integer
local function step_out(formation, enemy, distance)
  local body = enemy.formation
  if distance > formation:steps() + numbers.step_out_within then return 0 end
  if front.is_outflanked(formation) then return 0 end
  if enemy.flees or enemy.weapon ~= "melee" then return numbers.swarm_step_out end
  if not body then return numbers.crowd_step_out end

  local overhang, gaps = front.openings(formation, body)
  local _, _, files = formation:frontage()
  local farthest = math.max(math.floor(files * lapping.lap_share), numbers.least_lap)
  return math.min(math.max(overhang, gaps), farthest) --[[@as integer]]
end

--- How far troops with the trait "throws_first" can throw, while they have something to throw.
---@param formation acies.Formation
---@return integer?
local function throwing_range(formation)
  -- The first member may be a leader of another type.
  local unit = formation.members[math.min(formation.size, 2)]
  if not unit:has_trait("throws_first") then return nil end

  for _, weapon in ipairs(unit.weapons) do
    if weapon.kind == "missile" and weapon.ammo ~= 0 then return weapon.range end
  end
  return nil
end

--- The reason for a formation to stop short of the enemy this turn, and the most steps that it should take.
---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Unit
---@param distance integer
---@return string? reason, integer? steps
local function reason_to_halt(battle, formation, enemy, distance)
  if distance > 1 and distance <= numbers.throw_within and not tactics.impatient(battle) then
    local range = throwing_range(formation)
    if range then
      return "halting to throw before it closes", math.max(distance - range + numbers.inside_range, 0)
    end
  end

  local steps = run_up.steps_to_take(formation, distance)
  if steps then return "keeping room for a charge", steps end

  if distance > formation.commander:stat("range") and keeps_hilltop(battle, formation, enemy) then
    return "waiting on high ground", 0
  end
  return nil
end

--- A formation's Attack on an enemy, as near as its weapons and its ground make it wise to go this turn.
---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Unit
---@param distance integer
---@return acies.Command
local function close_with(battle, formation, enemy, distance)
  local aim = tactics.mass(battle, enemy, formation.side)
  local command = tactics.assault(formation, aim, step_out(formation, enemy, distance))
  command.facing = front.toward(battle, formation, enemy, distance)

  local reason, steps = reason_to_halt(battle, formation, enemy, distance)
  if reason then
    command.advance = steps
  elseif distance > 1 then
    reason = "closing with the enemy"
  else
    reason = "fighting the enemy before it"
  end
  battle:explain(formation, reason)
  return command
end

--- How near the enemy must be for a formation to leave the pace of its line and go for him.
---@param formation acies.Formation
---@return number
local function striking_distance(formation)
  local commander = formation.commander --[[@as acies.Unit]]
  if commander.weapon == "missile" then return formation:steps() + commander:stat("range") end
  return formation:steps() + (throwing_range(formation) or 1)
end

--- The Attack of a formation in a line on the enemy opposite. It takes in only the ground straight ahead.
---@param battle acies.Battle
---@param formation acies.Formation
---@param opposite acies.Formation
---@param gap integer
---@return acies.Command
local function attack_opposite(battle, formation, opposite, gap)
  local command = close_with(battle, formation, opposite.commander --[[@as acies.Unit]], gap)
  local left, right = formation:frontage()
  local ahead = battle:step(formation, formation.facing, gap)
  command.attack_area = { maths.clamp(ahead.x, 0, battle.width - 1), maths.clamp(ahead.y, 0, battle.height - 1) }
  command.radius = math.ceil((right - left) / 2) + numbers.least_lap
  return command
end

--- Whether a formation should leave its line for an enemy who is in reach, though not opposite. It does so to shoot,
--- to deal with loose men, and to meet a formation that is coming round its flank.
---@param formation acies.Formation
---@param enemy acies.Unit
---@return boolean
local function is_worth_leaving_line(formation, enemy)
  local body = enemy.formation
  if not body or formation.commander.weapon == "missile" then return true end
  return front.angle(body.facing, formation.facing) <= facings.QUARTER_TURN and not front.is_fighting(body)
end

--- What a formation does as part of a battle line. Nil if it is free to go for the nearest enemy.
---@param battle acies.Battle
---@param formation acies.Formation
---@param nearest acies.Unit
---@param distance integer
---@return acies.Command?
local function move_in_line(battle, formation, nearest, distance)
  if distance <= 1 and not nearest.flees then return nil end
  if keeps_hilltop(battle, formation, nearest) then return nil end

  local reach = striking_distance(formation)
  local opposite, gap = battle_line.opposite(battle, formation)
  ---@cast gap integer
  if opposite and gap <= reach then return attack_opposite(battle, formation, opposite, gap) end
  if distance <= reach and is_worth_leaving_line(formation, nearest) then return nil end

  local command = battle_line.keep(battle, formation, nearest)
  if not command then return nil end
  if opposite then command.advance = run_up.steps_to_take(formation, gap) end
  return tactics.because(battle, formation, "advancing in line with its neighbours", command)
end

--- A formation's move with no enemy in sight.
---@param battle acies.Battle
---@param formation acies.Formation
---@return acies.Command?
local function seek_enemy(battle, formation)
  local area = tactics.ordered_area(formation)
  if area then return formation:member_skill() or tactics.assault(formation, area, numbers.blind_step_out) end

  local goal = search.goal(battle, formation)
  local onward = battle_line.keep(battle, formation, goal) or tactics.advance(formation, goal)
  return tactics.because(battle, formation, "searching: no enemy is in sight", onward)
end

--- The command to change into a formation that can attack. Nil if it can take none of them.
---@param battle acies.Battle
---@return acies.Command?
local function deploy(battle)
  for _, form in ipairs(FIGHTING_FORMS) do
    local command = { become = form }
    if acies.exists("formation", form) and battle:check(command) then return command end
  end
  return nil
end

---@param battle acies.Battle
---@param formation acies.Formation
---@return acies.Command?
local function move_formation(battle, formation)
  local enemy, distance = formation:nearest_enemy(true)
  if not enemy or not distance then return seek_enemy(battle, formation) end

  local skill = formation:member_skill()
  if skill then return skill end

  local area = tactics.ordered_area(formation)
  if area then
    local command = tactics.assault(formation, area, step_out(formation, enemy, distance))
    if tactics.is_in_ordered_area(battle, formation, enemy) then
      command.advance = run_up.steps_to_take(formation, distance)
    end
    return tactics.because(battle, formation, "attacking as ordered", command)
  end

  if distance <= numbers.deploy_within and not formation.can_attack then
    local change = deploy(battle)
    if change then return change end
  end
  return move_in_line(battle, formation, enemy, distance) or close_with(battle, formation, enemy, distance)
end

---@param battle acies.Battle
---@param unit acies.Unit
---@return acies.Command?
local function move_unit(battle, unit)
  local enemy, distance = unit:nearest_enemy(true)
  local area = tactics.ordered_area(unit)
  local aim = area or enemy
  if not aim then return unit:best_skill() or tactics.advance(unit, search.goal(battle, unit)) end

  local weights = tactics.fighting(unit, aim)
  if not enemy or not distance or enemy.flees then
    return tactics.fight(battle, unit, weights, enemy)
  end

  if not area or tactics.is_in_ordered_area(battle, unit, enemy) then
    local charge = run_up.charge(battle, unit)
    if charge then return unit:best_skill() or charge end

    local steps = run_up.steps_to_take(unit, distance)
    if steps then
      weights.home = unit
      weights.leash = steps
    end
    if not area and keeps_hilltop(battle, unit, enemy) then
      weights.elevation = numbers.staying_high
    end
  end
  return tactics.fight(battle, unit, weights, enemy)
end

---@type acies.StanceDefinition
local aggressive = {
  description = "Seeks out the enemy, in line with its neighbours, and tries for flanks and rears.",
  default = true,
  move = function(battle, actor)
    if not tactics.is_armed(actor) then return tactics.keep_back(battle, actor) end
    if actor.kind == "unit" then return move_unit(battle, actor --[[@as acies.Unit]]) end
    return move_formation(battle, actor --[[@as acies.Formation]])
  end,
  attack = tactics.strike,
}

acies.register_stance("aggressive", aggressive)

return aggressive
