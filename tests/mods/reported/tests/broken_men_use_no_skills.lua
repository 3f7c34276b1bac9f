-- A broken unit runs, and does not go on using its attack-phase skills.
acies.register_skill("bomb", {
  phase = "attack",
  target = "enemy",
  range = 9,
  use = function(battle, user, target)
    battle:damage(target, 10, user)
  end,
  score = function()
    return 1
  end,
})
acies.register_unit("grenadier", {
  category = "melee",
  weapon = "melee",
  hitpoints = 100,
  melee_damage = 20,
  skills = { "bomb" },
})
acies.register_unit("post", { category = "melee", weapon = "melee", hitpoints = 1000, stance = "passive" })

local function harm_after_breaking(t, type)
  local battle = t:battle({
    dice = false,
    size = { 40, 40 },
    settings = { ["base:gives_up_at"] = 0 },
    sides = {
      { name = "ours", units = { { name = "man", type = type, at = { 20, 12 } } } },
      { name = "theirs", units = { { name = "post", type = "post", at = { 20, 10 } } } },
    },
  })
  local man, post = battle:unit("man"), battle:unit("post")
  battle:damage(man, 85, post)
  battle:run(1)
  assert(man:has_status("broken"), "set-up: he should have broken")
  local before = post.hp
  battle:run(2)
  return before - post.hp
end

acies.test("a broken grenadier throws no bombs", function(t)
  t:equal(harm_after_breaking(t, "grenadier"), 0, "harm done while broken")
end)
acies.test("control: a broken swordsman does no harm", function(t)
  t:equal(harm_after_breaking(t, "swordsman"), 0)
end)

acies.test("the healers of a routed box heal nobody as they run", function(t)
  local battle = t:battle({
    dice = false,
    size = { 40, 60 },
    settings = { ["base:gives_up_at"] = 0 },
    sides = {
      {
        name = "ours",
        formations = {
          {
            name = "box",
            type = "box",
            at = { 20, 16 },
            units = { swordsman = 16, healer = 2 },
            stance = "stand_ground",
          },
        },
      },
      { name = "theirs", units = { { type = "post", at = { 20, 10 } } } },
    },
  })
  require("base:lib.cohesion").shake(battle, battle:formation("box"), 2)
  battle:run(1)
  for _, unit in ipairs(battle:units("ours")) do
    assert(unit:has_status("broken"), "set-up: all should have broken")
    battle:damage(unit, 40)
  end
  local before = battle:muster("ours").strength
  battle:run(1)
  t:near(battle:muster("ours").strength, before, "their strength")
end)
