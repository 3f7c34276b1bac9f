-- An army gives up once this share of its cost is broken, fled or dead, if any of those broke.
local BEATEN = 0.6

acies.on("turn_ended", function(battle)
  if not battle.storage.routs then return end
  local armies, standing = {}, {}
  for _, side in ipairs(battle.sides) do
    local all, broken = battle:muster(side), battle:muster(side, "broken")
    if all.fielded > 0 then armies[#armies + 1] = { side = side, left = all.strength / all.fielded } end
    local out = all.fielded - all.alive + broken.alive
    if out < all.fielded * (broken.fielded > 0 and BEATEN or 1) then standing[#standing + 1] = side end
  end
  if #armies < 2 or #standing > 1 then return end
  if standing[1] then
    battle:finish(standing[1])
    return
  end
  -- Of armies that give up together, the least hurt holds the field.
  table.sort(armies, function(a, b) return a.left > b.left end)
  battle:finish(armies[1].left == armies[2].left and "draw" or armies[1].side)
end)
