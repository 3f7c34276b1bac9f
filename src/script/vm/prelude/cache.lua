-- `acies.cached`. A cached function sees only its arguments and tables that cannot change, so no battle can tell
-- whether a result was remembered or worked out.
---@type table<string, function>, table<string, any>, table<string, function>
local native, seal, cleanup = ...

-- These are Luau's, which the linters do not know.
local kilobytes_used = rawget(_G, "gcinfo")
local pack = rawget(table, "pack")

-- Past this many bytes, all results are forgotten when the callback ends.
local MOST_BYTES = 32 * 1024 * 1024
local ARGUMENT_TYPES = { number = true, string = true, boolean = true, ["nil"] = true }
-- No argument can be equal to these keys.
local NIL = {}
local RESULT = {}

-- The cached functions are listed so that they get sealed, with all that they refer to.
local cache = { functions = {} }
-- Each function has a tree of results, with a level for each argument.
local trees = {}
local bytes = 0

local function forget_all()
  trees = {}
  bytes = 0
end

---@param number integer The function's place in `cache.functions`.
---@return table node
local function node_for(number, ...)
  local node = trees[number] or {}
  trees[number] = node
  for position = 1, select("#", ...) do
    local argument = select(position, ...)
    -- NaN is the one value that differs from itself, and it cannot be a key.
    if not ARGUMENT_TYPES[type(argument)] or argument ~= argument then
      native.fail("a cached function takes only numbers, strings and booleans, and its argument " .. position
        .. " is none of these: pass what it needs, such as `unit.type`")
    end
    if argument == nil then argument = NIL end
    node[argument] = node[argument] or {}
    node = node[argument]
  end
  return node
end

---@param number integer
---@return string
local function name_of_call(number, ...)
  local parts = { tostring(number) }
  for position = 1, select("#", ...) do
    local argument = select(position, ...)
    if type(argument) == "string" then
      parts[position + 1] = string.format("%q", argument)
    else
      parts[position + 1] = tostring(argument)
    end
  end
  return table.concat(parts, ",") .. "#"
end

---@param number integer
---@param node table
local function compute_result(number, node, ...)
  local before = kilobytes_used()
  local was_full = bytes > MOST_BYTES
  local results = pack(cache.functions[number](...))
  seal.keep_result(results, name_of_call(number, ...))
  node[RESULT] = results

  bytes = bytes + 256 + 1024 * math.max(kilobytes_used() - before, 0)
  if bytes > MOST_BYTES and not was_full then cleanup.add(forget_all) end
end

---@param body function
---@return function
function cache.cached(body)
  if type(body) ~= "function" then native.fail("`acies.cached` needs a function, and was given " .. type(body)) end
  if native.is_sealed() then native.fail("`acies.cached` works only while files load: call it at the top of one") end

  local number = #cache.functions + 1
  cache.functions[number] = body
  return function(...)
    local node = node_for(number, ...)
    -- Until the files have loaded, they may still change what the function reads.
    if not native.is_sealed() then return body(...) end
    if not node[RESULT] then
      if native.is_caching() then
        compute_result(number, node, ...)
      else
        native.run_uncharged(compute_result, number, node, ...)
      end
    end
    return unpack(node[RESULT], 1, node[RESULT].n)
  end
end

return cache
