-- A short guided battle that teaches move, form and flank. Each lesson is repeated until it has been done.
local LESSONS = {
  "Move: click the Hastati, right-click halfway to the Gauls, and press Enter to end the turn.",
  "Form: drag a box round your loose men in the south, and click Closed Line in the bar below.",
  "March: right-click the marked place, so that your new line goes wide round the Gauls. Press R until it is there.",
  "Flank: select each line and right-click the Gauls. One holds their front while the other strikes. Press R.",
}
local MOVE = 1
local FORM = 2
local MARCH = 3
local FLANK = 4

-- The place to march to, and how near to it counts as there.
local PAST_THE_GAULS = { x = 27, y = 17 }
local NEAR_ENOUGH = 2
local TURNS_BETWEEN_REMINDERS = 2

--- The first lesson that has not been done.
---@param battle acies.Battle
---@return integer?
local function next_lesson(battle)
  local done = battle.storage.lessons or {}
  for lesson = 1, #LESSONS do
    if not done[lesson] then return lesson end
  end
  return nil
end

--- Shows the next lesson, if it is new or it is time for a reminder.
---@param battle acies.Battle
local function teach(battle)
  local lesson = next_lesson(battle)
  if not lesson then return end

  local storage = battle.storage
  if storage.taught ~= lesson or battle.turn >= storage.taught_on + TURNS_BETWEEN_REMINDERS then
    storage.taught = lesson
    storage.taught_on = battle.turn
    battle:message(LESSONS[lesson])
  end
  if lesson == MARCH then
    battle:mark(PAST_THE_GAULS, { label = "March here" })
  end
end

--- Marks a lesson as done, and goes on to the next. Returns false if it had been done already.
---@param battle acies.Battle
---@param lesson integer
---@return boolean
local function complete(battle, lesson)
  battle.storage.lessons = battle.storage.lessons or {}
  if battle.storage.lessons[lesson] then return false end

  battle.storage.lessons[lesson] = true
  teach(battle)
  return true
end

--- Ten swordsmen, scattered in the south-west.
---@return acies.ScenarioUnit[]
local function loose_men()
  local men = {}
  for number = 0, 9 do
    local x = 5 + (number % 5) * 2 - number % 2
    local y = 17 + number % 3
    men[#men + 1] = { type = "swordsman", at = { x, y }, facing = "E" }
  end
  return men
end

acies.register_scenario("first_battle", {
  name = "Your first battle",
  description = "Start here. Learn to move, to form a line, and to strike a flank.",
  objective = "Break the Gauls. Head on, they are too strong for you.",
  group = "Learn", order = 1, next = "challenges:hedge",
  build = function()
    return {
      size = { 36, 22 },
      sides = {
        {
          name = "Rome", player = "Human", units = loose_men(),
          formations = { { name = "Hastati", type = "closed_line", at = { 7, 9 }, facing = "E",
            units = { swordsman = 12 } } },
        },
        {
          name = "Gaul",
          formations = { { name = "Warband", type = "closed_line", at = { 22, 9 }, facing = "W",
            stance = "stand_ground", units = { swordsman = 24 } } },
        },
      },
    }
  end,
  on = {
    turn_started = function(battle)
      local has_arrived = #battle:units_near(PAST_THE_GAULS, NEAR_ENOUGH, "Rome") > 0
      -- Completing a lesson shows the next one by itself.
      if has_arrived and complete(battle, MARCH) then return end
      teach(battle)
    end,
    unit_stepped = function(battle, event)
      if event.unit.side == "Rome" then complete(battle, MOVE) end
    end,
    formation_formed = function(battle, event)
      -- Those that the battle begins with have names.
      if not event.formation.name then complete(battle, FORM) end
    end,
    unit_attacked = function(battle, event)
      if event.attacker.side ~= "Rome" then return end
      complete(battle, MARCH)

      local is_flank_attack = event.arc ~= "front" and event.attacker.formation ~= battle:formation("Hastati")
      if is_flank_attack and complete(battle, FLANK) then
        battle:message("Struck from the side, they lose heart. When the upper bar on their banner empties, they run.")
      end
    end,
  },
})
