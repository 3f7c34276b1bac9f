-- Walking a table in an order that is the same in every process.
--
-- Luau's own order depends on the addresses of keys, even of keys that have since been cleared. So every table is
-- walked by its sorted keys. `vm/key_order.rs` does the sorting.
---@type table<string, function>
local native = ...
local sorted_keys = native.sorted_keys

-- The id of the stored table that each proxy stands for. Proxies come and go, so they cannot be ordered by age.
local stored_ids = setmetatable({}, { __mode = "k" })
-- A name for each table in a cache. Its age depends on when it was first asked for, so it cannot be ordered by age.
local names = setmetatable({}, { __mode = "k" })
local order = { stored_ids = stored_ids, names = names }

---@class acies.SortedKeys
---@field keys any[]
---@field positions table<any, integer>

-- The sorted keys of each table that `next` is part of the way through.
---@type table<table, acies.SortedKeys>
local walks = setmetatable({}, { __mode = "k" })

---@param from table
---@param key any The key to go on from, which may just have been cleared.
---@return acies.SortedKeys
local function begin_walk(from, key)
  local cleared = nil
  if rawget(from, key) == nil then cleared = key end
  local walk = { keys = sorted_keys(from, stored_ids, names, cleared), positions = {} }
  for position, each in ipairs(walk.keys) do walk.positions[each] = position end
  walks[from] = walk
  return walk
end

---@param from table
---@param key any
---@return any, any
function order.next(from, key)
  if key == nil then
    walks[from] = nil
    local first = native.first_key(from, stored_ids, names)
    if first == nil then return nil end
    return first, rawget(from, first)
  end

  local walk = walks[from]
  if not (walk and walk.positions[key]) then walk = begin_walk(from, key) end
  for position = walk.positions[key] + 1, #walk.keys do
    local value = rawget(from, walk.keys[position])
    if value ~= nil then return walk.keys[position], value end
  end
  return nil
end

--- A function that answers as `next` does, and is quicker for one walk of this table from its start.
---@param from table
---@param any_next function It is called for any other table or key.
---@return function
function order.iterator(from, any_next)
  local keys = sorted_keys(from, stored_ids, names)
  local position = 0
  return function(walked, key)
    local continues_walk = rawequal(walked, from) and rawequal(key, keys[position])
    if not continues_walk then return any_next(walked, key) end

    for later = position + 1, #keys do
      local value = rawget(from, keys[later])
      if value ~= nil then
        position = later
        return keys[later], value
      end
    end
    return nil
  end
end

return order
