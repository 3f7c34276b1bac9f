-- What must hold in any battle, checked on seeded random ones.
local stage = require("stage")
local at = stage.at

local SIZE = 24
acies.register_formation("troop", { min = 4, width = 4, marches_as = "block", prior = "rank", bonus = { speed = 0.3 } })
acies.register_formation("hollow", { min = 2, shape = "mr mr mr\nmr . mr\nmr mr mr", faces = "outward" })

--- A generator apart from the battle's dice, so that undo does not rewind it.
local function generator(seed)
  local state = seed * 7919 + 1
  local function roll(n)
    state = state * 48271 % 2147483647
    return state % n + 1
  end
  return roll, function(list) return list[roll(#list)] end
end

--- Rough ground, with the north and south ends clear to stand on.
local function wilderness(roll, pick)
  local rows = {}
  for y = 0, SIZE - 1 do
    local row = ""
    for _ = 1, SIZE do row = row .. (y > 6 and y < 17 and roll(4) == 1 and pick({ "m", "f", "~", "#" }) or ".") end
    rows[y + 1] = row
  end
  return rows
end

local function skirmish(t, seed)
  local roll, pick = generator(seed)
  local function army(prefix, y, facing)
    local function line(name, kind, x, troops)
      local stance = pick({ "aggressive", "aggressive", "defensive", "skirmish" })
      return string.format("%s%s %s %d,%d %s %s %s", prefix, name, kind, x, y, facing, stance, troops)
    end
    return { line("1", pick({ "troop", "rank" }), 6, "foot=4 pike=2 bow=1"), line("2", "hollow", 15, "foot=5 bow=2"),
      line("3", "foot", 11, ""), line("4", "bow", 20, "") }
  end
  local settings = { terrain = wilderness(roll, pick), dice = true, seed = seed }
  return stage.open(t, army("w", 20, "N"), army("e", 3, "S"), settings), roll, pick
end

local function assert_sound(battle)
  for _, unit in ipairs(battle:units()) do
    assert(battle:unit_at(unit) == unit, "two units on " .. at(unit))
    assert(battle:terrain(unit).passable, "a unit on impassable " .. at(unit))
    assert(not unit.formation or unit.formation:slots()[unit.slot].unit == unit, "a member out of its seat")
  end
  for _, formation in ipairs(battle:formations()) do assert(#formation.members >= 2, "a formation below its min") end
end

local function any_command(battle, roll, pick)
  local actor = battle:active()
  local near = { actor.x + roll(13) - 7, actor.y + roll(13) - 7 }
  local member = actor.kind == "formation" and pick(actor.members) or nil
  return pick({
    { move = near }, { move = near, facing = pick(stage.FACINGS) }, { facing = pick(stage.FACINGS) }, {},
    { move = pick(battle:units()), via = { near } }, { attack_area = pick(battle:units()), radius = roll(4) },
    { attack_area = { 12, 12 }, radius = 12, step_out = 2 }, { attack = pick(battle:units()) }, { hold = true },
    { become = pick({ "troop", "rank", "hollow", "shell" }) }, { unit = member, skill = "dodge" },
    { unit = member, move = near },
  })
end

acies.test("any command is checked as it is played, and undone exactly", function(t)
  for seed = 1, 4 do
    local battle, roll, pick = skirmish(t, seed)
    battle:run(roll(4))
    for step = 1, 150 do
      if battle.over then break end
      local note, command, before = seed .. "/" .. step, any_command(battle, roll, pick), battle:digest()
      local checked = stage.verdict(battle:check(command))
      t:equal(stage.verdict(battle:play(command)), checked, note)
      local after = battle:digest()
      if checked == "ok" then battle:undo() end
      t:equal(battle:digest(), before, note)
      battle:play(command)
      t:equal(battle:digest(), after, note)
      assert_sound(battle)
    end
  end
end)

acies.on("unit_stepped", function(battle, step)
  assert(battle:distance(step.from, step.to) == 1, "a step of more than one tile")
  assert(battle:terrain(step.to).passable, "a step onto impassable ground")
end)

acies.test("7.2 a member ends only where it could have walked alone, unless a fellow stood there", function(t)
  for seed = 1, 5 do
    local battle, roll, pick = skirmish(t, seed)
    for _ = 1, 8 do
      for _, formation in ipairs(battle:formations()) do
        if battle.over or not formation.alive then break end
        battle:skip_to(formation, "move")
        local allowed = {}
        for _, unit in ipairs(formation.members) do
          allowed[unit] = {}
          for _, tile in ipairs(unit:reachable()) do allowed[unit][at(tile)] = true end
          for _, fellow in ipairs(formation.members) do
            allowed[unit][at(fellow)] = battle:distance(unit, fellow) <= unit:steps()
          end
        end
        local command = { attack_area = pick(battle:units(formation.side == "west" and "east" or "west")), radius = 3 }
        command.step_out = roll(3) - 1
        assert(battle:play(command))
        for unit, tiles in pairs(allowed) do assert(tiles[at(unit)], seed .. ": " .. unit.id .. " to " .. at(unit)) end
        assert_sound(battle)
      end
    end
  end
end)

acies.test("7.2 a formation crosses any ground that can be crossed, and forms up", function(t)
  for seed = 1, 60 do
    local roll, pick = generator(seed)
    local body = "f " .. pick({ "troop", "rank", "block" }) .. " 12,18 foot=" .. (3 + roll(9)) .. " bow=3"
    local battle, the = stage.open(t, { body }, nil, { terrain = wilderness(roll, pick) })
    local goal = { x = 4 + roll(15), y = 1 }
    assert(the.f:order({ move = goal, facing = "N" }))
    battle:run(25)
    t:equal({ at(the.f), stage.dressed(the.f), the.f.current_order }, { at(goal), true }, "seed " .. seed)
  end
end)

acies.test("6.1 a group crosses any ground that can be crossed", function(t)
  for seed = 1, 30 do
    local roll, pick = generator(seed)
    local battle, the = stage.open(t, { "f rank 12,18 foot=15" }, nil, { terrain = wilderness(roll, pick) })
    the.f:disband()
    assert(battle:order(battle:units(), { move = { 4 + roll(15), 2 }, width = 5, facing = "N" }))
    battle:run(25)
    for _, unit in ipairs(battle:units()) do assert(unit.y <= 4 and not unit.current_order, "seed " .. seed) end
  end
end)

acies.test("3.8 aggressive armies fight to a finish on rough ground", function(t)
  for seed = 1, 20 do
    local battle = skirmish(t, seed)
    while not battle.over do
      for _, actors in ipairs({ battle:units(), battle:formations() }) do
        for _, actor in ipairs(actors) do battle:set_stance(actor, "aggressive") end
      end
      battle:run(5)
      assert_sound(battle)
    end
    assert(battle.winner, "seed " .. seed .. " is a draw")
  end
end)
