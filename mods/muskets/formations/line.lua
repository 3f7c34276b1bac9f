local ranks = require("formations.ranks")

acies.register_formation("line", {
  description = "Every musket bears, but it wheels slowly and its flanks are bare.",
  classes = { "foot" }, min = 3,
  params = { depth = { description = "Ranks.", default = 2, min = 1, max = 4, step = 1 } },
  layout = function(roster, params) return ranks(roster, math.ceil(roster.count / params.depth)) end,
  bonus = { accuracy = 0.25 }, support = { front = 0.1 },
  skills = { "volley" }, turn_rate = 1,
  hooks = {
    reaches = function(battle, aim)
      return aim.weapon_kind == "melee" or battle:arc(aim.attacker, aim.target) == "front"
    end,
    -- A line that is caught stays caught.
    becomes = function(_, change) return #change.formation:engaged() == 0 end,
  },
})
