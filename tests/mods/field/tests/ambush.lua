-- A unit is told nothing of an enemy that its side does not see, and finds him by walking into him.
local function behind_trees(t, foe_at)
  local rows = {}
  for y = 0, 29 do rows[y + 1] = (y == 18 and "f" or "."):rep(30) end
  local battle = t:battle({ dice = false, terrain = rows, sides = {
    { name = "ours", units = { { name = "scout", type = "base:cavalry", at = { 15, 20 } } } },
    { name = "theirs", units = { { name = "foe", type = "base:swordsman", at = foe_at, facing = "S" } } },
  } })
  battle:set_stance(battle:unit("foe"), "base:passive")
  battle:skip_to(battle:unit("scout"), "move")
  t:equal(battle:sees("ours", battle:unit("foe")), false)
  return battle, battle:unit("scout")
end

local function all_that_is_told(t, foe_at)
  local battle, scout = behind_trees(t, foe_at)
  local told = { reach = scout:reachable() }
  for x = 12, 18 do
    for y = 12, 19 do
      told[x .. "," .. y] = { { scout:path_to({ x, y }) }, { battle:check({ move = { x, y } }) } }
    end
  end
  return told
end

acies.test("1.6 reach, paths and refusals are the same wherever an unseen enemy stands", function(t)
  for _, near in ipairs({ { 15, 16 }, { 14, 17 }, { 16, 15 } }) do
    t:equal(all_that_is_told(t, near), all_that_is_told(t, { 1, 1 }))
  end
end)

acies.test("1.6 a move stops where an unseen enemy engages it", function(t)
  local battle, scout = behind_trees(t, { 15, 16 })
  assert(battle:play({ move = { 15, 16 } }))
  t:equal({ scout.x, scout.y, scout:engagement() }, { 15, 17, "full" })
end)
