-- Puts a spy in every place where the annotations say that the engine takes a callback.
local annotations = require("annotations")
local observer = require("tests.observer")
require("tests.sample")

local spy = observer.spy

--- Gives a definition a spy for each callback of its class, around the one that it has.
local function spied(class, definition)
  for _, field in ipairs(annotations[class].fields) do
    if field.type[1].parameters then
      definition[field.name] = spy(class .. "." .. field.name, definition[field.name])
    end
  end
  return definition
end

-- The examples of these would take away what is needed, or work only in a battle.
local SPECIAL = { remove = true, setting = true, settings = true, definition = true, strike = true }
acies.register_status("spare", {})
observer.results("acies.remove", acies.remove("status", "spare"))

for name, item in pairs(annotations) do
  local own_name = name:match("^acies%.(.+)")
  if own_name and not SPECIAL[own_name] then observer.results(name, acies[own_name](item.example())) end
  if own_name and next(item.callbacks) then
    for _, word in ipairs(annotations[item.parameters[1].type[1].name].values) do
      acies[own_name](word.value, spy(name .. "(" .. word.value .. ")"))
    end
  end
end

acies.override("unit", "sample", spy("acies.override(patch)"))
acies.override("unit", "sample", { hooks = spied("Hooks", {}), skills = { "sample", "aimed", "placed" } })
acies.override("stance", "sample", spied("StanceDefinition", {}))
acies.override("gauge", "sample", spied("GaugeDefinition", {
  value = function(_, actor) return actor.alive and { share = 0.5, label = "half" } or nil end,
}))
acies.override("commander", "sample", spied("CommanderDefinition", {}))
acies.override("slope", "sample", { hooks = spied("SlopeHooks", {}) })
acies.override("overlay", "sample", spied("OverlayDefinition", {
  draw = function()
    local one, two = { 1, 1 }, { { 1, 1 }, { 2, 2 } }
    return {
      { tile = one }, { area = two }, { circle = one }, { line = two }, { arrow = two }, { at = one, text = "a" },
    }
  end,
}))
acies.override("scenario", "rolled", function(rolled) return spied("ScenarioDefinition", rolled) end)
acies.override("slot_rule", "sample", spied("SlotRuleDefinition", { accepts = function() return true end }))

for id, target in pairs({ aimed = "enemy", placed = "tile" }) do
  acies.register_skill(id, spied("SkillDefinition", {
    phase = "attack", target = target, can_use = function() return true end, score = function() return 0.5 end,
  }))
end

acies.register_formation("laid_out", spied("FormationDefinition", {
  min = 2, slot_rules = { "sample" },
  params = { number = { default = 1.5 }, flag = { default = true }, word = { default = "a" } },
  layout = function()
    local slots = {}
    for i, category in ipairs({ "lead", "melee", "melee", "melee", "ranged", "protected" }) do
      slots[i] = { right = i - 1, back = 0, accepts = { category }, tags = { "sample" } }
    end
    return slots
  end,
}))
