local armies = {}

--- A battalion in column.
---@param name string
---@param at integer[]
---@param facing acies.Facing
---@return acies.Reinforcement
function armies.battalion(name, at, facing)
  return { name = name, type = "column", at = at, facing = facing, units = { fusilier = 11, ensign = 1 } }
end

--- The sides as the day begins. Green is still on the road, and so has nobody.
---@return acies.ScenarioSide[]
function armies.sides()
  return {
    { name = "Red", team = "Allies", player = "Human", formations = {
      armies.battalion("The Guards", { 8, 9 }, "E"),
      armies.battalion("The Borderers", { 8, 14 }, "E"),
      { name = "The Red battery", at = { 6, 6 }, facing = "E", units = { cannon = 2 } },
      { name = "The Greys", at = { 2, 12 }, facing = "E", units = { cuirassier = 5 } },
    } },
    { name = "Blue", formations = {
      armies.battalion("The First", { 26, 13 }, "W"),
      armies.battalion("The Ninth", { 26, 8 }, "W"),
      armies.battalion("The Reserve", { 31, 4 }, "W"),
      { name = "The Blue battery", at = { 28, 16 }, facing = "W", units = { cannon = 2 } },
      { name = "The Carabiniers", at = { 32, 10 }, facing = "W", units = { cuirassier = 6 } },
    } },
    { name = "Green", team = "Allies" },
  }
end

return armies
