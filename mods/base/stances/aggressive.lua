local search = require("lib.search")
local tactics = require("lib.tactics")

-- A formation that cannot attack changes to one of these when the enemy is this near.
local FIGHTING_FORMS = { "closed_line", "box" }
local DEPLOY_WITHIN = 4

---@param battle acies.Battle
---@param formation acies.Formation
---@param enemy acies.Unit?
---@param distance integer?
---@param aim acies.Place
---@return acies.Command
local function lead(battle, formation, enemy, distance, aim)
  if enemy and distance <= DEPLOY_WITHIN and not formation.can_attack and not formation.current_order then
    for _, form in ipairs(FIGHTING_FORMS) do
      if battle:check({ become = form }) then return { become = form } end
    end
  end
  -- Against blades, members stay near enough to keep the bonus and each other's support. Anyone else they swarm.
  local step_out = enemy and enemy.weapon ~= "melee" and 4 or 1
  return tactics.assault(formation, enemy and tactics.mass(battle, enemy, formation.side) or aim, step_out)
end

acies.register_stance("aggressive", {
  description = "Seeks out the enemy, and tries for flanks and rears.",
  default = true,
  move = function(battle, actor)
    local enemy, distance = actor:nearest_enemy(true)
    local aim = tactics.ordered_area(actor) or enemy
    if actor.kind == "unit" and not actor.weapon then return tactics.follow(battle, actor --[[@as acies.Unit]]) end
    if not aim then return tactics.advance(actor, search.goal(battle, actor)) end
    if actor.kind == "formation" then return lead(battle, actor --[[@as acies.Formation]], enemy, distance, aim) end
    ---@cast actor acies.Unit
    return tactics.fight(battle, actor, tactics.fighting(actor, aim), enemy)
  end,
  attack = tactics.strike,
})
