local charge = require("rules.charge")
local front = require("lib.front")
local search = require("lib.search")
local tactics = require("lib.tactics")

-- A formation that cannot attack changes to one of these when the enemy is this near.
local FIGHTING_FORMS = { "closed_line", "box" }
local DEPLOY_WITHIN = 4
local THROW_WITHIN = 12
-- The farthest that the ends of a line go from their places to lap round.
local MOST_LAP = 4

--- How far members may leave their places. They swarm over those who cannot fight back, and go for the ends and gaps
--- of a front. Among a crowd they stay by their places, and with formed troops on a flank or the rear they close up.
---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Unit
---@param distance integer
---@return integer
local function step_out(battle, formation, enemy, distance)
  local body = enemy.formation
  if distance > formation:steps() + MOST_LAP then return 0 end
  if front.is_outflanked(formation) then return 0 end
  if enemy.flees or enemy.weapon ~= "melee" then return 3 end
  if not body then return 1 end
  local overhang, gaps = front.openings(battle, formation, body)
  return math.min(math.max(overhang, gaps), MOST_LAP) --[[@as integer]]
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

---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Unit
---@param distance integer
---@return acies.Command?
local function lead(battle, formation, enemy, distance)
  if distance <= DEPLOY_WITHIN and not formation.can_attack and not formation.current_order then
    for _, form in ipairs(FIGHTING_FORMS) do
      if acies.exists("formation", form) and battle:check({ become = form }) then return { become = form } end
    end
  end
  local aim = tactics.mass(battle, enemy, formation.side)
  local command = tactics.assault(formation, aim, step_out(battle, formation, enemy, distance))
  if tactics.ordered_area(formation) then return tactics.because(battle, formation, "attacking as ordered", command) end
  local reason = distance > 1 and "closing with the nearest enemy" or "fighting the enemy before it"
  command.facing = front.toward(battle, formation, enemy, distance)
  -- It halts where the second rank can throw too.
  local range = distance > 1 and distance <= THROW_WITHIN and throwing_range(formation)
  if range and not tactics.impatient(battle) then
    command.advance, reason = math.max(distance - range + 2, 0), "halting to throw before it closes"
  end
  -- Horse that cannot arrive this turn keeps room for a charge in the next.
  if formation.commander:has_class("mounted") and formation.commander.weapon == "melee" then
    local steps = formation:steps()
    if distance > steps + 1 and steps > charge.RUN_UP + 1 then
      command.advance, reason = distance - charge.RUN_UP - 2, "keeping room for a charge"
    end
  end
  return tactics.because(battle, formation, reason, command)
end

---@type acies.StanceDefinition
local aggressive = {
  description = "Seeks out the enemy, and tries for flanks and rears.",
  default = true,
  move = function(battle, actor)
    if not tactics.is_armed(actor) then return tactics.keep_back(battle, actor) end
    local enemy, distance = tactics.nearest_foe(actor, true)
    local aim = tactics.ordered_area(actor) or enemy
    if not aim then
      local onward = tactics.advance(actor, search.goal(battle, actor))
      return tactics.because(battle, actor, "searching: no enemy is in sight", onward)
    end
    if actor.kind == "unit" then
      ---@cast actor acies.Unit
      return tactics.fight(battle, actor, tactics.fighting(actor, aim), enemy)
    end
    ---@cast actor acies.Formation
    return actor:member_skill()
      or enemy and lead(battle, actor, enemy, distance --[[@as integer]])
      or tactics.assault(actor, aim, 1)
  end,
  attack = tactics.strike,
}

acies.register_stance("aggressive", aggressive)

return aggressive
