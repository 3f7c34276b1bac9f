-- A short guided battle that teaches move, form and flank. Each lesson is repeated until it has been done.
local LESSONS = {
  "Move: click the Hastati, right-click halfway to the Gauls, and press Enter to end the turn.",
  "Form: drag a box round your loose men in the south, and click Closed Line in the bar below.",
  "March: right-click the marked place, so that your new line goes wide round the Gauls. Press R until it is there.",
  "Flank: right-click the Gauls with both lines. One holds their front while the other strikes. R runs on.",
}
local MOVE, FORM, MARCH, FLANK = 1, 2, 3, 4
local PAST_THE_GAULS, NEAR_ENOUGH = { x = 27, y = 17 }, 2

---@param battle acies.Battle
local function teach(battle)
  local done = battle.storage.lessons or {}
  for lesson, words in ipairs(LESSONS) do
    if not done[lesson] then
      if battle.storage.taught ~= lesson or battle.turn >= battle.storage.taught_on + 2 then
        battle.storage.taught, battle.storage.taught_on = lesson, battle.turn
        battle:message(words)
      end
      if lesson == MARCH then battle:mark(PAST_THE_GAULS, { label = "March here" }) end
      return
    end
  end
end

---@param battle acies.Battle
---@param lesson integer
---@return boolean is_news
local function learn(battle, lesson)
  battle.storage.lessons = battle.storage.lessons or {}
  if battle.storage.lessons[lesson] then return false end
  battle.storage.lessons[lesson] = true
  teach(battle)
  return true
end

acies.register_scenario("first_battle", {
  name = "Your first battle",
  description = "Start here. Learn to move, to form a line, and to strike a flank.",
  objective = "Break the Gauls. Head on, they are too strong for you.",
  build = function()
    local loose = {}
    for number = 0, 9 do
      local at = { 5 + number % 5 * 2 - number % 2, 17 + number % 3 }
      loose[#loose + 1] = { type = "swordsman", at = at, facing = "E" }
    end
    return {
      size = { 36, 22 },
      sides = {
        {
          name = "Rome", player = "Human", units = loose,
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
      if #battle:units_near(PAST_THE_GAULS, NEAR_ENOUGH, "Rome") == 0 or not learn(battle, MARCH) then teach(battle) end
    end,
    unit_stepped = function(battle, event)
      if event.unit.side == "Rome" then learn(battle, MOVE) end
    end,
    formation_formed = function(battle, event)
      -- Those that the battle begins with have names.
      if not event.formation.name then learn(battle, FORM) end
    end,
    unit_attacked = function(battle, event)
      if event.attacker.side ~= "Rome" then return end
      learn(battle, MARCH)
      if event.arc ~= "front" and event.attacker.formation ~= battle:formation("Hastati") and learn(battle, FLANK) then
        battle:message("Struck from the side, they lose heart. Watch the bar on their banner.")
      end
    end,
  },
})
