-- Few die while both sides stand. The killing begins when one turns its back.
require("lib.numbers")({
  pursuit_damage = { 2.5, "What blows on a broken man are multiplied by." },
})

acies.register_status("defenceless", {
  description = "Has thrown away its shield, and takes far more harm from blows.",
  hooks = {
    damage_taken = function(_, blow, damage)
      if blow.weapon_kind == "melee" then return damage * acies.setting("pursuit_damage") end
    end,
  },
})

acies.register_rule("pursuit", {
  description = "Broken men are cut down.",
  on = {
    status_added = function(battle, event)
      if event.status == "base:broken" then battle:add_status(event.unit, "defenceless") end
    end,
    status_removed = function(battle, event)
      if event.status == "base:broken" then battle:remove_status(event.unit, "defenceless") end
    end,
  },
})
