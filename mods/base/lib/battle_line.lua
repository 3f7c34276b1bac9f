-- Formations that stand side by side under one stance are a battle line. They advance together and as they were drawn
-- up, each takes the enemy opposite, and one that has nobody opposite turns inward once it is level with the fight.
local front = require("lib.front")
local stored = require("lib.stored")

local battle_line = {}

-- Neighbours have at most this many empty files between them, and their fronts are at most this far apart.
local WIDEST_GAP = 8
local DEEPEST_STEP = 6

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
  local rear, foremost = formation:frontage(battle:turned(facing, -2))
  return { formation = formation, left = left, right = right, rear = rear, front = foremost }
end

--- The files that two footprints share. Below 0, it is the gap between them.
---@param one acies.Footprint
---@param other acies.Footprint
---@return integer
local function overlap(one, other)
  return math.min(one.right, other.right) - math.max(one.left, other.left) + 1
end

--- The lines, from left to right, of the friends who share a formation's stance and facing.
---@param battle acies.Battle
---@param like acies.Formation
---@return acies.Footprint[][]
local function lines_of(battle, like)
  local facing = like.facing
  local members = {}
  for _, formation in ipairs(battle:formations()) do
    local is_alike = formation.facing == facing and formation.stance == like.stance and not formation.current_order
    local can_fight = is_alike and formation.can_attack and formation.commander.weapon
    if can_fight and battle:allied(formation.side, like.side) then
      members[#members + 1] = footprint(battle, formation, facing)
    end
  end
  table.sort(members, function(one, other)
    if one.left ~= other.left then return one.left < other.left end
    return one.formation.id < other.formation.id
  end)
  local lines = {}
  for _, member in ipairs(members) do
    local own_line = nil
    for _, line in ipairs(lines) do
      local shared = overlap(line[#line], member)
      if shared <= 1 and shared >= -WIDEST_GAP and math.abs(line[#line].front - member.front) <= DEEPEST_STEP then
        own_line = line
        break
      end
    end
    if own_line then table.insert(own_line, member) else table.insert(lines, { member }) end
  end
  return lines
end

--- The nearest enemy that is straight ahead. Of those that are about as near, the one that covers most of its front.
---@param member acies.Footprint
---@param enemies acies.Footprint[]
---@return acies.Formation?
local function opposite_of(member, enemies)
  local best = nil
  local least = math.huge
  for _, enemy in ipairs(enemies) do
    local shared = overlap(member, enemy)
    local distance = enemy.rear - member.front - 4 * shared / (member.right - member.left + 1)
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
  local at_left = left - line[1].left
  local at_right = right - line[#line].right
  if at_left * at_right <= 0 then return 0 end
  return at_left > 0 and math.min(at_left, at_right) or math.max(at_left, at_right) --[[@as integer]]
end

--- Where a formation should have been by now. One that rough ground has held back has that to make up.
---@param battle acies.Battle
---@param formation acies.Formation
---@param place acies.LinePlace?
---@return acies.Tile
local function due_at(battle, formation, place)
  local is_behind = place and place.turn == battle.turn - 1 and not place.is_joined
    and battle:distance(formation, place) <= DEEPEST_STEP
  local from = is_behind and place or formation
  return { x = from.x, y = from.y }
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
  local steps = math.max(pace.melee < math.huge and pace.melee or pace.missile, 1) --[[@as integer]]
  -- A diagonal step to the side costs a step ahead.
  local sidesteps = #facing == 1 and steps or math.floor(steps / 2)
  local drift = math.max(-sidesteps, math.min(drift_of(line, enemies), sidesteps))
  local onward = #facing == 1 and steps or steps - math.abs(drift)
  for i, member in ipairs(line) do
    local formation = member.formation
    local goal = is_joined and battle:step(formation, facing, formation:steps())
      or battle:step(battle:step(due[i], facing, onward), battle:turned(facing, 2), drift)
    local opposite = opposite_of(member, enemies)
    places[formation] = { turn = battle.turn, x = goal.x, y = goal.y, opposite = opposite, is_joined = is_joined }
  end
end

--- The first of a line to move works out everybody's places, so that they all go by the same picture.
---@param battle acies.Battle
---@param formation acies.Formation
---@return acies.LinePlace?
local function place_of(battle, formation)
  local places = stored(battle, "line_places")
  local drawn_up = stored(battle, "lines_drawn_up")
  local key = formation.side .. " " .. formation.facing .. " " .. formation.stance
  local place = places[formation]
  if place and place.turn == battle.turn then return place end
  if drawn_up[key] == battle.turn then return nil end
  drawn_up[key] = battle.turn
  local enemies = nil
  for _, line in ipairs(lines_of(battle, formation)) do
    local first = places[line[1].formation]
    if #line > 1 and not (first and first.turn == battle.turn) then
      if not enemies then
        enemies = {}
        for _, other in ipairs(battle:formations()) do
          if not battle:allied(other.side, formation.side) and battle:sees(formation.side, other.commander) then
            enemies[#enemies + 1] = footprint(battle, other, formation.facing)
          end
        end
      end
      advance(battle, line, enemies, places)
    end
  end
  place = places[formation]
  return place and place.turn == battle.turn and place or nil
end

--- The enemy formation that a formation of a line is to take on, and the distance between their fronts.
---@param battle acies.Battle
---@param formation acies.Formation
---@return acies.Formation?, integer?
function battle_line.opposite(battle, formation)
  local place = place_of(battle, formation)
  local opposite = place and place.opposite
  if not (opposite and opposite.alive) then return nil end
  local gap = footprint(battle, opposite, formation.facing).rear - footprint(battle, formation, formation.facing).front
  -- On a diagonal the ranks of two fronts need not mesh, which may take one step more.
  return opposite, math.max(gap, 1) + (#formation.facing == 2 and 1 or 0)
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
    if to_go <= 1 then return nil end
    if to_go < battle:distance(formation, goal) then goal = battle:step(formation, facing, to_go) end
  elseif not place.opposite and front.angle(battle:direction(formation, aim) or facing, facing) > 1 then
    return nil
  end
  -- Where the ground bars the way ahead, each formation has to find its own.
  local beyond = battle:step(goal, facing, 2)
  local way = battle:connected(formation, goal) and battle:path(formation, beyond)
  if not way or #way > battle:distance(formation, beyond) + 2 then return nil end
  return { attack_area = goal, radius = 0, facing = facing }
end

return battle_line
