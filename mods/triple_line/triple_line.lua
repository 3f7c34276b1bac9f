local layout = require("base:lib.layout")

-- Turns of fighting after which a man is relieved, and what each of them takes from his blows.
local SPENT, TOLL = 2, 0.1

acies.register_status("tired", { description = "Strikes more weakly for each turn spent fighting." })

acies.register_formation("triple_line", {
  description = "Three ranks. A tired man in front changes places with a fresher one of his file.",
  min = 6, classes = { "foot_sword", "foot_spear" }, factions = { "roman" },
  traits = { "cohesive" }, arcs = "slot", support = 0.17,
  bonus = { melee_damage = 0.3, melee_armour = 0.3 }, penalty = { speed = 0.1 },
  layout = function(roster)
    local count = layout.size(roster)
    return layout.deal(layout.rows(count, math.ceil(count / 3)), roster)
  end,
})

--- Those who are fighting tire, and the rest get their breath back.
---@param battle acies.Battle
---@param formation acies.Formation
---@param fatigue table<acies.Unit, integer>
local function tire(battle, formation, fatigue)
  for _, unit in ipairs(formation.members) do
    local turns = (fatigue[unit] or 0) + (unit:engagement() == "none" and -1 or 1)
    fatigue[unit] = turns > 0 and math.min(turns, 2 * SPENT) or nil
    -- This turn is all but over, so two turns cover just the next.
    if turns > 0 then battle:add_status(unit, "tired", 2, { penalty = { damage = TOLL * fatigue[unit] } }) end
  end
end

---@param formation acies.Formation
---@param fatigue table<acies.Unit, integer>
local function relieve(formation, fatigue)
  local slots = formation:slots()
  for _, front in ipairs(slots) do
    local spent = front.back == 0 and front.unit
    if spent and (fatigue[spent] or 0) >= SPENT then
      local relief
      for _, slot in ipairs(slots) do
        local unit = slot.right == front.right and slot.unit
        local fresh = unit and unit.in_place and not fatigue[unit]
        if unit and fresh and (not relief or unit.health > relief.health) then relief = unit end
      end
      if relief then formation:swap(spent, relief) end
    end
  end
end

acies.on("turn_ended", function(battle)
  for _, formation in ipairs(battle:formations()) do
    -- Storage is touched only here, so a battle with no triple line is just as it would be without this mod.
    if formation.type == "triple_line:triple_line" then
      battle.storage.fatigue = battle.storage.fatigue or {}
      tire(battle, formation, battle.storage.fatigue)
      relieve(formation, battle.storage.fatigue)
    end
  end
end)
