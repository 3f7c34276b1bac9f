-- Tuning numbers are settings, so that a designer can drag, sweep and solve them.
local maths = require("lib.maths")

--- A number has the form `{ default, description }`, with any limits after those.
---@class acies.TuningNumber
---@field [1] number
---@field [2] string
---@field whole? boolean Whether it goes in steps of 1.
---@field min? number Default 0, or none if the number is negative by default.
---@field max? number

--- Registers numbers as settings, and returns a table that reads a setting whenever it is indexed. That works only in
--- a callback, and costs as much as a cheap query, so read a number before a long loop and not inside it.
---@param group string The title under which the window lists them.
---@param prefix string? With "defensive", the number `leash` is the setting `defensive_leash`.
---@param entries table<string, acies.TuningNumber>
---@return table<string, number> numbers
---@return fun(): table<string, number> read_all Gives a new table of them all, which is quicker than reading each.
return function(group, prefix, entries)
  local ids = {}
  local whole_names = {}
  for name, entry in pairs(entries) do
    local default = entry[1]
    local least = entry.min
    if not least and default >= 0 then least = 0 end

    if entry.whole then whole_names[#whole_names + 1] = name end
    ids[name] = prefix and prefix .. "_" .. name or name
    acies.register_setting(ids[name], {
      group = group,
      description = entry[2],
      default = default,
      min = least,
      max = entry.max,
      step = entry.whole and 1 or nil,
    })
  end

  local function read(_, name)
    local id = ids[name]
    if not id then error(("%s has no number called `%s`"):format(group, name), 2) end

    local value = acies.setting(id) --[[@as number]]
    -- A setting may be a millionth off its step, and a command needs an exact whole number.
    if entries[name].whole then return maths.round(value) end
    return value
  end

  local function read_all()
    local values = acies.settings(ids) --[[@as table<string, number>]]
    for _, name in ipairs(whole_names) do
      values[name] = maths.round(values[name])
    end
    return values
  end
  return setmetatable({}, { __index = read }), read_all
end
