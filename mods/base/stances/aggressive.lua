local battle_line = require("lib.battle_line")
local front = require("lib.front")
local keeps_hilltop = require("lib.hilltop")
local run_up = require("lib.run_up")
local search = require("lib.search")
local tactics = require("lib.tactics")

-- A formation that cannot attack changes to one of these when the enemy is this near.
local FIGHTING_FORMS = { "closed_line", "box" }
local DEPLOY_WITHIN = 4
local THROW_WITHIN = 12
-- What each level is worth to a shooter who keeps his hill. It is more than any shot.
local STAYING_HIGH = 30
-- Members leave their places only when the enemy is at most this far beyond a turn's advance.
local STEP_OUT_WITHIN = 4
-- The ends of even a short line may go this far from their places.
local LEAST_LAP = 4

require("lib.numbers")({
  lap_share = { 0.24, "How far the ends of a line go from their places to lap round, as a share of its front." },
})

--- How far members may leave their places. They swarm over those who cannot fight back, and go for the ends and gaps
--- of a front. Among a crowd they stay by their places, and with formed troops on a flank or the rear they close up.
---@param formation acies.Formation
---@param enemy acies.Unit
---@param distance integer
---@return integer
local function step_out(formation, enemy, distance)
  local body = enemy.formation
  if distance > formation:steps() + STEP_OUT_WITHIN then return 0 end
  if front.is_outflanked(formation) then return 0 end
  if enemy.flees or enemy.weapon ~= "melee" then return 3 end
  if not body then return 1 end
  local overhang, gaps = front.openings(formation, body)
  local _, _, files = formation:frontage()
  local farthest = math.max(math.floor(files * acies.setting("lap_share")), LEAST_LAP)
  return math.min(math.max(overhang, gaps), farthest) --[[@as integer]]
end

--- How far troops with the trait "throws_first" can throw, while they have something to throw.
---@param formation acies.Formation
---@return integer?
local function throwing_range(formation)
  -- The first may be a leader of another type.
  local unit = formation.members[math.min(formation.size, 2)]
  for _, weapon in ipairs(unit:has_trait("throws_first") and unit.weapons or {}) do
    if weapon.kind == "missile" and weapon.ammo ~= 0 then return weapon.range end
  end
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
  local reason = distance > 1 and "closing with the enemy" or "fighting the enemy before it"
  command.facing = front.toward(battle, formation, enemy, distance)
  local range = distance > 1 and distance <= THROW_WITHIN and throwing_range(formation)
  local short_of_charge = run_up.steps_to_take(formation, distance)
  if range and not tactics.impatient(battle) then
    -- It halts where the second rank can throw too.
    command.advance = math.max(distance - range + 2, 0)
    reason = "halting to throw before it closes"
  elseif short_of_charge then
    command.advance = short_of_charge
    reason = "keeping room for a charge"
  elseif distance > formation.commander:stat("range") and keeps_hilltop(battle, formation, enemy) then
    command.advance = 0
    reason = "waiting on high ground"
  end
  battle:explain(formation, reason)
  return command
end

--- How near the enemy must be for a formation to leave the pace of its line and go for him.
---@param formation acies.Formation
---@return number
local function striking_distance(formation)
  local commander = formation.commander --[[@as acies.Unit]]
  local range = commander.weapon == "missile" and commander:stat("range") or throwing_range(formation) or 1
  return formation:steps() + range
end

--- What a formation does as part of a battle line. Nil if it is free to go for the nearest enemy.
---@param battle acies.Battle
---@param formation acies.Formation
---@param nearest acies.Unit
---@param distance integer
---@return acies.Command?
local function in_line(battle, formation, nearest, distance)
  if distance <= 1 and not nearest.flees or keeps_hilltop(battle, formation, nearest) then return nil end
  local reach = striking_distance(formation)
  local opposite, gap = battle_line.opposite(battle, formation)
  if opposite and gap <= reach then
    local command = close_with(battle, formation, opposite.commander --[[@as acies.Unit]], gap --[[@as integer]])
    local left, right = formation:frontage()
    local ahead = battle:step(formation, formation.facing, gap)
    command.attack_area = {
      math.max(0, math.min(ahead.x, battle.width - 1)), math.max(0, math.min(ahead.y, battle.height - 1)),
    }
    command.radius = math.ceil((right - left) / 2) + LEAST_LAP
    return command
  end
  local body = nearest.formation
  local is_coming_round = body and front.angle(body.facing, formation.facing) <= 2 and not front.is_fighting(body)
  local shoots = formation.commander.weapon == "missile"
  if distance <= reach and (not body or is_coming_round or shoots) then return nil end
  local command = battle_line.keep(battle, formation, nearest)
  if not command then return nil end
  command.advance = opposite and run_up.steps_to_take(formation, gap --[[@as integer]])
  return tactics.because(battle, formation, "advancing in line with its neighbours", command)
end

---@param battle acies.Battle
---@param formation acies.Formation
---@return acies.Command?
local function lead(battle, formation)
  local enemy, distance = formation:nearest_enemy(true)
  local area = tactics.ordered_area(formation)
  if not enemy or not distance then
    if area then return formation:member_skill() or tactics.assault(formation, area, 1) end
    local goal = search.goal(battle, formation)
    local onward = battle_line.keep(battle, formation, goal) or tactics.advance(formation, goal)
    return tactics.because(battle, formation, "searching: no enemy is in sight", onward)
  end
  local skill = formation:member_skill()
  if skill then return skill end
  if area then
    local command = tactics.assault(formation, area, step_out(formation, enemy, distance))
    if tactics.is_in_ordered_area(battle, formation, enemy) then
      command.advance = run_up.steps_to_take(formation, distance)
    end
    return tactics.because(battle, formation, "attacking as ordered", command)
  end
  if distance <= DEPLOY_WITHIN and not formation.can_attack then
    for _, form in ipairs(FIGHTING_FORMS) do
      if acies.exists("formation", form) and battle:check({ become = form }) then return { become = form } end
    end
  end
  return in_line(battle, formation, enemy, distance) or close_with(battle, formation, enemy, distance)
end

---@param battle acies.Battle
---@param unit acies.Unit
---@return acies.Command?
local function fight_alone(battle, unit)
  local enemy, distance = unit:nearest_enemy(true)
  local area = tactics.ordered_area(unit)
  local aim = area or enemy
  if not aim then return tactics.advance(unit, search.goal(battle, unit)) end
  local weights = tactics.fighting(unit, aim)
  if enemy and distance and not enemy.flees and (not area or tactics.is_in_ordered_area(battle, unit, enemy)) then
    local charge = run_up.charge(battle, unit)
    if charge then return unit:best_skill() or charge end
    weights.leash = run_up.steps_to_take(unit, distance)
    weights.home = weights.leash and unit
    if not area and keeps_hilltop(battle, unit, enemy) then weights.elevation = STAYING_HIGH end
  end
  return tactics.fight(battle, unit, weights, enemy)
end

---@type acies.StanceDefinition
local aggressive = {
  description = "Seeks out the enemy, in line with its neighbours, and tries for flanks and rears.",
  default = true,
  move = function(battle, actor)
    if not tactics.is_armed(actor) then return tactics.keep_back(battle, actor) end
    if actor.kind == "unit" then return fight_alone(battle, actor --[[@as acies.Unit]]) end
    return lead(battle, actor --[[@as acies.Formation]])
  end,
  attack = tactics.strike,
}

acies.register_stance("aggressive", aggressive)

return aggressive
