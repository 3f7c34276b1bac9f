-- Bodies of about the same cost, played out by their stances on many seeds.
local SEEDS = 10

acies.register_stance("stand", { attack = function(_, unit) return unit:best_skill() or unit:best_attack() end })
acies.register_stance("charge", {
  move = function(_, actor)
    local enemy = actor:nearest_enemy()
    return enemy and { attack_area = enemy, radius = 6, step_out = 2 }
  end,
  attack = function(_, unit) return unit:best_attack() end,
})

local function foot(type, x, facing, stance)
  return { type = type, at = { x, 10 }, facing = facing, stance = stance, units = { fusilier = 11, ensign = 1 } }
end

local function horse()
  return { at = { 6, 10 }, facing = "E", stance = "charge", units = { cuirassier = 6 } }
end

local function wins(t, attacker, defender)
  local count = 0
  for seed = 1, SEEDS do
    local battle = t:battle({ size = { 24, 21 }, sides = {
      { name = "Attack", formations = { attacker } }, { name = "Defence", formations = { defender } },
    } }, seed)
    battle:run(30)
    if battle.winner == "Attack" then count = count + 1 end
  end
  return count
end

acies.test("a square beats horse", function(t)
  assert(wins(t, foot("square", 14, "W", "stand"), horse()) >= 9)
end)

acies.test("a line beats a square", function(t)
  assert(wins(t, foot("line", 6, "E"), foot("square", 14, "W", "stand")) >= 9)
end)

acies.test("guns beat a square", function(t)
  assert(wins(t, { at = { 4, 10 }, units = { cannon = 3 } }, foot("square", 14, "W", "stand")) >= 9)
end)

acies.test("horse rides down a line from the flank", function(t)
  assert(wins(t, horse(), foot("line", 14, "N", "stand")) >= 8)
end)

acies.test("a line stops horse to its front", function(t)
  assert(wins(t, foot("line", 14, "W", "stand"), horse()) >= 8)
end)
