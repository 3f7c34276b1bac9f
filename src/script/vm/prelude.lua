-- The standard library as mods see it, and the tables that stand for `battle.storage`.
---@type table<string, function>
local native = ...

local library = { table = {}, string = {}, math = {} } ---@type table<string, any>
for _, name in ipairs({
  "assert", "error", "getmetatable", "rawequal", "rawget", "select", "tonumber", "type", "bit32", "utf8",
}) do
  library[name] = _G[name]
end
for name, kept in pairs({
  table = { "pack" },
  string = { "byte", "char", "gmatch", "gsub", "len", "lower", "match", "rep", "reverse", "sub", "upper" },
}) do
  for _, key in ipairs(kept) do library[name][key] = _G[name][key] end
end
for name, value in pairs(math) do library.math[name] = value end
library._VERSION = "Lua 5.1"

-- A stored table is an empty proxy, with its battle and its id (or, for a mod's root, the mod's id) kept here.
local battles, ids = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })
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
  battles[shell], ids[shell] = battle, id
  return setmetatable(shell, stored)
end

---@param battle userdata
---@param id integer|string
---@return table
local function proxy(battle, id)
  local known = proxies_by_battle[battle]
  local found = known and known[id]
  if found then return found end
  known, found = known or setmetatable({}, WEAK_VALUES), stand_in(battle, id, {})
  proxies_by_battle[battle], lists[found], known[id] = known, known, found
  return found
end

---@param parent table
---@param value any
---@param is_table boolean
---@return any
local function unwrap(parent, value, is_table)
  if is_table then return proxy(battles[parent], value) end
  return value
end

---@param from table
---@param key any
---@return any, any
local function next_stored(from, key)
  local next_key, value, is_table = native.next(battles[from], ids[from], key)
  if next_key == nil then return nil end
  return next_key, unwrap(from, value, is_table)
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
  if not pcall(native.check_order, value) then native.fail("a table or function cannot be a key in storage") end
  inside[value] = true
  for key, item in next, value do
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
    for name, item in next, contents do put(battle, own, name, item) end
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
    battles[entry.table], ids[entry.table], stored.__metatable = nil, nil, nil
    setmetatable(entry.table, nil)
    stored.__metatable = "storage"
    for name, item in next, entry.contents do entry.table[name] = item end
  end
end

function stored.__index(from, key) return unwrap(from, native.get(battles[from], ids[from], key)) end
function stored.__len(from) return native.length(battles[from], ids[from]) end
function stored.__eq(one, other) return battles[one] == battles[other] and ids[one] == ids[other] end
function stored.__iter(from) return next, plain(from) end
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

-- Keys that are tables or functions come out in the order of their addresses, so every way to walk a table checks.
local check_order = native.check_order
-- Checking at each step of a walk would take quadratic time.
local walked = setmetatable({}, { __mode = "k" })

function library.pairs(from)
  if type(from) ~= "table" then native.fail("`pairs` needs a table, and was given " .. type(from)) end
  from = plain(from)
  check_order(from)
  return library.next, from, nil
end

function library.ipairs(from)
  if type(from) ~= "table" then native.fail("`ipairs` needs a table, and was given " .. type(from)) end
  return ipairs(plain(from))
end

function library.next(from, key)
  if ids[from] then return next_stored(from, key) end
  if key == nil or not walked[from] then
    check_order(from)
    if type(from) == "table" then walked[from] = true end
  end
  local next_key, value = next(from, key)
  if next_key == nil then return nil end
  if type(next_key) == "table" or type(next_key) == "function" then check_order(from) end
  return next_key, value
end

--- Luau's `for key in table do`. `syntax/loops.rs` puts the calls in, which find this through any string.
---@param iterator any
local function check_loop(iterator, ...)
  if type(iterator) == "table" then
    local metatable = native.metatable(iterator)
    if not (metatable and (rawget(metatable, "__iter") or rawget(metatable, "__call"))) then check_order(iterator) end
  end
  return iterator, ...
end
setmetatable(library.string, { __index = { ["for in"] = check_loop }, __metatable = false })

-- What was put into a proxy itself would last only as long as the proxy.
function library.rawset(into, key, value)
  if not ids[into] then return rawset(into, key, value) end
  into[key] = value
  return into
end

function library.unpack(from, ...) return unpack(plain(from), ...) end
function library.table.concat(from, ...) return table.concat(plain(from), ...) end
function library.table.maxn(from) return table.maxn(plain(from)) end
library.table.unpack = library.unpack

--- Makes a list function work on a stored list too.
---@param edit function
---@return function
local function editing(edit)
  return function(list, ...)
    if not ids[list] then return edit(list, ...) end
    local copy, length = plain(list), #list
    local result = edit(copy, ...)
    for i = 1, math.max(length, #copy) do list[i] = copy[i] end
    return result
  end
end
library.table.sort, library.table.remove = editing(table.sort), editing(table.remove)
local insert = editing(table.insert)
function library.table.insert(list, ...)
  if select("#", ...) ~= 1 then return insert(list, ...) end
  list[#list + 1] = ...
end

function library.setmetatable(object, metatable)
  if type(metatable) == "table" and rawget(metatable, "__mode") then
    native.fail("weak tables are not available: what they hold differs from run to run")
  end
  return setmetatable(object, metatable)
end

function library.tostring(value)
  local kind, text = type(value), tostring(value)
  if (kind == "table" or kind == "function") and string.sub(text, 1, #kind + 4) == kind .. ": 0x" then return kind end
  return text
end

-- Luau's `%*`, which backtick strings use too, would show an address.
function library.string.format(pattern, ...)
  if type(pattern) ~= "string" or not string.find(pattern, "%*", 1, true) then return string.format(pattern, ...) end
  local values, count, position = { ... }, select("#", ...), 0
  for option in string.gmatch(pattern, "%%(.)") do
    if option ~= "%" then position = position + 1 end
    if option == "*" then values[position] = library.tostring(values[position]) end
  end
  return string.format(pattern, unpack(values, 1, count))
end

--- Makes the engine's errors plain strings, and lets no one catch a lack of memory.
---@param problem any
---@return any
local function caught(problem)
  if type(problem) == "userdata" then problem = native.describe(problem) end
  if problem == "not enough memory" then error(problem, 0) end
  return problem
end

local function finish(ok, ...)
  if ok then return true, ... end
  return false, caught((...))
end

function library.pcall(...) return finish(pcall(...)) end
function library.xpcall(run, handler, ...)
  ---@diagnostic disable-next-line: redundant-parameter
  return finish(xpcall(run, function(problem) return handler(caught(problem)) end, ...))
end

function library.print(...)
  local parts = {}
  for i = 1, select("#", ...) do parts[i] = library.tostring((select(i, ...))) end
  native.print(table.concat(parts, "\t"))
end

-- A plain search cannot be interrupted, so its worst case is paid for first.
local find = string.find
function library.string.find(text, pattern, ...)
  if type(text) == "string" and type(pattern) == "string" and #pattern > 64 then
    native.spend(#text * #pattern / 4096)
  end
  return find(text, pattern, ...)
end

function library.math.random()
  native.fail("`math.random` is not available: use `battle:random(n)`, which is seeded")
end
library.math.randomseed = library.math.random

return { library = library, proxy = proxy, plain = plain, release = release, at_level_0 = AT_LEVEL_0 }
