-- The tables that stand for `battle.storage`, and the list functions for them.
---@type table<string, function>, table<string, any>, table<string, function>
local native, order, cleanup = ...

-- These are Luau's, which the linters do not know.
local clone = rawget(table, "clone")
local clear = rawget(table, "clear")

-- A stored table is an empty proxy, with its battle and its id (or, for a mod's root, the mod's id) kept here.
local battles = setmetatable({}, { __mode = "k" })
local ids = order.stored_ids
local proxy_metatable = { __metatable = "storage" }

-- Each battle's proxies by id. A proxy holds its battle's list, so a stored table has one proxy while any is in use.
local WEAK_VALUES = { __mode = "v" }
local proxies_by_battle = setmetatable({}, WEAK_VALUES)
local lists = setmetatable({}, { __mode = "k" })

--- Turns an empty table into the proxy of a stored one.
---@param battle userdata
---@param id integer|string
---@param shell table
---@return table
local function make_proxy(battle, id, shell)
  local known = proxies_by_battle[battle] or setmetatable({}, WEAK_VALUES)
  battles[shell] = battle
  ids[shell] = id
  proxies_by_battle[battle] = known
  lists[shell] = known
  known[id] = shell
  return setmetatable(shell, proxy_metatable)
end

---@param battle userdata
---@param id integer|string
---@return table
local function proxy(battle, id)
  local known = proxies_by_battle[battle]
  local existing = known and known[id]
  return existing or make_proxy(battle, id, {})
end

---@param from table
---@param key any
---@return any, any
local function next_stored(from, key)
  local next_key, value, is_table = native.next(battles[from], ids[from], key)
  if next_key == nil then return nil end
  if is_table then value = proxy(battles[from], value) end
  return next_key, value
end

--- A stored table's entries as an ordinary table. Any other value is given back as it is.
---@param from any
---@return any
local function plain(from)
  if not ids[from] then return from end
  local copy = {}
  for key, value in next_stored, from do copy[key] = value end
  return copy
end

--- Runs before anything is written, so that a refused value leaves no trace.
---@param battle userdata
---@param value any
---@param inside table<table, boolean>
---@param depth integer
local function check_storable(battle, value, inside, depth)
  if type(value) ~= "table" then return native.check(battle, value) end
  if ids[value] then return end
  if inside[value] then native.fail("a cyclic table cannot be stored: it contains itself") end
  if depth > 32 then native.fail("a table nested more than 32 deep cannot be stored") end
  if getmetatable(value) then
    native.fail("a table with a metatable cannot be stored: store plain data, and pass it to the object's functions")
  end

  inside[value] = true
  for key, item in order.next, value do
    native.check(battle, key, true)
    check_storable(battle, item, inside, depth + 1)
  end
  inside[value] = nil
end

--- Turns a proxy back into an ordinary table, with the contents that it had.
---@param shell table
---@param contents table
local function release(shell, contents)
  local known = lists[shell]
  local id = ids[shell]
  if rawequal(known[id], shell) then known[id] = nil end
  battles[shell] = nil
  ids[shell] = nil
  lists[shell] = nil

  native.set_metatable(shell, nil)
  for name, item in next, contents do shell[name] = item end
end

--- A table that is stored becomes a proxy until its callback ends, so that later writes to it are not lost.
---@param battle userdata
---@param id integer|string
---@param key any
---@param value table
---@param new_id integer The stored table that has been filled with its entries.
local function adopt(battle, id, key, value, new_id)
  -- A frozen table cannot be written to later, so it need not become a proxy.
  if not native.is_frozen(value) then
    local contents = clone(value)
    clear(value)
    make_proxy(battle, new_id, value)
    cleanup.add(function() release(value, contents) end)
  end
  native.link(battle, id, key, battle, new_id)
end

---@param battle userdata
---@param id integer|string
---@param key any
---@param value any
local function put(battle, id, key, value)
  if type(value) ~= "table" then return native.set(battle, id, key, value) end
  if ids[value] then return native.link(battle, id, key, battles[value], ids[value]) end

  local new_id = native.new_flat(battle, value)
  if not new_id then
    new_id = native.new(battle)
    for name, item in order.next, value do put(battle, new_id, name, item) end
  end
  adopt(battle, id, key, value, new_id)
end

local get = native.get
function proxy_metatable.__index(from, key)
  local battle = battles[from]
  local value, is_table = get(battle, ids[from], key)
  if is_table then return proxy(battle, value) end
  return value
end

function proxy_metatable.__len(from) return native.length(battles[from], ids[from]) end
function proxy_metatable.__eq(one, other) return battles[one] == battles[other] and ids[one] == ids[other] end
function proxy_metatable.__iter(from) return next_stored, from end
function proxy_metatable.__newindex(into, key, value)
  if type(value) ~= "table" then
    native.set(battles[into], ids[into], key, value)
    return
  end

  local battle = battles[into]
  native.check(battle, key, true)
  local steps = native.undo_steps(battle)
  -- Most tables hold only plain values, and the engine checks and copies those in one go.
  local flat_id = native.new_flat(battle, value)
  if flat_id then
    adopt(battle, ids[into], key, value, flat_id)
  else
    check_storable(battle, value, {}, 1)
    put(battle, ids[into], key, value)
  end
  native.undo_steps(battle, steps)
end

--- The id of a table in this battle's storage. The engine asks for it when a table is used as a key.
---@param battle userdata
---@param key table
---@return integer|string|nil
local function id_of(battle, key)
  if battles[key] ~= battle then return nil end
  return ids[key]
end

---@param list table
---@param position any
---@return any
local function remove(list, position)
  local length = #list
  if position == nil then
    position = length
  else
    position = math.modf(position)
  end
  if position < 1 or position > length then return end

  local item = list[position]
  for i = position, length - 1 do list[i] = list[i + 1] end
  list[length] = nil
  return item
end

---@param list table
local function insert(list, ...)
  local length = #list
  local count = select("#", ...)
  if count ~= 1 and count ~= 2 then native.fail("wrong number of arguments to 'insert'") end

  local position = length + 1
  if count == 2 then position = math.modf((...)) end
  local item = select(count, ...)
  if position >= 1 and position <= length then
    check_storable(battles[list], item, {}, 1)
    for i = length, position, -1 do list[i + 1] = list[i] end
  end
  list[position] = item
end

---@param list table
---@param before? function
local function sort(list, before)
  local copy = plain(list)
  table.sort(copy, before)
  for i = 1, #copy do list[i] = copy[i] end
end

return {
  proxy = proxy,
  plain = plain,
  id_of = id_of,
  next = next_stored,
  insert = insert,
  remove = remove,
  sort = sort,
}
