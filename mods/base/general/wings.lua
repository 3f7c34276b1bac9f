-- A wing is a small party from the end of a body of the line. It keeps beside that body, clear of the enemy who comes
-- at it, and falls on his flank once he is held.
local geometry = require("general.geometry")
local ground = require("general.ground")
local maths = require("lib.maths")
local moves = require("general.moves")
local register_numbers = require("lib.numbers")
local roles = require("general.roles")
local shapes = require("general.shapes")

local wings = {}

local numbers = register_numbers("General's wings", "wings", {
  fewest = { 4, "A wing has at least this many men.", whole = true, min = 2 },
  least_share = { 0.15, "A wing has at least this share of its body's men.", max = 0.5 },
  most_share = { 0.34, "A wing has at most this share of its body's men.", max = 0.5 },
  clearance = { 2.5, "A wing keeps this many empty files between itself and its body.", max = 50 },
  hang_back = { 0.5, "A wing hangs this far back from its body.", max = 50 },
  needs_room = { 3, "A body gives up a wing only with this many empty files beside it." },
  most_room = { 10, "At most this many empty files beside a body are counted.", whole = true, max = 50 },
  rejoin_within = {
    12, "With the enemy this near, a wing that has nothing to do goes back into its line.", whole = true,
  },
  too_near_to_split = { 4, "No wing is made with the enemy this near.", whole = true },
  level_within = { 6, "A friend who is less than this far ahead or behind is level with a body." },
  most_widening = { 5, "A wing goes out by at most this much more to clear a wider enemy.", max = 50 },
  end_overlap = { 1.5, "A wing may overlap the end of a wider enemy by this much.", max = 50 },
  open_ahead = { 3, "A wing needs this many open tiles ahead of its place.", whole = true, max = 30 },
  chase_margin = {
    2, "A wing is let loose with its body if the enemy is more than this far beyond a turn's advance.", whole = true,
  },
  safe_turns = { 2, "A wing is let loose only if melee troops are more than this many of its turns away.", max = 100 },
})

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
    if record and body_of[record.main] then
      standing[body] = { main = body_of[record.main], hand = record.hand }
    end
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
  local most_room = numbers.most_room
  local level_within = numbers.level_within
  local room = most_room
  while room > 0 do
    local farthest = geometry.offset(body, body.facing, 0, hand * (body.half_width + room))
    local is_on_the_map = field.battle:terrain(farthest) ~= nil
    if is_on_the_map then break end
    room = room - 1
  end

  for _, other in ipairs(field.own) do
    local ahead, right = geometry.relative(body, body.facing, other)
    if hand * right > 0 and math.abs(ahead) < level_within then
      local gap = hand * right - body.half_width - other.half_width
      local given = other.formation and memory.wings_given[other.formation]
      local is_taken = given and given.hand == -hand and gap < most_room
      room = math.min(room, is_taken and 0 or gap)
    end
  end
  return room
end

--- Forms the men at one end of a body into a wing. Nil if no shape will take so few.
---@param field acies.Field
---@param body acies.Body
---@param hand integer
---@return acies.Formation?
local function split_off(field, body, hand)
  local fighters = {}
  local outward = {}
  for _, unit in ipairs(body.units) do
    local _, right = geometry.relative(body, body.facing, unit)
    local tie_break = unit.id / 1e6
    outward[unit] = hand * right + tie_break
    if unit.type == body.sample.type then fighters[#fighters + 1] = unit end
  end
  table.sort(fighters, function(one, other) return outward[one] > outward[other] end)

  local fewest = math.max(numbers.fewest, math.ceil(numbers.least_share * #body.units))
  local most = math.min(numbers.most_share * #body.units, #fighters / 2)
  for size = fewest, most do
    local party = { unpack(fighters, 1, size) }
    local form = shapes.best_for(field, body, party)
    if form and form.seated == size then
      return field.battle:form(form.type, party, { facing = body.facing })
    end
  end
end

--- Whether a body is fit to give up a wing, and has given fewer than `each`.
---@param memory acies.Memory
---@param body acies.Body
---@param each integer
---@return boolean
local function can_give_wing(memory, body, each)
  local formation = body.formation
  if not formation or memory.wings[formation] then return false end
  if body.held or body.gap <= numbers.too_near_to_split then return false end
  if body.branch ~= "foot" and body.branch ~= "horse" then return false end

  local given = memory.wings_given[formation]
  return not given or given.count < each
end

--- The side of a body that has more room. If they have the same, it is the side away from the army's middle.
---@param field acies.Field
---@param memory acies.Memory
---@param body acies.Body
---@return integer
local function roomier_hand(field, memory, body)
  local on_right = room_beside(field, memory, body, geometry.RIGHT)
  local on_left = room_beside(field, memory, body, geometry.LEFT)
  if on_right > on_left then return geometry.RIGHT end
  if on_left > on_right then return geometry.LEFT end

  local _, right = geometry.relative(field.ours, body.facing, body)
  return right < 0 and geometry.LEFT or geometry.RIGHT
end

--- Tries to make a body's next wing, and returns whether it did. A failure counts too, so it is not tried every turn.
---@param field acies.Field
---@param memory acies.Memory
---@param body acies.Body
---@return boolean
local function give_wing(field, memory, body)
  local main = body.formation --[[@as acies.Formation]]
  local given = memory.wings_given[main]
  local hand = given and -given.hand or roomier_hand(field, memory, body)
  local count = given and given.count or 0
  memory.wings_given[main] = { count = count + 1, hand = hand }
  if room_beside(field, memory, body, hand) < numbers.needs_room then return false end

  local wing = split_off(field, body, hand)
  if not wing then return false end
  memory.wings[wing] = { main = main, hand = hand }

  -- The men who are left close their ranks, and keep the front that they had.
  if main.alive then
    main:become(main.type)
    shapes.fit_front(main, 2 * body.half_width)
  end
  return true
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
    if can_give_wing(memory, body, each) then
      local made_one = give_wing(field, memory, body)
      if made_one then has_split = true end
    end
  end
  return has_split
end

--- Where a wing should be: clear of the end of its main body, and of the enemy whom that is to meet.
---@param body acies.Body
---@param wing acies.Wing
---@param anchor acies.Somewhere Where the main body will be.
---@param facing acies.Facing
---@param enemy acies.Body?
---@return acies.Tile
local function place_beside(body, wing, anchor, facing, enemy)
  local left, right = wing.main.formation:frontage()
  local edge = (right - left) / 2
  if enemy then
    local _, across = geometry.relative(anchor, facing, enemy)
    local enemy_edge = wing.hand * across + enemy.half_width - numbers.end_overlap
    edge = maths.clamp(enemy_edge, edge, edge + numbers.most_widening)
  end

  local aside = edge + numbers.clearance + body.half_width
  return geometry.offset(anchor, facing, -numbers.hang_back, wing.hand * aside)
end

--- Whether a wing should go back into its line, since the enemy is near and it has no flank to get at.
---@param field acies.Field
---@param station acies.Station The wing's own.
---@param main acies.Body
---@return boolean
local function should_rejoin(field, station, main)
  local body = station.body
  if main.gap > numbers.rejoin_within or body.held or main.held then return false end

  local enemy = main.nearest
  local is_loose_foot = enemy and not enemy.formation and enemy.branch == "foot"
  if enemy and is_loose_foot and #enemy.units > #body.units then return true end
  return ground.is_barred(field, station.place, station.facing, numbers.open_ahead)
end

--- Gives a wing its order, and returns the reason.
---@param field acies.Field
---@param body acies.Body
---@param wing acies.Wing
---@param station acies.Station That of its main body.
---@param anchor acies.Tile? Where that is going this turn.
---@return string
function wings.lead(field, body, wing, station, anchor)
  local main = wing.main
  local formation = main.formation --[[@as acies.Formation]]
  local facing = anchor and station.facing or formation.facing
  local place = place_beside(body, wing, anchor or formation, facing, station.opposite)
  local own_station = { body = body, role = "wing", place = place, facing = facing, orders = station.orders }

  if should_rejoin(field, own_station, main) then
    for _, unit in ipairs(body.units) do
      formation:join(unit)
    end
    return "rejoining its line: there is no flank to get at"
  end

  -- When its main body has been let loose on a distant enemy, the wing goes too, unless it is threatened.
  local is_main_chasing = not anchor and not main.held and main.gap > main.steps + numbers.chase_margin
  if is_main_chasing and body.threat > numbers.safe_turns * body.steps then return moves.free(body) end

  local reason = roles.wing(field, own_station)
  return reason
end

return wings
