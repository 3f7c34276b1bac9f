-- One of each kind of content, all named "sample", and a battle with a side, a unit and a formation of that name.
-- Numbers have fractions where they may, so that `integer` and `number` can be told apart.
local sample = { gauge = "sample" }

acies.register_terrain("sample", { symbol = ".", cover = 0.1 })
acies.register_terrain("wall", { symbol = "#", passable = false })
acies.register_stat("sample", {})
acies.register_status("sample", {})
acies.register_stance("sample", { default = true })
acies.register_gauge("sample", { value = function() end })
acies.register_slot_rule("sample", {})
acies.register_skill("sample", { phase = "move", cooldown = 2, use = function() end })
acies.register_formation("sample", { width = 2 })
acies.register_formation("ruled", { width = 2 })
acies.register_unit("sample", {
  category = "melee", weapon = "melee", formations = "any", default_formation = "sample", skills = { "sample" },
  hitpoints = 100.5, damage = 10.3, cost = 1.5, initiative = 0.5,
})

sample.scenario = {
  dice = false,
  terrain = { "........", "........", "........", "........", "........", "........", "......##", "......#." },
  sides = {
    {
      name = "sample",
      units = { { type = "sample", name = "sample", at = { 5, 2 } } },
      formations = { { name = "sample", at = { 1, 4 }, units = { sample = 3 } } },
    },
    { name = "foes", units = { { type = "sample", name = "foe", at = { 5, 1 }, facing = "S" } } },
  },
}

function sample.start(t)
  local battle = t:battle(sample.scenario)
  battle:log("something for `undo` to take back")
  return battle
end

--- Makes the engine call every hook, slot rule, stance, skill and gauge that the battle has.
function sample.call_callbacks(t)
  local battle = sample.start(t)
  local unit, foe = battle:unit("sample"), battle:unit("foe")
  unit:preview(foe)
  foe:preview(unit)
  unit:reachable()
  unit:engaged_tiles()
  unit:best_skill()
  unit:gauge(sample.gauge)
  battle:formation("sample"):gauge(sample.gauge)
  battle:formation("sample"):become("ruled")
  battle:push(foe, { 5, 0 })
  unit:reachable()
  battle:push(foe, { 5, 1 })
  battle:run(1)
end

return sample
