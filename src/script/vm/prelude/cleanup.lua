-- Work that is put off until the running callback ends. `Host::metered` runs it.
---@type table<string, function>
local native = ...
local cleanup = {}

---@type function[]
local tasks = {}

---@param task function
function cleanup.add(task)
  tasks[#tasks + 1] = task
  native.count_cleanups(#tasks)
end

--- Runs the tasks, the latest first.
---@param kept integer How many belong to callbacks that are still running.
function cleanup.run(kept)
  while #tasks > kept do
    local task = table.remove(tasks)
    task()
  end
end

return cleanup
