-- A man whose tile is flooded is set down where he could have walked, not inside a sealed yard.
local function set_down(t, yard)
  local battle = t:battle({
    dice = false,
    terrain = {
      "#########",
      yard and "#.......#" or "#########",
      "#########",
      ".........",
      ".........",
      ".........",
      ".........",
      ".........",
    },
    sides = {
      {
        name = "ours",
        formations = {
          {
            name = "body",
            type = "closed_line",
            at = { 4, 3 },
            units = { swordsman = 14 },
            params = { depth = 2 },
            stance = "passive",
          },
        },
      },
    },
  })
  for y = 3, 5 do
    for x = 1, 7 do
      battle:set_terrain({ x, y }, "water")
    end
  end
  local walled_in = 0
  for _, unit in ipairs(battle:units("ours")) do
    walled_in = walled_in + (battle:connected(unit, { 0, 7 }) and 0 or 1)
  end
  return walled_in
end

acies.test("nobody is put through the rock", function(t)
  t:equal(set_down(t, true), 0, "men of 14 who are walled in")
end)
acies.test("control: with no yard all are put ashore", function(t)
  t:equal(set_down(t, false), 0)
end)
