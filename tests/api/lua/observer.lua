-- Holds values from the engine to their annotations, and remembers which alternatives of each type it has seen.
-- A type is a list of alternatives, as `given.rs` writes them.
local annotations = require("annotations")

local observer = {}
local problems, called = {}, {}
-- For each alternative that a value has had, the classes of the handles among those values.
local seen = {}

local HANDLES = { Battle = true, Unit = true, Formation = true }

function observer.complain(place, problem) problems[place .. ": " .. problem] = true end

function observer.class_of(value)
  if type(value) == "table" then return rawget(value, "battle") and "Test" or rawget(value, "random") and "Dice" end
  if type(value) ~= "userdata" then return nil end
  if tostring(value) == "battle" then return "Battle" end
  return value.kind == "unit" and "Unit" or "Formation"
end

local function describe(value)
  return observer.class_of(value) or type(value) == "string" and ("%q"):format(value) or tostring(value)
end

--- Looks no deeper than the value itself.
local function fits(value, alternative)
  local sort = alternative.sort
  if sort == "any" then return true end
  if sort == "literal" then return value == alternative.value end
  if sort == "integer" then return type(value) == "number" and value % 1 == 0 end
  if sort == "list" or sort == "map" then return type(value) == "table" end
  if sort ~= "named" then return type(value) == sort end
  local values = annotations[alternative.name].values
  if not values then
    if HANDLES[alternative.name] then return observer.class_of(value) == alternative.name end
    return type(value) == "table"
  end
  for _, own in ipairs(values) do
    if fits(value, own) then return true end
  end
  return false
end

local check

--- Handles lead to each other, so one that is met is not read. `observer.read` does that.
local function check_record(record, class)
  local declared = {}
  for _, field in ipairs(annotations[class].fields) do
    declared[field.name] = true
    check(record[field.name], field.type, class .. "." .. field.name)
  end
  for key in pairs(type(record) == "table" and record or {}) do
    if not declared[key] and not annotations[class .. ":" .. key] then
      observer.complain(class, "has the undeclared field `" .. key .. "`")
    end
  end
end

local function check_contents(value, alternative, place)
  if alternative.sort == "list" or alternative.sort == "map" then
    for key, item in pairs(value) do
      check(key, alternative.key or { { sort = "integer" } }, place .. ", a key")
      check(item, alternative.item, place .. ", an item")
    end
  elseif alternative.sort == "named" then
    local name = alternative.name
    if annotations[name].values then
      check(value, annotations[name].values, name)
    elseif not HANDLES[name] then
      check_record(value, name)
    end
  end
end

function check(value, declared, place)
  for _, alternative in ipairs(declared) do
    if fits(value, alternative) then
      -- A whole number does not show that `number` is right, where `integer` might be.
      if alternative.sort ~= "number" or value % 1 ~= 0 then seen[alternative] = seen[alternative] or {} end
      local class = observer.class_of(value)
      if class then seen[alternative][class] = true end
      return check_contents(value, alternative, place)
    end
  end
  observer.complain(place, "was " .. describe(value))
end

local function check_each(values, types, place)
  for i, declared in ipairs(types) do check(values[i], declared, place .. " " .. i) end
end

--- Checks every field of a battle, unit or formation.
function observer.read(handle) check_record(handle, observer.class_of(handle)) end

--- Checks and passes on the results of the function of this name. Those at the end may be left off for nil.
function observer.results(name, ...)
  local declared, count = annotations[name].results, select("#", ...)
  called[name] = true
  if count > #declared then observer.complain(name, "gave " .. count .. " results, and declares " .. #declared) end
  check_each({ ... }, declared, name .. ", result")
  return ...
end

--- Calls a method, and checks its results.
function observer.call(object, method, ...)
  return observer.results(observer.class_of(object) .. ":" .. method, object[method](object, ...))
end

--- Calls `visit(place, parameters)` for every callback that is annotated.
local function each_callback(visit)
  for name, item in pairs(annotations) do
    for word, parameters in pairs(item.callbacks or {}) do visit(name .. "(" .. word .. ")", parameters) end
    for _, row in ipairs(item.fields or item.parameters or {}) do
      local place = item.fields and name .. "." .. row.name or name .. "(" .. row.name .. ")"
      for _, alternative in ipairs(row.type) do
        if alternative.parameters then visit(place, alternative.parameters) end
      end
    end
  end
end

local callbacks = {}
each_callback(function(place, parameters) callbacks[place] = parameters end)

--- A callback for the place, which checks its arguments and then does `body`, if there is one.
function observer.spy(place, body)
  local parameters = assert(callbacks[place], place .. " is not annotated as a callback")
  return function(...)
    local count = select("#", ...)
    called[place] = true
    if count ~= #parameters then observer.complain(place, "got " .. count .. " arguments, not " .. #parameters) end
    check_each({ ... }, parameters, place .. ", argument")
    if body then return body(...) end
  end
end

local function require_seen(declared, place)
  for _, alternative in ipairs(declared) do
    local name = alternative.name
    if not seen[alternative] then
      local what = alternative.sort == "literal" and describe(alternative.value) or name or alternative.sort
      observer.complain(place, "never seen as " .. (what == "number" and "a number with a fraction" or what))
    elseif alternative.item then
      require_seen(alternative.item, place .. ", an item")
    elseif name and annotations[name].values then
      -- Each word of an alias need only be seen somewhere, but each kind of handle wherever it is promised.
      require_seen(annotations[name].values, name)
      for _, value in ipairs(annotations[name].values) do
        if HANDLES[value.name] and not seen[alternative][value.name] then
          observer.complain(place, "never seen as " .. value.name)
        end
      end
    end
  end
end

local function require_called(place, types, noun)
  if not called[place] then return observer.complain(place, "never called") end
  for i, declared in ipairs(types) do require_seen(declared, place .. ", " .. noun .. " " .. i) end
end

--- All that was wrong or never seen, in order. The fields of a class that the engine takes are tried by `taken.rs`.
function observer.problems()
  for name, item in pairs(annotations) do
    if item.results then require_called(name, item.results, "result") end
    if item.fields and not item.is_taken then
      for _, field in ipairs(item.fields) do require_seen(field.type, name .. "." .. field.name) end
    end
  end
  for place, parameters in pairs(callbacks) do require_called(place, parameters, "argument") end

  local list = {}
  for problem in pairs(problems) do list[#list + 1] = problem end
  table.sort(list)
  return list
end

return observer
