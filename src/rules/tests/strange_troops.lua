-- Every way in which a mod can change where a unit goes and what it sees, for the property tests.
acies.override("terrain", "mud", { costs = { mounted = 3, wading = 1 } })
acies.override("terrain", "water", { open_to = { "wading" } })

local function register(id, classes, hooks)
  acies.register_unit(id, {
    category = "melee", classes = classes, formations = "any", hitpoints = 80, hooks = hooks,
    weapons = {
      { kind = "melee", melee_damage = 20 },
      { kind = "missile", range = 4, min_range = 2, ammo = 3, pierce_damage = 20 },
    },
  })
end

register("wader", { "military", "wading" })
register("climber", { "military" }, {
  step_cost = function(battle, step, cost)
    local climb = battle:terrain(step.to).elevation - battle:terrain(step.from).elevation
    return climb < 2 and cost + math.max(climb, 0)
  end,
})
register("squinter", { "military" }, { sees = function(_, view) return (view.tile.x + view.tile.y) % 3 > 0 end })

acies.on("turn_ended", function(battle)
  local x = battle:random(battle.width) - 1
  local y = battle:random(battle.height) - 1
  local terrains = { "grass", "mud", "water", "rock" }
  battle:set_terrain({ x, y }, terrains[battle:random(#terrains)])
end)
