-- Getting a body onto the flank or the rear of an enemy whose front is held.
local geometry = require("general.geometry")
local moves = require("general.moves")

local flanking = {}

-- An opening that is more turns away than this will have closed.
local MOST_TURNS = 3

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
      enemy = enemy, hand = -1, facing = battle:turned(enemy.facing, 2),
      place = geometry.tile_of(box, box.left - 1, middle),
    },
    {
      enemy = enemy, hand = 1, facing = battle:turned(enemy.facing, -2),
      place = geometry.tile_of(box, box.right + 1, middle),
    },
    {
      enemy = enemy, hand = 0, facing = enemy.facing,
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
  for _, unit in ipairs(battle:units_near(battle:step(opening.place, opening.facing, -1), 1)) do
    local other = unit.formation
    if other and other ~= opening.enemy.formation and not battle:allied(unit.side, field.side) then return false end
  end
  return true
end

--- The opening that a body gains most by, for the time that it takes to get there.
---@param field acies.Field
---@param body acies.Body
---@return acies.Opening?
function flanking.best_opening(field, body)
  local best = nil
  local most = 0
  for _, enemy in ipairs(field.enemies) do
    local is_near = geometry.gap(body, enemy) <= MOST_TURNS * body.steps
    if enemy.formation and enemy.held and is_near then
      for _, opening in ipairs(openings_on(field.battle, enemy)) do
        local turns = geometry.distance(body, opening.place) / body.steps
        local worth = turns <= MOST_TURNS + 1 and math.sqrt(enemy.worth) / (0.5 + turns) or 0
        if worth > most and has_room(field, body, opening) then
          best = opening
          most = worth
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
  if ahead >= 0 and math.abs(right) <= 1.5 and (formation.facing == opening.facing or ahead >= 3) then
    moves.attack(body, opening.enemy, opening.facing)
    return opening.hand == 0 and "striking their rear" or "striking their flank"
  end
  -- A body that brushed past the corner would be drawn into the fight there.
  local is_far = geometry.distance(formation, opening.place) > formation:steps()
  moves.go(field, body, geometry.offset(opening.place, opening.facing, is_far and -1 or 0, 0), opening.facing)
  return "going round their flank"
end

return flanking
