-- One of each kind of content, all named "sample", and a battle with a side, a unit and a formation of that name.
-- Numbers have fractions where they may, so that `integer` and `number` can be told apart.
local sample = { gauge = "sample", overlay = "sample" }

acies.register_terrain("sample", { symbol = ".", cover = 0.1 })
acies.register_terrain("s", { symbol = "s" })
acies.register_terrain("wall", { symbol = "#", passable = false })
acies.register_stat("sample", {})
acies.register_status("sample", {})
acies.register_meter("sample", {})
acies.register_rule("sample", {})
acies.register_stance("sample", { default = true })
acies.register_gauge("sample", { value = function() end })
acies.register_slot_rule("sample", {})
acies.register_overlay("sample", { draw = function() end })
acies.register_slope("sample", {})
acies.register_commander("sample", { plan = function() end })
acies.register_damage_type("sample", {})
acies.register_setting("sample", { default = 1.5 })
acies.register_scenario("sample", {})
acies.register_skill("sample", { phase = "move", cooldown = 2, use = function() end })
acies.register_skill("drill", { phase = "move", use = function() end })
acies.register_formation("sample", { width = 2, params = { sample = { default = 1.5 } }, skills = { "drill" } })
acies.register_formation("ruled", { width = 2 })
acies.register_unit("sample", {
  category = "melee", formations = "any", default_formation = "sample", skills = { "sample" },
  hitpoints = 100.5, damage = 10.3, cost = 1.5, initiative = 0.5,
  weapons = { { name = "sample", kind = "melee", ammo = 99 }, { kind = "missile", accuracy = 0 } },
})

sample.scenario = {
  dice = false,
  terrain = { "........", "........", "........", "........", "........", "........", "......##", "......#." },
  elevation = { "00000000", "00000100", "00000000", "00000000", "00000000", "00000000", "00000000", "00000000" },
  sides = {
    {
      name = "sample",
      units = { { type = "sample", name = "sample", at = { 5, 2 } } },
      formations = { { name = "sample", at = { 1, 4 }, units = { sample = 3 } } },
    },
    { name = "foes", units = { { type = "sample", name = "foe", at = { 5, 1 }, facing = "S" } } },
  },
}

local dice
acies.register_scenario("rolled", {
  build = function(given)
    dice = given
    return sample.scenario
  end,
})

function sample.dice(t)
  t:battle("rolled")
  return dice
end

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
  unit:targets()
  unit:gauge(sample.gauge)
  battle:overlay(sample.overlay)
  battle:sees("sample", foe)
  if sample.script then t:battle(sample.script) end
  battle:formation("sample"):gauge(sample.gauge)
  battle:formation("sample"):become("ruled")
  battle:push(foe, { 5, 0 })
  unit:reachable()
  battle:push(foe, { 5, 1 })
  battle:run(1)
end

return sample
