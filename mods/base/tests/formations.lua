local TYPES = {
  lead = { "hero" }, melee = { "swordsman", "spearman", "cavalry" }, ranged = { "archer", "javelineer" },
}

--- The least and the greatest `x` or `y` among units.
---@param units acies.Unit[]
---@param axis "x"|"y"
---@return integer, integer
local function span(units, axis)
  local low = math.huge
  local high = -math.huge
  for _, unit in ipairs(units) do low, high = math.min(low, unit[axis]), math.max(high, unit[axis]) end
  return low, high
end

--- The units by row, for a formation that faces north.
---@param units acies.Unit[]
---@return acies.Unit[][]
local function rows_of(units)
  local rows = {}
  local front, back = span(units, "y")
  for row = 1, back - front + 1 do rows[row] = {} end
  for _, unit in ipairs(units) do table.insert(rows[unit.y - front + 1], unit) end
  return rows
end

---@alias Promise fun(battle: acies.Battle, units: acies.Unit[])

---@param most integer
---@return Promise
local function deep(most)
  return function(_, units) assert(#rows_of(units) <= most, "too deep") end
end

---@type Promise
local function three_abreast(_, units)
  for _, row in ipairs(rows_of(units)) do assert(#row <= 3, "too many abreast") end
end

---@type Promise
local function staggered(battle, units)
  for _, unit in ipairs(units) do
    assert(not (battle:unit_at({ unit.x + 1, unit.y }) or battle:unit_at({ unit.x, unit.y + 1 })), "two share an edge")
  end
end

---@type Promise
local function packed(_, units)
  for _, row in ipairs(rows_of(units)) do
    local left, right = span(row, "x")
    assert(right - left + 1 == #row, "a row has a gap")
  end
end

---@type Promise
local function melee_in_front(_, units)
  local rank = { lead = 1, melee = 2, ranged = 3, protected = 4 }
  local last = 0
  for _, row in ipairs(rows_of(units)) do
    local before = last
    for _, unit in ipairs(row) do
      assert(rank[unit.category] >= before, unit.category .. " stands behind one that it should cover")
      last = math.max(last, rank[unit.category])
    end
  end
end

---@type Promise
local function sheltering(battle, units)
  local left, right = span(units, "x")
  local front, back = span(units, "y")
  local guards = 0
  for _, unit in ipairs(units) do guards = guards + (unit.category == "melee" and 1 or 0) end
  -- Fewer than four cannot mark out a rim.
  for _, unit in ipairs(guards >= 4 and units or {}) do
    local function inside(place) return left < place.x and place.x < right and front < place.y and place.y < back end
    assert(inside(unit) or unit.category == "melee", unit.type .. " is on the rim")
    assert(inside(unit) or not inside(battle:step(unit, unit.facing)), "one on the rim faces inward")
  end
end

---@type Promise
local function pointed(_, units)
  assert(#rows_of(units)[1] == 1, "the point is not one unit")
end

---@type Promise
local function two_wings(battle, units)
  local centre = battle:formation("body").x
  local balance = 0
  for _, unit in ipairs(units) do
    assert(unit.x ~= centre, "the centre is not open")
    balance = balance + (unit.x < centre and 1 or -1)
  end
  assert(math.abs(balance) <= 1, "the wings are uneven")
end

---@type Promise
local function square(_, units)
  local left, right = span(units, "x")
  assert(math.abs(right - left + 1 - #rows_of(units)) <= 1, "it is not square")
end

--- Every category that most formations take, with one type as the protected.
---@param protected? string
---@return table<string, string[]>
local function army(protected)
  return { lead = TYPES.lead, melee = TYPES.melee, ranged = TYPES.ranged, protected = protected and { protected } }
end

local FORMATIONS = {
  { "box", 9, army("healer"), sheltering },
  { "closed_column", 9, army("worker"), three_abreast, packed, melee_in_front },
  { "closed_line", 9, army("catapult"), deep(3), packed, melee_in_front },
  { "open_column", 9, army("worker"), three_abreast, staggered, melee_in_front },
  { "open_line", 9, army("catapult"), deep(3), staggered, melee_in_front },
  { "skirmish", 9, { ranged = { "archer", "javelineer", "horse_archer" } }, deep(2), staggered },
  { "wedge", 9, army("healer"), pointed, packed },
  { "testudo", 9, { melee = { "swordsman" } }, packed, square },
  { "syntagma", 24, { melee = { "spearman" } }, packed, square },
  { "flank", 8, army(), two_wings },
}

-- Each mix is dealt round and round. The number of members picks the mix, so each is tried at every size or so.
local MIXES = {
  { "melee" },
  { "melee", "melee", "ranged", "melee", "protected" },
  { "ranged" },
  { "ranged", "protected", "ranged", "ranged", "melee", "ranged", "protected" },
  { "protected", "melee" },
}

---@param types table<string, string[]>
---@param count integer
---@return table<string, integer>
local function roster(types, count)
  local units = {}
  local mix = MIXES[count % #MIXES + 1]
  for i = 1, count do
    local category = i == count and count % 2 == 0 and "lead" or mix[(i - 1) % #mix + 1]
    local choices = types[category] or types.melee or types.ranged
    local type = choices[i % #choices + 1]
    units[type] = (units[type] or 0) + 1
  end
  return units
end

---@param t acies.Test
---@param type string
---@param units table<string, integer>
---@param size integer
---@return acies.Battle, acies.Formation
local function place(t, type, units, size)
  local body = { name = "body", type = type, at = { size, size }, units = units }
  local battle = t:battle({ size = { 2 * size, 2 * size }, sides = { { name = "red", formations = { body } } } })
  return battle, battle:formation("body")
end

for _, case in ipairs(FORMATIONS) do
  local type, min, types = unpack(case)
  -- In batches, to keep each test well within its budget of work.
  for first = min, 200, 48 do
    local last = math.min(first + 47, 200)
    acies.test(("%s seats %d to %d, and keeps its shape"):format(type, first, last), function(t)
      for count = first, last do
        local battle, formation = place(t, type, roster(types, count), count + 2)
        t:equal({ formation.type, #formation.members }, { "base:" .. type, count })
        for i = 4, #case do
          local kept, why = pcall(case[i], battle, formation.members)
          assert(kept, ("with %d: %s"):format(count, tostring(why)))
        end
      end
    end)
  end
end

acies.test("a phalanx seats 32, and more make a syntagma", function(t)
  t:equal(select(2, place(t, "phalanx", { spearman = 32 }, 12)).type, "base:phalanx")
  t:equal(select(2, place(t, "phalanx", { spearman = 33 }, 12)).type, "base:syntagma")
end)

acies.test("a wedge has its hero at the point and its healer in the middle of the back", function(t)
  local _, wedge = place(t, "wedge", { swordsman = 14, hero = 1, healer = 1 }, 12)
  local rows = rows_of(wedge.members)
  t:equal(rows[1][1].type, "base:hero")
  for _, unit in ipairs(rows[#rows]) do t:equal(unit.type == "base:healer", unit.x == wedge.x) end
end)
