-- Formations that stand side by side under one stance are a battle line. They advance together and as they were drawn
-- up, each takes the enemy opposite, and one that has nobody opposite turns inward once it is level with the fight.
local facings = require("lib.facings")
local front = require("lib.front")
local maths = require("lib.maths")
local register_numbers = require("lib.numbers")
local stored = require("lib.stored")

local battle_line = {}

local numbers = register_numbers("Battle line", "battle_line", {
  widest_gap = { 8, "Neighbours in a line have at most this many empty files between them.", whole = true },
  most_overlap = { 1, "Neighbours in a line share at most this many files.", whole = true },
  deepest_step = { 6, "The fronts of neighbours in a line are at most this far apart.", whole = true },
  full_cover_bonus = {
    4, "An enemy who covers all of a formation's front counts as this many tiles nearer.", max = 100,
  },
  level_within = {
    1, "A formation with nobody opposite turns inward this near to being level with the enemy.", whole = true,
  },
  look_ahead = {
    2, "A formation keeps in line only if the way is open this far past its goal.", whole = true, max = 20,
  },
  longest_detour = {
    2, "A formation leaves its line if its way ahead needs a detour of more steps than this.", whole = true,
  },
})

--- Where a formation stands, in tiles across and along some facing.
---@class acies.Footprint
---@field formation acies.Formation
---@field left integer
---@field right integer
---@field rear integer
---@field front integer

--- A formation's part in its line, for one turn.
---@class acies.LinePlace
---@field turn integer
---@field x integer Where its anchor is to be.
---@field y integer
---@field opposite? acies.Formation
---@field is_joined boolean Whether some of the line is fighting.

---@param battle acies.Battle
---@param formation acies.Formation
---@param facing acies.Facing
---@return acies.Footprint
local function footprint(battle, formation, facing)
  local left, right = formation:frontage(facing)
  local rear, foremost = formation:frontage(battle:turned(facing, -facings.QUARTER_TURN))
  return { formation = formation, left = left, right = right, rear = rear, front = foremost }
end

--- The files that two footprints share. Below 0, it is the gap between them.
---@param one acies.Footprint
---@param other acies.Footprint
---@return integer
local function overlap(one, other)
  return math.min(one.right, other.right) - math.max(one.left, other.left) + 1
end

--- Whether a formation could stand in one line with `like`: an armed ally with its stance and facing, and no order.
---@param battle acies.Battle
---@param formation acies.Formation
---@param like acies.Formation
---@return boolean
local function can_line_up(battle, formation, like)
  if formation.facing ~= like.facing or formation.stance ~= like.stance then return false end
  if formation.current_order then return false end
  if not formation.can_attack or not formation.commander.weapon then return false end
  return battle:allied(formation.side, like.side)
end

--- The first line whose right end a formation stands next to.
---@param lines acies.Footprint[][]
---@param member acies.Footprint
---@return acies.Footprint[]?
local function line_beside(lines, member)
  local most_overlap = numbers.most_overlap
  local widest_gap = numbers.widest_gap
  local deepest_step = numbers.deepest_step
  for _, line in ipairs(lines) do
    local neighbour = line[#line]
    local shared = overlap(neighbour, member)
    local is_beside = shared <= most_overlap and shared >= -widest_gap
    if is_beside and math.abs(neighbour.front - member.front) <= deepest_step then return line end
  end
  return nil
end

--- The lines, from left to right, of the friends who share a formation's stance and facing.
---@param battle acies.Battle
---@param like acies.Formation
---@return acies.Footprint[][]
local function lines_of(battle, like)
  local members = {}
  for _, formation in ipairs(battle:formations()) do
    if can_line_up(battle, formation, like) then
      members[#members + 1] = footprint(battle, formation, like.facing)
    end
  end
  table.sort(members, function(one, other)
    if one.left ~= other.left then return one.left < other.left end
    return one.formation.id < other.formation.id
  end)

  local lines = {}
  for _, member in ipairs(members) do
    local line = line_beside(lines, member)
    if line then
      table.insert(line, member)
    else
      table.insert(lines, { member })
    end
  end
  return lines
end

--- The nearest enemy that is straight ahead. Of several that are about as near, it takes the one that covers most.
---@param member acies.Footprint
---@param enemies acies.Footprint[]
---@return acies.Formation?
local function opposite_of(member, enemies)
  local best = nil
  local least = math.huge
  local full_cover_bonus = numbers.full_cover_bonus
  for _, enemy in ipairs(enemies) do
    local shared = overlap(member, enemy)
    local width = member.right - member.left + 1
    local distance = enemy.rear - member.front - full_cover_bonus * shared / width
    if shared > 0 and enemy.front > member.front and distance < least then
      best = enemy.formation
      least = distance
    end
  end
  return best
end

--- How many files a line must go to its right for the narrower of the two armies to be opposite the wider.
---@param line acies.Footprint[]
---@param enemies acies.Footprint[]
---@return integer
local function drift_of(line, enemies)
  if #enemies == 0 then return 0 end

  local left = math.huge
  local right = -math.huge
  for _, enemy in ipairs(enemies) do
    left = math.min(left, enemy.left)
    right = math.max(right, enemy.right)
  end

  local to_left_end = left - line[1].left
  local to_right_end = right - line[#line].right
  if to_left_end > 0 and to_right_end > 0 then
    return math.min(to_left_end, to_right_end) --[[@as integer]]
  end
  if to_left_end < 0 and to_right_end < 0 then
    return math.max(to_left_end, to_right_end) --[[@as integer]]
  end
  return 0
end

--- Where a formation should have been by now. One that rough ground has held back has that to make up.
---@param battle acies.Battle
---@param formation acies.Formation
---@param place acies.LinePlace?
---@return acies.Tile
local function due_at(battle, formation, place)
  if place and place.turn == battle.turn - 1 and not place.is_joined then
    if battle:distance(formation, place) <= numbers.deepest_step then
      return { x = place.x, y = place.y }
    end
  end
  return { x = formation.x, y = formation.y }
end

--- Divides a turn's steps between going ahead and going to the right.
---@param steps integer
---@param wanted_drift integer
---@param facing acies.Facing
---@return integer ahead, integer right
local function divide_steps(steps, wanted_drift, facing)
  if not facings.is_diagonal(facing) then return steps, maths.clamp(wanted_drift, -steps, steps) end

  -- On a diagonal, each step to the side costs a step ahead.
  local sidesteps = math.floor(steps / 2)
  local drift = maths.clamp(wanted_drift, -sidesteps, sidesteps)
  return steps - math.abs(drift), drift
end

--- Gives each formation of a line its place for this turn.
---@param battle acies.Battle
---@param line acies.Footprint[]
---@param enemies acies.Footprint[]
---@param places table<acies.Formation, acies.LinePlace>
local function advance(battle, line, enemies, places)
  local facing = line[1].formation.facing
  local due = {}
  local is_joined = false
  local pace = { melee = math.huge, missile = math.huge }
  for i, member in ipairs(line) do
    local formation = member.formation
    local weapon = formation.commander.weapon --[[@as acies.Weapon]]
    due[i] = due_at(battle, formation, places[formation])
    pace[weapon] = math.min(pace[weapon], formation:steps() - battle:distance(formation, due[i]))
    is_joined = is_joined or front.is_fighting(formation)
  end

  -- Shooters keep up if they can, but the others do not wait for them.
  local slowest = pace.melee < math.huge and pace.melee or pace.missile
  local steps = math.max(slowest, 1) --[[@as integer]]
  local ahead, right = divide_steps(steps, drift_of(line, enemies), facing)

  for i, member in ipairs(line) do
    local formation = member.formation
    local goal
    if is_joined then
      goal = battle:step(formation, facing, formation:steps())
    else
      local straight_on = battle:step(due[i], facing, ahead)
      goal = battle:step(straight_on, battle:turned(facing, facings.QUARTER_TURN), right)
    end
    local opposite = opposite_of(member, enemies)
    places[formation] = { turn = battle.turn, x = goal.x, y = goal.y, opposite = opposite, is_joined = is_joined }
  end
end

--- The footprints of the enemy formations that a formation's side can see, measured along its facing.
---@param battle acies.Battle
---@param formation acies.Formation
---@return acies.Footprint[]
local function visible_enemies(battle, formation)
  local enemies = {}
  for _, other in ipairs(battle:formations()) do
    if not battle:allied(other.side, formation.side) and battle:sees(formation.side, other.commander) then
      enemies[#enemies + 1] = footprint(battle, other, formation.facing)
    end
  end
  return enemies
end

--- A formation's place, if it was given one this turn.
---@param battle acies.Battle
---@param places table<acies.Formation, acies.LinePlace>
---@param formation acies.Formation
---@return acies.LinePlace?
local function current_place(battle, places, formation)
  local place = places[formation]
  if place and place.turn == battle.turn then return place end
  return nil
end

--- The first of a line to move works out everybody's places, so that they all go by the same picture.
---@param battle acies.Battle
---@param formation acies.Formation
---@return acies.LinePlace?
local function place_of(battle, formation)
  local places = stored(battle, "line_places")
  local place = current_place(battle, places, formation)
  if place then return place end

  local drawn_up = stored(battle, "lines_drawn_up")
  local key = formation.side .. " " .. formation.facing .. " " .. formation.stance
  if drawn_up[key] == battle.turn then return nil end
  drawn_up[key] = battle.turn

  local enemies = nil
  for _, line in ipairs(lines_of(battle, formation)) do
    if #line > 1 and not current_place(battle, places, line[1].formation) then
      enemies = enemies or visible_enemies(battle, formation)
      advance(battle, line, enemies, places)
    end
  end
  return current_place(battle, places, formation)
end

--- The enemy formation that a formation of a line is to take on, and the distance between their fronts.
---@param battle acies.Battle
---@param formation acies.Formation
---@return acies.Formation?, integer?
function battle_line.opposite(battle, formation)
  local place = place_of(battle, formation)
  local opposite = place and place.opposite
  if not opposite or not opposite.alive then return nil end

  local theirs = footprint(battle, opposite, formation.facing)
  local ours = footprint(battle, formation, formation.facing)
  local gap = math.max(theirs.rear - ours.front, 1)
  -- On a diagonal the ranks of two fronts need not mesh, which may take one step more.
  if facings.is_diagonal(formation.facing) then gap = gap + 1 end
  return opposite, gap
end

--- The Attack that keeps a formation in its line on the way to `aim`. Nil if it is in no line, or has to leave it.
---@param battle acies.Battle
---@param formation acies.Formation
---@param aim acies.Place The enemy whom it would make for by itself, or where it would look for one.
---@return acies.Command?
function battle_line.keep(battle, formation, aim)
  local place = place_of(battle, formation)
  if not place then return nil end

  local facing = formation.facing
  local goal = { x = place.x, y = place.y }
  local body = aim.formation
  if body and not place.opposite then
    local ours = footprint(battle, formation, facing)
    local theirs = footprint(battle, body, facing)
    -- It is level with the enemy when their middles are, and it goes no farther than that.
    local to_go = math.floor((theirs.rear + theirs.front - ours.rear - ours.front) / 2)
    if to_go <= numbers.level_within then return nil end
    if to_go < battle:distance(formation, goal) then
      goal = battle:step(formation, facing, to_go)
    end
  elseif not place.opposite and front.angle(battle:direction(formation, aim) or facing, facing) > 1 then
    return nil
  end

  -- Where the ground bars the way ahead, each formation has to find its own.
  if not battle:connected(formation, goal) then return nil end
  local beyond = battle:step(goal, facing, numbers.look_ahead)
  local path = battle:path(formation, beyond)
  if not path or #path > battle:distance(formation, beyond) + numbers.longest_detour then return nil end

  return { attack_area = goal, radius = 0, facing = facing }
end

return battle_line
