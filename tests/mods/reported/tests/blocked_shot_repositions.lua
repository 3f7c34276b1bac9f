acies.register_unit("bow", {
  category = "ranged",
  weapon = "missile",
  formations = "any",
  hitpoints = 60,
  pierce_damage = 15,
  range = 8,
})
acies.register_unit("dummy", {
  category = "protected",
  formations = "any",
  hitpoints = 1000,
  stance = "passive",
})
acies.register_formation("line", { width = 5 })

--- Grass, with patches of { symbol, left, top, right, bottom } laid over it in order.
local function map(width, height, patches)
  local rows = {}
  for y = 0, height - 1 do
    local row = {}
    for x = 0, width - 1 do
      row[x + 1] = "."
      for _, patch in ipairs(patches) do
        if x >= patch[2] and y >= patch[3] and x <= patch[4] and y <= patch[5] then
          row[x + 1] = patch[1]
        end
      end
    end
    rows[y + 1] = table.concat(row)
  end
  return rows
end

for _, loose in ipairs({ false, true }) do
  acies.test(
    (loose and "loose archers" or "formed archers") .. " walk round a rock that blocks their Attack",
    function(t)
      local battle = t:battle({
        dice = false,
        terrain = map(26, 22, { { "#", 8, 10, 16, 10 } }),
        sides = {
          {
            name = "ours",
            units = { { type = "dummy", at = { 20, 3 } } },
            formations = { { name = "bows", type = "line", at = { 12, 18 }, units = { bow = 5 }, loose = loose } },
          },
          { name = "theirs", units = { { name = "mark", type = "dummy", at = { 12, 7 } } } },
        },
      })
      local mark = battle:unit("mark")
      for _, actor in ipairs(loose and battle:units("ours") or battle:formations("ours")) do
        if actor.type ~= "reported:dummy" then
          assert(actor:order({ attack_area = mark, radius = 1 }))
        end
      end
      battle:run(10)
      local shooting = 0
      for _, unit in ipairs(battle:units("ours")) do
        shooting = shooting + #unit:targets()
      end
      t:equal(shooting, 5, "archers with a shot after 10 turns")
    end
  )
end
