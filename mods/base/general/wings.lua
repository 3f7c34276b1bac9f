-- A wing is a small party from the end of a body of the line. It keeps beside that body, clear of the enemy who comes
-- at it, and falls on his flank once he is held.
local geometry = require("general.geometry")
local ground = require("general.ground")
local moves = require("general.moves")
local roles = require("general.roles")
local shapes = require("general.shapes")

local wings = {}

-- A wing has the fewest men who can form up, but no fewer than so many, and between these shares of its body.
local FEWEST = 4
local LEAST_SHARE = 0.15
local MOST_SHARE = 0.34
-- The empty files between it and its body, and how far it hangs back.
local CLEARANCE = 2.5
local HANG_BACK = 0.5
-- The empty files that there must be beside a body for it to give up a wing, and the most that are counted.
local NEEDS_ROOM = 3
local MOST_ROOM = 10
-- With the enemy this near, a wing that has nothing to do goes back into its line.
local REJOIN_WITHIN = 12

---@class acies.Wing
---@field main acies.Body
---@field hand integer 1 for the right of its body, and -1 for the left.

--- The wings whose bodies still stand.
---@param field acies.Field
---@param memory acies.Memory
---@return table<acies.Body, acies.Wing>
function wings.standing(field, memory)
  local body_of = {}
  for _, body in ipairs(field.own) do
    if body.formation then body_of[body.formation] = body end
  end
  local standing = {}
  for _, body in ipairs(field.own) do
    local record = body.formation and memory.wings[body.formation]
    if record and body_of[record.main] then standing[body] = { main = body_of[record.main], hand = record.hand } end
  end
  return standing
end

--- The empty files on one side of a body, up to the nearest friend who is level with it. A gap has no room for two
--- wings.
---@param field acies.Field
---@param memory acies.Memory
---@param body acies.Body
---@param hand integer
---@return number
local function room_beside(field, memory, body, hand)
  ---@type number
  local room = MOST_ROOM
  while room > 0 and not field.battle:terrain(geometry.offset(body, body.facing, 0, hand * (body.half_width + room))) do
    room = room - 1
  end
  for _, other in ipairs(field.own) do
    local ahead, right = geometry.relative(body, body.facing, other)
    if hand * right > 0 and math.abs(ahead) < 6 then
      local gap = hand * right - body.half_width - other.half_width
      local given = other.formation and memory.wings_given[other.formation]
      local is_taken = given and given.hand == -hand and gap < MOST_ROOM
      room = math.min(room, is_taken and 0 or gap)
    end
  end
  return room
end

---@param field acies.Field
---@param body acies.Body
---@param hand integer
---@return acies.Formation?
local function split_off(field, body, hand)
  local fighters = {}
  local outward = {}
  for _, unit in ipairs(body.units) do
    local _, right = geometry.relative(body, body.facing, unit)
    outward[unit] = hand * right + unit.id / 1e6
    if unit.type == body.sample.type then fighters[#fighters + 1] = unit end
  end
  table.sort(fighters, function(one, other) return outward[one] > outward[other] end)
  local fewest = math.max(FEWEST, math.ceil(LEAST_SHARE * #body.units))
  for size = fewest, math.min(MOST_SHARE * #body.units, #fighters / 2) do
    local party = { unpack(fighters, 1, size) }
    local form = shapes.best_for(field, body, party)
    if form and form.seated == size then return field.battle:form(form.type, party, { facing = body.facing }) end
  end
end

--- Gives each body of the line a wing on the side where it has most room, or one on each side. Returns whether any
--- was made.
---@param field acies.Field
---@param memory acies.Memory
---@param each integer
---@return boolean
function wings.detach(field, memory, each)
  local has_split = false
  for _, body in ipairs(field.own) do
    local main = body.formation
    local can_split = main and not memory.wings[main] and not body.held and body.gap > 4
    local given = main and memory.wings_given[main]
    if main and can_split and (body.arm == "foot" or body.arm == "horse") and (not given or given.count < each) then
      local _, right = geometry.relative(field.ours, body.facing, body)
      local roomier = room_beside(field, memory, body, 1) - room_beside(field, memory, body, -1)
      local hand = given and -given.hand or (roomier ~= 0 and roomier or right) < 0 and -1 or 1
      memory.wings_given[main] = { count = given and given.count + 1 or 1, hand = hand }
      local wing = room_beside(field, memory, body, hand) >= NEEDS_ROOM and split_off(field, body, hand)
      if wing then
        memory.wings[wing] = { main = main, hand = hand }
        if main.alive then
          main:become(main.type)
          shapes.fit_front(main, 2 * body.half_width)
        end
        has_split = true
      end
    end
  end
  return has_split
end

--- Gives a wing its order, and returns the reason.
---@param field acies.Field
---@param body acies.Body
---@param wing acies.Wing
---@param station acies.Station That of its main body.
---@param anchor acies.Tile? Where that is going this turn.
---@return string
function wings.lead(field, body, wing, station, anchor)
  local main = wing.main.formation --[[@as acies.Formation]]
  local facing = anchor and station.facing or main.facing
  local left, right = main:frontage()
  local edge = (right - left) / 2
  local enemy = station.opposite
  if enemy then
    local _, across = geometry.relative(anchor or main, facing, enemy)
    edge = math.max(edge, math.min(wing.hand * across + enemy.half_width - 1.5, edge + 5))
  end
  local aside = edge + CLEARANCE + body.half_width
  local place = geometry.offset(anchor or main, facing, -HANG_BACK, wing.hand * aside)
  local nearest = wing.main.nearest
  local is_crowd = nearest and not nearest.formation and nearest.arm == "foot" and #nearest.units > #body.units
  local has_no_flank = is_crowd or ground.is_barred(field, place, facing, 3)
  if has_no_flank and wing.main.gap <= REJOIN_WITHIN and not body.held and not wing.main.held then
    for _, unit in ipairs(body.units) do main:join(unit) end
    return "rejoining its line: there is no flank to get at"
  end
  local is_chasing = not anchor and not wing.main.held and wing.main.gap > wing.main.steps + 2
  if is_chasing and body.threat > 2 * body.steps then return moves.free(body) end
  return (roles.wing(field, { body = body, role = "wing", place = place, facing = facing, orders = station.orders }))
end

return wings
