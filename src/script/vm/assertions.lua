-- The checks that tests make, and the way that they and the console show a value.
local assertions = {}

---@param value any
---@param depth integer
---@return string
local function show(value, depth)
  if type(value) == "string" then return string.format("%q", value) end
  if type(value) ~= "table" then return tostring(value) end
  if depth > 3 then return "{…}" end

  local items = {}
  local fields = {}
  for i, item in ipairs(value) do items[i] = show(item, depth + 1) end
  for key, item in pairs(value) do
    if not items[key] then fields[#fields + 1] = tostring(key) .. " = " .. show(item, depth + 1) end
  end
  table.sort(fields)
  for _, field in ipairs(fields) do items[#items + 1] = field end

  if #items > 60 then return "{ " .. table.concat(items, ", ", 1, 60) .. ", … }" end
  if #items == 0 then return "{}" end
  return "{ " .. table.concat(items, ", ") .. " }"
end

---@param one any
---@param other any
---@param depth integer
---@return boolean
local function same(one, other, depth)
  if one == other then return true end
  if type(one) ~= "table" or type(other) ~= "table" then return false end
  if depth > 64 then error("cannot compare a cyclic table", 0) end
  for key, item in pairs(one) do
    if not same(item, other[key], depth + 1) then return false end
  end
  for key in pairs(other) do
    if one[key] == nil then return false end
  end
  return true
end

---@param actual any
---@param expected any
---@param note any
local function fail(actual, expected, note)
  local prefix = ""
  if type(note) == "string" then prefix = note .. ": " end
  error(prefix .. "expected " .. show(expected, 0) .. ", got " .. show(actual, 0), 3)
end

---@param actual any
---@param expected any
---@param note? string
function assertions.equal(_, actual, expected, note)
  if not same(actual, expected, 0) then fail(actual, expected, note) end
end

---@param actual any
---@param expected number
---@param note? string
function assertions.near(_, actual, expected, note)
  local are_numbers = type(actual) == "number" and type(expected) == "number"
  local is_close = are_numbers and math.abs(actual - expected) <= 1e-6
  if not is_close then fail(actual, expected, note) end
end

---@return string
local function show_all(...)
  local parts = {}
  for i = 1, select("#", ...) do parts[i] = show((select(i, ...)), 0) end
  return table.concat(parts, ", ")
end

return assertions, show_all
