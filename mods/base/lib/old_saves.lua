-- Saves of versions 1 and 2 keep each body's shock in storage. It moves to the men when their next turn ends.
local old_saves = {}

-- Men in such a save may have these for a few more turns.
for _, status in ipairs({ "beset", "blunted", "driving", "elated" }) do
  acies.register_status(status, { description = "Comes from an older save, and has no effect." })
end

--- The shock that has yet to be moved.
---@param battle acies.Battle
---@param body acies.Actor
---@return number
function old_saves.shock(battle, body)
  local shocks = battle.storage.shocks
  if not shocks then return 0 end
  return shocks[body] or 0
end

---@param battle acies.Battle
local function move_shock_to_the_men(battle)
  local storage = battle.storage
  if not storage.shocks then return end

  for body, shock in pairs(storage.shocks) do
    if body.alive and not body.formation then
      battle:add_meter(body, "shock", shock)
    end
  end
  for _, name in ipairs({ "shocks", "steps", "outflanked", "fighting_since", "drives" }) do
    storage[name] = nil
  end
end

acies.on("turn_ended", move_shock_to_the_men)

-- A formation that breaks ranks before then hands its shock on.
acies.on("unit_left", function(battle, event)
  local shock = old_saves.shock(battle, event.formation)
  if shock > 0 then battle:add_meter(event.unit, "shock", shock) end
end)

return old_saves
