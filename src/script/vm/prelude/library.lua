-- The standard library as mods see it.
---@type table<string, function>, table<string, any>, table<string, function>, table<string, any>
local native, order, storage, seal = ...
local stored_ids = order.stored_ids
local plain = storage.plain
local private = seal.private

local library = { table = {}, string = {}, math = {}, coroutine = {} } ---@type table<string, any>
for _, name in ipairs({ "assert", "error", "rawequal", "select", "tonumber", "type", "bit32", "utf8" }) do
  library[name] = _G[name]
end

local UNCHANGED_FUNCTIONS = {
  table = { "pack" },
  string = { "byte", "char", "gsub", "len", "lower", "match", "rep", "reverse", "sub", "upper" },
  coroutine = { "running", "status", "yield" },
}
for name, keys in pairs(UNCHANGED_FUNCTIONS) do
  for _, key in ipairs(keys) do library[name][key] = _G[name][key] end
end

for name, value in pairs(math) do library.math[name] = value end
library.math.mod = math.fmod
library._VERSION = "Lua 5.1"

-- The iterator of `gmatch` remembers where it is. One that a file made as it loaded would be state that no save holds.
function library.string.gmatch(...)
  local iterator = string.gmatch(...)
  if native.is_sealed() then return iterator end
  local made_in = native.this_run()
  return function()
    if native.is_older(made_in) then native.fail("a callback cannot go on with a `gmatch` that a file began") end
    return iterator()
  end
end
library.string.gfind = library.string.gmatch

function library.pairs(from)
  if type(from) ~= "table" then native.fail("`pairs` needs a table, and was given " .. type(from)) end
  if stored_ids[from] then return library.next, from, nil end
  return order.iterator(from, library.next), from, nil
end

function library.ipairs(from)
  if type(from) ~= "table" then native.fail("`ipairs` needs a table, and was given " .. type(from)) end
  if not stored_ids[from] then return ipairs(from) end
  local function next_item(_, position)
    local item = from[position + 1]
    if item == nil then return nil, nil end
    return position + 1, item
  end
  return next_item, nil, 0
end

function library.next(from, key)
  if type(from) ~= "table" then native.fail("`next` needs a table, and was given " .. type(from)) end
  if stored_ids[from] then return storage.next(from, key) end
  return order.next(from, key)
end

--- Makes Luau's `for key in table do` go through `pairs`. `syntax/loops.rs` inserts the calls of this function, which
--- reach it as a method of strings.
---@param walked any
local function check_loop(walked, ...)
  if type(walked) ~= "table" then return walked, ... end
  local metatable = native.metatable(walked)
  if metatable and (rawget(metatable, "__iter") or rawget(metatable, "__call")) then return walked, ... end
  return library.pairs(walked)
end

-- All strings share one metatable, so a method that a mod adds to `string` is looked up by the calling mod.
local strings_by_mod = {} ---@type table<string, table>
setmetatable(library.string, { __metatable = false, __index = seal.guards })
setmetatable(seal.guards, {
  __index = function(_, name)
    local own = strings_by_mod[native.calling_mod()]
    return own and rawget(own, name)
  end,
})
seal.guards["for in"] = check_loop

function library.rawget(from, key)
  if stored_ids[from] then return from[key] end
  return rawget(from, key)
end

-- A stored table is written in the normal way, since a value in its proxy would last only as long as the proxy.
function library.rawset(into, key, value)
  if private[into] then seal.open(into) end
  if not stored_ids[into] then return rawset(into, key, value) end
  into[key] = value
  return into
end

function library.unpack(from, ...) return unpack(plain(from), ...) end
function library.table.concat(from, ...) return table.concat(plain(from), ...) end
function library.table.maxn(from) return table.maxn(plain(from)) end
library.table.unpack = library.unpack

for _, name in ipairs({ "insert", "remove", "sort" }) do
  local on_plain = table[name]
  local on_stored = storage[name]
  library.table[name] = function(list, ...)
    if stored_ids[list] then return on_stored(list, ...) end
    if private[list] then seal.open(list) end
    return on_plain(list, ...)
  end
end

function library.table.getn(list) return #list end

for name, walk in pairs({ foreach = library.pairs, foreachi = library.ipairs }) do
  library.table[name] = function(from, visit)
    for key, value in walk(from) do
      local result = visit(key, value)
      if result ~= nil then return result end
    end
  end
end

function library.getmetatable(object)
  if stored_ids[object] then return nil end
  return getmetatable(object)
end

function library.setmetatable(object, metatable)
  if stored_ids[object] then native.fail("a stored table cannot have a metatable: storage holds plain data") end
  if type(metatable) == "table" then seal.make_strong(metatable) end
  if private[object] then seal.open(object) end
  return setmetatable(object, metatable)
end

-- Addresses differ between runs, so a table or function is shown by its type alone.
function library.tostring(value)
  local kind = type(value)
  local text = tostring(value)
  if kind ~= "string" and string.sub(text, 1, #kind + 4) == kind .. ": 0x" then return kind end
  return text
end

-- Luau's `%*`, which backtick strings use too, would show an address.
function library.string.format(pattern, ...)
  if type(pattern) ~= "string" or not string.find(pattern, "%*", 1, true) then return string.format(pattern, ...) end

  local values = { ... }
  local count = select("#", ...)
  local position = 0
  for option in string.gmatch(pattern, "%%(.)") do
    if option ~= "%" then position = position + 1 end
    if option == "*" then values[position] = library.tostring(values[position]) end
  end
  return string.format(pattern, unpack(values, 1, count))
end

--- Makes the engine's errors plain strings, and lets no one catch a lack of memory.
---@param problem any
---@return any
local function clean_error(problem)
  if type(problem) == "userdata" then problem = native.describe(problem) end
  if problem == "not enough memory" then error(problem, 0) end
  if type(problem) ~= "string" then return problem end
  return string.match(problem, "^prelude%.lua:%d+: (.*)") or problem
end

local function clean_results(ok, ...)
  if ok then return true, ... end
  return false, clean_error((...))
end

function library.pcall(...) return clean_results(pcall(...)) end
function library.xpcall(run, handler, ...)
  ---@diagnostic disable-next-line: redundant-parameter
  return clean_results(xpcall(run, function(problem) return handler(clean_error(problem)) end, ...))
end

-- The callback in which each coroutine was made. Undo, saves and forks could not follow one that lived longer.
local callback_of = setmetatable({}, { __mode = "k" })

function library.coroutine.create(body)
  local thread = coroutine.create(body)
  callback_of[thread] = native.callback_number()
  return thread
end

function library.coroutine.resume(thread, ...)
  if type(thread) == "thread" and callback_of[thread] ~= native.callback_number() then
    native.fail("a coroutine lasts only for the callback that made it: keep its progress in `battle.storage`")
  end
  return clean_results(coroutine.resume(thread, ...))
end

local function rethrow(ok, ...)
  if not ok then error((...), 0) end
  return ...
end

function library.coroutine.wrap(body)
  local thread = library.coroutine.create(body)
  return function(...) return rethrow(library.coroutine.resume(thread, ...)) end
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

local OWN_COPIES = { "string", "table", "math", "coroutine" }

--- Makes the globals for one mod, which it may change as it likes.
---@param mod_id? string
---@return table
local function environment(mod_id)
  local globals = {}
  for name, value in pairs(library) do globals[name] = value end
  for _, name in ipairs(OWN_COPIES) do
    globals[name] = {}
    for key, value in pairs(library[name]) do globals[name][key] = value end
  end

  if mod_id then
    strings_by_mod[mod_id] = globals.string
    seal.add_globals(mod_id, globals)
  end
  globals._G = globals
  return globals
end

--- Whether every standard name still means what it did.
---@param globals table
---@return boolean
local function is_intact(globals)
  for name, value in pairs(library) do
    local own = rawget(globals, name)
    if type(value) == "table" and type(own) == "table" then
      for key, item in pairs(value) do
        local is_nan = item ~= item
        if not is_nan and not rawequal(rawget(own, key), item) then return false end
      end
    elseif not rawequal(own, value) then
      return false
    end
  end
  return true
end

return library, environment, is_intact
