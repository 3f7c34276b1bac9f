--- Registers the numbers of a rule as settings, none of which may be below 0.
--- Each entry has the form `name = { default, description }`.
---@param numbers table<string, { [1]: number, [2]: string }>
return function(numbers)
  for name, number in pairs(numbers) do
    acies.register_setting(name, { default = number[1], description = number[2], min = 0 })
  end
end
