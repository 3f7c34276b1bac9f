-- Watchers are looked for this far from each step.
local FARTHEST = 16

acies.register_status("watching", {
  description = "Will shoot the first enemy to walk into range.",
  bonus = { accuracy = 0.2 },
})

acies.register_skill("overwatch", {
  description = "Holds this turn's shot for the first enemy to walk into range next turn. A hit ends its move.",
  phase = "attack",
  can_use = function(_, unit)
    return unit.weapon == "missile" and unit:engagement() == "none"
  end,
  use = function(battle, unit)
    battle:add_status(unit, "watching", 2)
  end,
  score = function(_, unit)
    return #unit:targets() == 0 and 1 or 0
  end,
})

-- A table would replace the list, and with it any skill that another mod has given archers.
acies.override("unit", "base:archer", function(archer)
  archer.skills = archer.skills or {}
  table.insert(archer.skills, "overwatch")
end)

acies.on("unit_stepped", function(battle, event)
  if event.pushed then return end

  local walker = event.unit
  for _, watcher in ipairs(battle:units_near(walker, FARTHEST)) do
    local hp_before = walker.hp
    -- `attack` refuses a target that is a friend, out of range, hidden or dead, and then the watch goes on.
    if watcher:has_status("watching") and battle:attack(watcher, walker) then
      battle:remove_status(watcher, "watching")
      battle:mark(event.to, { label = "Overwatch" })
      if walker.hp < hp_before then
        battle:halt(walker)
        return
      end
    end
  end
end)

-- A watch that nobody walked into ends with the moves.
acies.on("phase_started", function(battle, event)
  if event.phase ~= "attack" then return end
  for _, unit in ipairs(battle:units()) do
    battle:remove_status(unit, "watching")
  end
end)
