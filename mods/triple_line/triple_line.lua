-- The Roman passage of lines. Three lines stand one behind another. When the first is worn it withdraws through the
-- others, and the second takes up the fight.
local aggressive = require("base:stances.aggressive")
local layout = require("base:lib.layout")
local tactics = require("base:lib.tactics")

local RANKS = 2
-- The tiles from the front of one line to the front of the next. They keep close, since a withdrawal is slow.
local SPACING = 2

acies.register_setting("passage", { description = "A worn line withdraws through those behind it.", default = true })
acies.register_setting("tired_at", { description = "A line is worn at this much fatigue.", default = 0.3, min = 0 })

acies.register_status("tired", { description = "Comes from an older save, and soon wears off." })

acies.register_formation("triple_line", {
  description = "One of three Roman lines, which take turns at the front.",
  min = 6, classes = { "foot_sword", "foot_spear" }, factions = { "roman" }, stance = "take_turns",
  bonus = { melee_armour = 0.7 }, penalty = { speed = 0.1 },
  layout = function(roster) return layout.deal(layout.line(roster, RANKS), roster) end,
})

--- The other lines that stand before a line and behind it, each list with the nearest first.
---@param battle acies.Battle
---@param line acies.Formation
---@return acies.Formation[] before, acies.Formation[] behind
local function other_lines(battle, line)
  local before = {}
  local behind = {}
  local left, right = line:frontage()
  local forward = battle:step({ 0, 0 }, line.facing)
  for _, other in ipairs(battle:formations(line.side)) do
    local other_left, other_right = other:frontage(line.facing)
    local shares_files = other_left <= right and other_right >= left
    if other ~= line and other.stance == line.stance and shares_files then
      local ahead = (other.x - line.x) * forward.x + (other.y - line.y) * forward.y
      table.insert(ahead > 0 and before or behind, other)
    end
  end

  local function is_nearer(one, other) return battle:distance(line, one) < battle:distance(line, other) end
  table.sort(before, is_nearer)
  table.sort(behind, is_nearer)
  return before, behind
end

---@param line acies.Formation
---@return boolean
local function is_worn(line)
  return line:meter("fatigue") >= acies.setting("tired_at") or line.commander:has_status("wavering")
end

---@param battle acies.Battle
---@param line acies.Formation
---@return acies.Command?
local function move_line(battle, line)
  local before, behind = other_lines(battle, line)
  local relief = behind[1]
  if relief and acies.setting("passage") and is_worn(line) and not is_worn(relief) then
    local passage = { withdraw = battle:step(relief, line.facing, -SPACING) }
    if battle:check(passage) then return tactics.because(battle, line, "withdrawing through the next line", passage) end
  end

  local _, distance = line:nearest_enemy()
  if not before[1] or distance == 1 then return aggressive.move(battle, line) end

  -- It follows the line before it, but does not give way when that one comes back.
  local steps = math.max(battle:distance(line, before[1]) - SPACING, 0)
  local follow = { attack_area = before[1], radius = 0, advance = steps, facing = line.facing }
  return tactics.because(battle, line, "waiting for its turn", follow)
end

acies.register_stance("take_turns", {
  description = "Waits behind the line before it, fights when it is first, and withdraws when it is worn.",
  move = function(battle, actor)
    if actor.kind == "unit" then return aggressive.move(battle, actor) end
    return move_line(battle, actor --[[@as acies.Formation]])
  end,
  attack = tactics.strike,
})
