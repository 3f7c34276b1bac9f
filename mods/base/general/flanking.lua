-- Getting a body onto the flank or the rear of an enemy whose front is held.
local facings = require("lib.facings")
local geometry = require("general.geometry")
local moves = require("general.moves")
local register_numbers = require("lib.numbers")

local flanking = {}

local numbers = register_numbers("General's flanking", "flanking", {
  most_turns = { 3, "A body looks for openings on enemies who are at most this many turns away.", max = 100 },
  turns_to_go_round = { 1, "The opening itself may be this many turns farther away.", max = 100 },
  turns_to_strike = {
    0.5, "This is added to the turns to an opening, so that a near one does not score without limit.",
    min = 0.1, max = 100,
  },
  lined_up = { 1.5, "A body strikes once it is at most this far to the side of the opening." },
  room_to_wheel = { 3, "A body that has to wheel before it strikes needs this much room." },
  aim_short = { 1, "From far off, a body aims this many tiles short of the opening.", whole = true, max = 20 },
})

-- The `hand` of an opening that is on neither flank.
local REAR = 0

--- A place from which to strike an enemy.
---@class acies.Opening
---@field enemy acies.Body
---@field hand integer His side that is struck: 1 for the right, -1 for the left and 0 for the rear.
---@field place acies.Tile
---@field facing acies.Facing

---@param battle acies.Battle
---@param enemy acies.Body
---@return acies.Opening[]
local function openings_on(battle, enemy)
  local box = geometry.box(battle, enemy.formation --[[@as acies.Formation]], enemy.facing)
  local middle = math.floor((box.rear + box.front) / 2)
  return {
    {
      enemy = enemy, hand = geometry.LEFT, facing = battle:turned(enemy.facing, facings.QUARTER_TURN),
      place = geometry.tile_of(box, box.left - 1, middle),
    },
    {
      enemy = enemy, hand = geometry.RIGHT, facing = battle:turned(enemy.facing, -facings.QUARTER_TURN),
      place = geometry.tile_of(box, box.right + 1, middle),
    },
    {
      enemy = enemy, hand = REAR, facing = enemy.facing,
      place = geometry.tile_of(box, (box.left + box.right) / 2, box.rear - 1),
    },
  }
end

--- Whether a body could stand there without another enemy at its back.
---@param field acies.Field
---@param body acies.Body
---@param opening acies.Opening
---@return boolean
local function has_room(field, body, opening)
  local battle = field.battle
  if not battle:connected(body.sample, opening.place) then return false end

  local behind = battle:step(opening.place, opening.facing, -1)
  for _, unit in ipairs(battle:units_near(behind, 1)) do
    local other = unit.formation
    if other and other ~= opening.enemy.formation and not battle:allied(unit.side, field.side) then
      return false
    end
  end
  return true
end

--- What an opening is worth to a body: more for a large enemy, and less for a long way.
---@param body acies.Body
---@param opening acies.Opening
---@return number
local function score_of(body, opening)
  local turns = geometry.distance(body, opening.place) / body.steps
  if turns <= numbers.most_turns + numbers.turns_to_go_round then
    return math.sqrt(opening.enemy.worth) / (numbers.turns_to_strike + turns)
  end
  return 0
end

--- The opening that a body gains most by, for the time that it takes to get there.
---@param field acies.Field
---@param body acies.Body
---@return acies.Opening?
function flanking.best_opening(field, body)
  local best = nil
  local best_score = 0
  local reach = numbers.most_turns * body.steps
  for _, enemy in ipairs(field.enemies) do
    local is_near = geometry.gap(body, enemy) <= reach
    if enemy.formation and enemy.held and is_near then
      for _, opening in ipairs(openings_on(field.battle, enemy)) do
        local score = score_of(body, opening)
        if score > best_score and has_room(field, body, opening) then
          best = opening
          best_score = score
        end
      end
    end
  end
  return best
end

--- Gives this turn's order for an opening, and returns its reason.
---@param field acies.Field
---@param body acies.Body
---@param opening acies.Opening
---@return string
function flanking.take(field, body, opening)
  local formation = body.formation --[[@as acies.Formation]]
  local ahead, right = geometry.relative(formation, opening.facing, opening.place)
  local is_lined_up = ahead >= 0 and math.abs(right) <= numbers.lined_up
  local can_face_it = formation.facing == opening.facing or ahead >= numbers.room_to_wheel
  if is_lined_up and can_face_it then
    moves.attack(body, opening.enemy, opening.facing)
    return opening.hand == REAR and "striking their rear" or "striking their flank"
  end

  -- From far off it aims short, since a body that brushed past the corner would be drawn into the fight there.
  local is_far = geometry.distance(formation, opening.place) > formation:steps()
  local short_by = is_far and numbers.aim_short or 0
  local goal = geometry.offset(opening.place, opening.facing, -short_by, 0)
  moves.go(field, body, goal, opening.facing)
  return "going round their flank"
end

return flanking
