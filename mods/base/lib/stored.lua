--- One of base's tables in `battle.storage`, made on first use.
---@param battle acies.Battle
---@param name string
---@return table
return function(battle, name)
  local storage = battle.storage
  local found = storage[name]
  if found then return found end

  -- Storage keeps a copy of the table that it is given, so the stored one has to be read back.
  storage[name] = {}
  return storage[name]
end
