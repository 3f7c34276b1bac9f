-- Setting battles up, and reading them as values that compare well.
local stage = {}

stage.FACINGS = { "N", "NE", "E", "SE", "S", "SW", "W", "NW" }

--- Registers a passive melee unit: 100 health, 20 damage, even odds. `changes` replaces any of its fields.
function stage.unit_type(id, changes)
  local definition = {
    category = "melee", weapon = "melee", formations = "any", stance = "passive", classes = { "common" },
    hitpoints = 100, melee_damage = 20, accuracy = 0.5, cost = 10, skills = { "dodge" },
  }
  for field, value in pairs(changes) do definition[field] = value end
  acies.register_unit(id, definition)
end

local function side(name, lines)
  local units, formations = {}, {}
  for _, line in ipairs(lines) do
    local label, kind, x, y, rest = line:match("^(%S+) (%S+) (%d+),(%d+)(.*)$")
    local entry = { name = label, type = kind, at = { tonumber(x), tonumber(y) } }
    for word in rest:gmatch("%S+") do
      local troop, count = word:match("(.+)=(%d+)")
      if troop then
        entry.units = entry.units or {}
        entry.units[troop] = tonumber(count)
      else
        entry[word:match("^%u") and "facing" or "stance"] = word
      end
    end
    table.insert(entry.units and formations or units, entry)
  end
  return { name = name, faction = lines.faction, units = units, formations = formations }
end

--- Opens a battle of "west" against "east" (if given), by default on 30 by 30 of grass with dice off.
--- A line is "NAME TYPE X,Y [FACING] [stance]"; with "type=count" words added it is a formation.
--- The second result finds units and formations by name.
function stage.open(t, west, east, settings)
  local scenario = { dice = false, sides = { side("west", west), east and side("east", east) or nil } }
  for field, value in pairs(settings or {}) do scenario[field] = value end
  scenario.size = scenario.size or not scenario.terrain and { 30, 30 } or nil
  local battle = t:battle(scenario)
  local function find(_, name) return battle:unit(name) or battle:formation(name) end
  return battle, setmetatable({}, { __index = find })
end

--- Opens a drill ground with a row of loose units of these types, and gives the units too.
function stage.muster(t, types, faction)
  local lines = { faction = faction }
  for kind in types:gmatch("%S+") do
    lines[#lines + 1] = string.format("u%d %s %d,10", #lines + 1, kind, #lines + 10)
  end
  local battle = stage.open(t, lines)
  return battle, battle:units()
end

function stage.at(place) return place.x .. "," .. place.y end

local function words(list, describe, sorted)
  local result = {}
  for i, item in ipairs(list) do result[i] = describe(item) end
  if sorted then table.sort(result) end
  return table.concat(result, " ")
end

function stage.places(list) return words(list, stage.at) end
function stage.area(list) return words(list, stage.at, true) end
function stage.names(list) return words(list, function(actor) return actor.name end) end

--- The type in each slot, in fill order, with "-" for an empty one.
function stage.seats(formation)
  return words(formation:slots(), function(slot) return slot.unit and slot.unit.type:match(":(.+)") or "-" end)
end

function stage.dressed(formation)
  for _, slot in ipairs(formation:slots()) do
    if slot.unit and stage.at(slot.unit) ~= stage.at(slot) then return false end
  end
  return true
end

--- "ok", or the code of a refusal, which must come with a message.
function stage.verdict(result, code, message)
  if result then return "ok" end
  assert(type(message) == "string" and message ~= "", "a refusal needs a message")
  return code
end

--- Waits for the actor's turn in a phase, and plays a command that must be accepted.
function stage.act(battle, actor, phase, command)
  battle:skip_to(actor, phase)
  local ok, code, message = battle:play(command)
  if not ok then error("refused with " .. code .. ": " .. message, 2) end
end

--- Waits for the actor's turn in a phase, and gives the verdict on a command without playing it.
function stage.ask(battle, actor, phase, command)
  battle:skip_to(actor, phase)
  return stage.verdict(battle:check(command))
end

--- Everyone passes until the next turn begins.
function stage.next_turn(battle)
  local turn = battle.turn
  while battle.turn == turn and not battle.over do assert(battle:play({})) end
end

function stage.fails(text, run, ...)
  local ok, problem = pcall(run, ...)
  if ok then error("expected an error about " .. text, 2) end
  if not problem:find(text, 1, true) then error("expected an error about " .. text .. ", got " .. problem, 2) end
end

return stage
