local stage = require("stage")
local open, act, at = stage.open, stage.act, stage.at

local DEFAULTS = { count = 0, list = {} }

acies.on("battle_started", function(battle) battle.storage.tally = DEFAULTS end)
acies.on("turn_ended", function(battle)
  local tally = battle.storage.tally
  tally.count = tally.count + 1
  table.insert(tally.list, battle.turn)
end)

local function drill(t)
  local battle, the = open(t, { "a foot 0,0", "f rank 5,5 foot=2" })
  return battle.storage, battle, the
end

acies.test("storage keeps plain data, nested, with handles as keys and values", function(t)
  local storage, _, the = drill(t)
  local function data() return { 1.5, "two", false, deep = { deeper = { the.f } }, [the.a] = { 7 }, [true] = -3 } end
  storage.data = data()
  t:equal(storage.data, data())
  storage.data.deep.deeper[2] = "more"
  storage.data[the.a] = nil
  t:equal({ #storage.data, #storage.data.deep.deeper, storage.data[the.a] }, { 3, 2 })
end)

acies.test("the table library works on stored lists", function(t)
  local storage = drill(t)
  storage.list = { 3, 1 }
  table.insert(storage.list, 2)
  table.insert(storage.list, 1, 9)
  t:equal(table.concat(storage.list, " "), "9 3 1 2")
  table.sort(storage.list)
  t:equal({ table.remove(storage.list), table.remove(storage.list, 1) }, { 9, 1 })
  t:equal({ unpack(storage.list) }, { 2, 3 })
  t:equal(table.maxn(storage.list), 2)
end)

acies.test("stored records keep their identity through sort and remove", function(t)
  local storage = drill(t)
  storage.list = { { n = 2 }, { n = 3 }, { n = 1 } }
  local two = storage.list[1]
  table.sort(storage.list, function(one, other) return one.n < other.n end)
  t:equal(table.remove(storage.list, 1).n, 1)
  two.n = 20
  t:equal(storage.list, { { n = 20 }, { n = 3 } })
end)

acies.test("a table stored twice is one table, and writes through the original are kept", function(t)
  local storage, battle = drill(t)
  local shared = { n = 1 }
  storage.one, storage.other = shared, shared
  shared.n = 2
  storage.one.m = 3
  assert(storage.one == storage.other)
  storage.one = nil
  battle:run(2)
  t:equal(storage.other, { n = 2, m = 3 })
end)

acies.test("entries may be cleared while going through them", function(t)
  for _, each in ipairs({ pairs, function(from) return next, from end }) do
    local storage, visited = drill(t), 0
    storage.set = { a = 1, b = 2, c = 3, 4 }
    for key in each(storage.set) do storage.set[key], visited = nil, visited + 1 end
    t:equal({ visited, next(storage.set) }, { 4 })
  end
end)

acies.test("a file's constant is not changed by being stored", function(t)
  for _ = 1, 2 do
    local storage, battle = drill(t)
    battle:run(3)
    t:equal(storage.tally, { count = 3, list = { 1, 2, 3 } })
  end
  t:equal(DEFAULTS, { count = 0, list = {} })
end)

acies.test("undo takes back what handlers wrote, and a whole assignment at once", function(t)
  local storage, battle = drill(t)
  battle:run(1)
  local digest = battle:digest()
  battle:run(2)
  storage.big = { a = { b = { 1, 2, 3 } } }
  battle:undo()
  t:equal({ storage.big, storage.tally.count }, { nil, 3 })
  battle:undo()
  t:equal({ storage.tally, battle:digest() }, { { count = 1, list = { 1 } }, digest })
end)

acies.test("what is not plain data is refused whole", function(t)
  local storage, battle = drill(t)
  local loop, digest = {}, battle:digest()
  loop.again = { loop }
  for _, value in ipairs({ print, 0 / 0, loop, { 1, { print } }, { [{}] = 1 }, setmetatable({}, {}) }) do
    stage.fails("stor", function() storage.bad = value end)
    t:equal(battle:digest(), digest)
  end
end)

acies.test("a mod does not see another's storage", function(t)
  local battle = open(t, { "a foot 0,0 defensive" })
  battle:run(1)
  t:equal({ (next(battle.storage)), next(battle.storage, "tally") }, { "tally" })
end)

acies.test("stored tables serve as places and commands", function(t)
  local storage, battle, the = drill(t)
  storage.plan = { move = { 2, 2 }, facing = "S" }
  act(battle, the.a, "move", storage.plan)
  t:equal({ at(the.a), battle:distance(storage.plan.move, the.f) }, { "2,2", 3 })
end)

acies.test("a stored table is the same value on every read, and `rawset` stores", function(t)
  local storage = drill(t)
  storage.inner = {}
  assert(rawequal(storage.inner, storage.inner))
  rawset(storage.inner, "n", 1)
  t:equal({ next(storage.inner) }, { "n", 1 })
end)

acies.test("a stored record is a key, in storage and out of it", function(t)
  local storage, battle = drill(t)
  local record = { n = 1 }
  storage.record, storage.marks = record, {}
  storage.marks[record] = "seen"
  assert(({ [record] = true })[storage.record] and getmetatable(storage.record) == nil)
  storage.record = nil
  battle:run(2)
  local key, value = next(storage.marks)
  t:equal({ rawget(key, "n"), value }, { 1, "seen" })
end)

acies.test("any run of edits and walks does to a stored list what it does to a plain one", function(t)
  local edits = {
    function(list, n) table.insert(list, n) end,
    function(list, n) table.insert(list, n % (#list + 1) + 1, n) end,
    function(list) return table.remove(list) end,
    function(list, n) return table.remove(list, n % (#list + 3)) end,
    function(list) table.sort(list) end,
    function(list, n) list[#list + 1], list["k" .. n % 3] = n, n % 2 == 0 and n or nil end,
    function(list, n)
      for i, item in ipairs(list) do
        if (item + n) % 3 == 0 then table.remove(list, i) end
      end
    end,
    function(list, n)
      for i, item in ipairs(list) do
        if i < 4 and #list < 12 then list[#list + 1] = item + n end
      end
    end,
    function(list)
      local visits = 0
      for key in pairs(list) do
        for _, other in ipairs(type(key) == "string" and { "k0", "k1", "k2" } or {}) do
          if list[other] then visits, list[other] = visits + 1, nil end
        end
      end
      return visits
    end,
    function(list) return { table.maxn(list), rawget(list, 1), table.concat(list, " "), unpack(list) } end,
  }
  local storage, battle = drill(t)
  for _ = 1, 60 do
    local plain = {}
    storage.list = {}
    for _ = 1, 40 do
      local edit, n = edits[battle:random(#edits)], battle:random(99)
      t:equal({ edit(storage.list, n) }, { edit(plain, n) })
      t:equal(storage.list, plain)
    end
  end
end)

acies.test("taking from the end of a long list costs little of the budget", function(t)
  local storage, sum = drill(t), 0
  storage.stack = {}
  for n = 1, 20000 do table.insert(storage.stack, n) end
  for _ = 1, 20000 do sum = sum + table.remove(storage.stack) end
  t:equal({ sum, #storage.stack }, { 200010000, 0 })
end)
