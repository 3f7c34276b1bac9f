-- Finding the tables that files made as they loaded, so that callbacks cannot change them. See `vm/seal.rs`.
--
-- A vendored library may still change its private tables and variables, which it often needs for a cache or for
-- scratch. They are put back when the callback ends. `syntax/write_guards.rs` puts in the calls that tell of a change.
---@type table<string, function>, table<string, any>, table<string, function>
local native, order, cleanup = ...
local is_frozen = native.is_frozen
local freeze = native.freeze

-- The tables that a library may change, and each mod's globals.
local private = setmetatable({}, { __mode = "k" })
local globals_by_mod = {} ---@type table<string, table>
local seal = { private = private }

--- A weak table's contents would depend on when the collector ran, so every table is made strong.
---@param metatable table
function seal.make_strong(metatable)
  local mode = rawget(metatable, "__mode")
  if mode == nil then return end
  rawset(metatable, "__weak", mode)
  rawset(metatable, "__mode", nil)
end

--- The tables that are not frozen and can be reached from `starts`, and the values at which the search stopped.
---@param starts any[]
---@param stops_at? fun(value: any): boolean It is not asked about the starts that are tables.
---@param step? function How to walk a table, where the order matters.
---@return table[], any[]
local function reachable(starts, stops_at, step)
  local tables = {}
  local stops = {}
  local queue = {}
  local seen = {}

  local function visit(value, is_start)
    local kind = type(value)
    if kind ~= "table" and kind ~= "function" then return end
    if seen[value] then return end
    seen[value] = true

    local is_starting_table = is_start and kind == "table"
    if stops_at and not is_starting_table and stops_at(value) then
      stops[#stops + 1] = value
    else
      queue[#queue + 1] = value
    end
  end

  for _, start in ipairs(starts) do visit(start, true) end
  local done = 0
  while done < #queue do
    done = done + 1
    local value = queue[done]
    if type(value) == "function" then
      for _, variable in ipairs(native.captured_by(value)) do visit(variable) end
    elseif not is_frozen(value) and not order.stored_ids[value] then
      tables[#tables + 1] = value
      visit(native.metatable(value))
      for key, item in step or next, value do
        visit(key)
        visit(item)
      end
    end
  end
  return tables, stops
end

---@param mod_id string
---@param globals table
function seal.add_globals(mod_id, globals)
  globals_by_mod[mod_id] = globals
  private[globals] = true
end

--- What a library's file returned belongs to the library, with all that it holds so far.
---@param module any
function seal.add_library(module)
  local tables = reachable({ module }, function(value) return private[value] end)
  for _, each in ipairs(tables) do private[each] = true end
end

---@param value any
---@return boolean
local function belongs_to_library(value)
  if private[value] then return true end
  return type(value) == "function" and native.is_library_function(value)
end

--- Every table that a callback could reach. What only a library can reach becomes private to it.
---@param roots any[] The callbacks, and what the mods' own files returned.
---@param libraries any[] What the libraries' files returned.
---@return table[]
function seal.find_tables(roots, libraries)
  for _, globals in pairs(globals_by_mod) do roots[#roots + 1] = globals end
  local tables, stops = reachable(roots, belongs_to_library)
  local of_mods = {}
  for _, each in ipairs(tables) do of_mods[each] = true end

  for _, module in ipairs(libraries) do stops[#stops + 1] = module end
  local behind_libraries = reachable(stops, function(value) return of_mods[value] end)
  for _, each in ipairs(behind_libraries) do
    if not of_mods[each] then
      private[each] = true
      tables[#tables + 1] = each
    end
  end

  for _, each in ipairs(tables) do
    local metatable = native.metatable(each)
    if metatable then seal.make_strong(metatable) end
  end
  return tables
end

--- Freezes a result that goes into a cache. Its tables are named, so that they have an order as keys.
---@param result any
---@param name string
function seal.keep_result(result, name)
  local tables = reachable({ result }, nil, order.next)
  for position, each in ipairs(tables) do
    order.names[each] = name .. position
    freeze(each, true)
  end
end

--- Lets a library change one of its private tables, until the callback ends.
---@param value any
---@return any value
function seal.open(value)
  local should_open = private[value] and is_frozen(value) and native.is_called_by_library()
  if not should_open then return value end

  local metatable = native.metatable(value)
  local contents = {}
  for key, item in next, value do contents[key] = item end
  freeze(value, false)

  cleanup.add(function()
    freeze(value, false)
    for key in next, value do rawset(value, key, nil) end
    for key, item in next, contents do rawset(value, key, item) end
    native.set_metatable(value, metatable)
    freeze(value, native.is_sealed())
  end)
  return value
end

-- The calls that `syntax/write_guards.rs` puts in. Their names have spaces, so that none can be a method of strings.
seal.guards = {
  ["this run"] = native.this_run,
  ["is older"] = native.is_older,
  ["open table"] = seal.open,
  ["open globals"] = function() seal.open(globals_by_mod[native.calling_mod()]) end,
  ["put back"] = function(value, assign) cleanup.add(function() assign(value) end) end,
  ["refuse"] = native.refuse_assignment,
}

return seal
