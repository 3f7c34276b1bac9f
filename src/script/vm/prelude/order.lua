-- Walking a table in an order that is the same in every process.
--
-- Luau places a key that is a table or a function by its address. So a table that has one is walked by sorted keys.
---@type table<string, function>
local native = ...
local has_address_key = native.has_address_key

-- The id of the stored table that each proxy stands for. Proxies come and go, so they cannot be ordered by age.
local ids = setmetatable({}, { __mode = "k" })
local order = { ids = ids }

local RANKS = { number = 1, string = 2, boolean = 3, userdata = 4 }

---@param key any
---@return integer rank
---@return number|string place Among keys of that rank.
local function place_of(key)
  local rank, id = RANKS[type(key)] or 7, ids[key]
  if id then return type(id) == "number" and 5 or 6, id end
  if rank == 3 then return rank, key and 1 or 0 end
  return rank, rank < 3 and key or native.birth(key)
end

---@class acies.SortedKeys
---@field keys any[]
---@field positions table<any, integer>

---@param from table
---@param also any A key that may just have been cleared.
---@return acies.SortedKeys
local function sorted(from, also)
  local keys, ranks, places, positions = {}, {}, {}, {}
  for key in next, from do keys[#keys + 1] = key end
  if also ~= nil and rawget(from, also) == nil then keys[#keys + 1] = also end
  for _, key in ipairs(keys) do ranks[key], places[key] = place_of(key) end
  native.spend(#keys * 16)
  table.sort(keys, function(one, other)
    if ranks[one] ~= ranks[other] then return ranks[one] < ranks[other] end
    return places[one] < places[other]
  end)
  for position, key in ipairs(keys) do positions[key] = position end
  return { keys = keys, positions = positions }
end

---@param from table
---@param known acies.SortedKeys
---@param key any
---@return any, any
local function after(from, known, key)
  for position = key == nil and 1 or known.positions[key] + 1, #known.keys do
    local value = rawget(from, known.keys[position])
    if value ~= nil then return known.keys[position], value end
  end
  return nil
end

--- With no sorting, since `next(set)` is often asked only to see whether a set is empty.
---@param from table
---@return any, any
local function first(from)
  local best, best_rank, best_place = nil, math.huge, nil
  for key in next, from do
    local rank, place = place_of(key)
    if rank < best_rank or (rank == best_rank and place < best_place) then
      best, best_rank, best_place = key, rank, place
    end
  end
  return best, rawget(from, best)
end

-- For each table that `next` has begun on: false if its own order will do, else true or its sorted keys.
local walks = setmetatable({}, { __mode = "k" })

---@param from table
---@param key any
---@return any, any
function order.next(from, key)
  local walk = walks[from]
  if key == nil or walk == nil then
    walk = has_address_key(from)
    walks[from] = walk
  end
  if not walk then
    local next_key, value = next(from, key)
    if next_key == nil then return nil end
    if RANKS[type(next_key)] then return next_key, value end
  elseif key == nil then
    return first(from)
  end
  if type(walk) ~= "table" or not walk.positions[key] then
    walk = sorted(from, key)
    walks[from] = walk
  end
  return after(from, walk, key)
end

--- Nil where the table's own order will do. The iterator holds the table, which Luau would otherwise walk by itself.
---@param from table
---@return function?
function order.iterator(from)
  if not has_address_key(from) then return nil end
  local known = sorted(from, nil)
  return function(_, key) return after(from, known, key) end
end

return order
