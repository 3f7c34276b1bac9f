local stage = require("stage")

acies.register_setting("lethality", { default = 1, min = 0, max = 3 })
acies.register_setting("weather", { choices = { "fair", "foul" } })

acies.register_scenario("siege", {
  build = function(dice)
    return { size = { 20 + dice:random(100), acies.setting("weather") == "foul" and 9 or 10 }, dice = false, sides = {
      { name = "west", units = { { name = "a", type = "foot", at = { 0, 0 } } } },
      { name = "east", units = { { name = "b", type = "foot", at = { 9, 0 } } } },
    } }
  end,
  on = {
    battle_started = function(battle) battle:message("Hold on.") end,
    turn_ended = function(battle)
      local help = { name = "help", type = "rank", at = { 5, 5 }, units = { foot = 3 } }
      if battle.turn == 1 then battle:deploy("west", help) end
      if battle.turn == 3 then battle:finish("west") end
    end,
  },
  hooks = { damage_dealt = function(_, _, damage) return damage * 2 * acies.setting("lethality") end },
})

acies.register_overlay("arrows", {
  draw = function(battle)
    return battle.storage.shapes or { { arrow = { battle:unit("a"), { 3, 3 } }, text = "there" } }
  end,
})

local function blow(battle) return battle:unit("a"):preview(battle:unit("b")).damage end

acies.test("a scenario is built from its seed alone", function(t)
  t:equal(t:battle("siege", 5):digest(), t:battle("siege", 5):digest())
  local widths = {}
  for seed = 1, 5 do widths[t:battle("siege", seed).width] = true end
  assert(next(widths, (next(widths))), "every seed gave the same map")
end)

acies.test("a scenario's handlers speak, send help and end the battle", function(t)
  local battle = t:battle("siege")
  t:equal({ battle.scenario, battle:messages() }, { "rules:siege", { { turn = 1, text = "Hold on." } } })
  battle:run(10)
  t:equal({ battle:formation("help").size, battle.winner, battle.turn }, { 3, "west", 3 })
end)

acies.test("a scenario's rules act in it, and in a file that names it, and nowhere else", function(t)
  local function with(settings) return stage.open(t, { "a foot 0,0" }, { "b foot 9,0" }, settings) end
  t:equal({ blow(t:battle("siege")), blow(with({ script = "siege" })), blow(with({})) }, { 40, 40, 20 })
  t:equal(with({}):messages(), {})
end)

acies.test("a scenario chooses settings, within their bounds", function(t)
  local function with(settings)
    return stage.open(t, { "a foot 0,0" }, { "b foot 9,0" }, { script = "siege", settings = settings })
  end
  t:equal(blow(with({ lethality = 0.5 })), 20)
  stage.fails("from 0 to 3", with, { lethality = 4 })
  stage.fails("one of fair, foul", with, { weather = "wet" })
  stage.fails("did you mean `lethality`", with, { lethalty = 1 })
end)

acies.test("reinforcements come in beside a blocked place, and are refused whole if there is no room", function(t)
  local battle = stage.open(t, { "a foot 6,5" })
  local body = assert(battle:deploy("west", { type = "rank", at = { 5, 5 }, units = { foot = 3 } }))
  t:equal(battle:distance(body, { 5, 5 }), 1)
  for _, unit in ipairs(body.members) do assert(unit.in_place) end

  battle = stage.open(t, { "a foot 1,0" }, nil, { terrain = { "...", "###" } })
  local digest = battle:digest()
  t:equal(stage.verdict(battle:deploy("west", { type = "rank", at = { 1, 0 }, units = { foot = 3 } })), "unreachable")
  t:equal(battle:digest(), digest)
  local pair = assert(battle:deploy("west", { type = "rank", at = { 1, 0 }, units = { foot = 2 } }))
  t:equal(pair.size, 2)
end)

acies.test("an overlay gives its shapes, and one that is unclear is an error", function(t)
  local battle = stage.open(t, { "a foot 1,2" })
  t:equal(battle:overlay("arrows"),
    { { figure = "arrow", places = { { x = 1, y = 2 }, { x = 3, y = 3 } }, text = "there" } })
  battle.storage.shapes = { { tile = { 1, 1 }, circle = { 1, 1 } } }
  stage.fails("exactly one of", battle.overlay, battle, "arrows")
end)
