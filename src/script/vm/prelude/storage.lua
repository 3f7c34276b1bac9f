-- The tables that stand for `battle.storage`, and the list functions for them.
---@type table<string, function>, table<string, any>
local native, order = ...

-- A stored table is an empty proxy, with its battle and its id (or, for a mod's root, the mod's id) kept here.
local battles, ids = setmetatable({}, { __mode = "k" }), order.ids
local stored = { __metatable = "storage" }
---@type { table: table, contents: table }[]
local adopted = {}

-- Each battle's proxies by id. A proxy holds its battle's list, so a stored table has one proxy while any is in use.
local WEAK_VALUES = { __mode = "v" }
local proxies_by_battle, lists = setmetatable({}, WEAK_VALUES), setmetatable({}, { __mode = "k" })

---@param battle userdata
---@param id integer|string
---@param shell table
---@return table
local function stand_in(battle, id, shell)
  local known = proxies_by_battle[battle] or setmetatable({}, WEAK_VALUES)
  battles[shell], ids[shell], proxies_by_battle[battle], lists[shell], known[id] = battle, id, known, known, shell
  return setmetatable(shell, stored)
end

---@param battle userdata
---@param id integer|string
---@return table
local function proxy(battle, id)
  local known = proxies_by_battle[battle]
  return known and known[id] or stand_in(battle, id, {})
end

---@param from table
---@param key any
---@return any, any
local function next_stored(from, key)
  local next_key, value, is_table = native.next(battles[from], ids[from], key)
  if next_key == nil then return nil end
  return next_key, is_table and proxy(battles[from], value) or value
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

-- Level ground has no `elevation` field of its own, so that it equals the table that the first release gave.
local AT_LEVEL_0 = { __index = { elevation = 0 }, __metatable = false }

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
  if getmetatable(value) then native.fail("a table with a metatable cannot be stored: storage holds plain data") end
  inside[value] = true
  for key, item in order.next, value do
    native.check(battle, key, true)
    check_storable(battle, item, inside, depth + 1)
  end
  inside[value] = nil
end

--- A table that is stored becomes a proxy until its callback ends, so that later writes to it are not lost.
---@param battle userdata
---@param id integer|string
---@param key any
---@param value any
local function put(battle, id, key, value)
  if type(value) ~= "table" then return native.set(battle, id, key, value) end
  if not ids[value] then
    local own, contents = native.new(battle), {}
    for name, item in next, value do contents[name] = item end
    contents.elevation = value.elevation
    for name, item in order.next, contents do put(battle, own, name, item) end
    local keeps_itself = native.frozen(value) or native.metatable(value) == AT_LEVEL_0
    if keeps_itself then return native.link(battle, id, key, battle, own) end
    for name in next, contents do value[name] = nil end
    adopted[#adopted + 1] = { table = stand_in(battle, own, value), contents = contents }
    native.adopted(#adopted)
  end
  native.link(battle, id, key, battles[value], ids[value])
end

--- Gives adopted tables their own contents back: a file's constant must be the same in the next battle.
---@param kept integer
local function release(kept)
  for i = #adopted, kept + 1, -1 do
    local entry = table.remove(adopted, i)
    local known, id = lists[entry.table], ids[entry.table]
    if rawequal(known[id], entry.table) then known[id] = nil end
    battles[entry.table], ids[entry.table], lists[entry.table], stored.__metatable = nil, nil, nil, nil
    setmetatable(entry.table, nil)
    stored.__metatable = "storage"
    for name, item in next, entry.contents do entry.table[name] = item end
  end
end

local get = native.get
function stored.__index(from, key)
  local battle = battles[from]
  local value, is_table = get(battle, ids[from], key)
  if is_table then return proxy(battle, value) end
  return value
end

function stored.__len(from) return native.length(battles[from], ids[from]) end
function stored.__eq(one, other) return battles[one] == battles[other] and ids[one] == ids[other] end
function stored.__iter(from) return next_stored, from end
function stored.__newindex(into, key, value)
  if type(value) ~= "table" then
    native.set(battles[into], ids[into], key, value)
    return
  end
  native.check(battles[into], key, true)
  check_storable(battles[into], value, {}, 1)
  local steps = native.undo_steps(battles[into])
  put(battles[into], ids[into], key, value)
  native.undo_steps(battles[into], steps)
end

--- For the engine, when a table is used as a key.
---@param battle userdata
---@param key table
---@return integer|string|nil
local function id_of(battle, key) return battles[key] == battle and ids[key] or nil end

---@param list table
---@param position any
---@return any
local function remove(list, position)
  local length = #list
  position = position == nil and length or math.modf(position)
  if position < 1 or position > length then return end
  local item = list[position]
  for i = position, length - 1 do list[i] = list[i + 1] end
  list[length] = nil
  return item
end

---@param list table
local function insert(list, ...)
  local length, count = #list, select("#", ...)
  if count ~= 1 and count ~= 2 then native.fail("wrong number of arguments to 'insert'") end
  local position, item = count == 1 and length + 1 or math.modf((...)), select(count, ...)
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
  proxy = proxy, plain = plain, release = release, id_of = id_of, at_level_0 = AT_LEVEL_0,
  next = next_stored, insert = insert, remove = remove, sort = sort,
}
