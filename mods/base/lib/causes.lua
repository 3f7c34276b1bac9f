-- What has shaken each formation and each side, so that the player can be told why it broke.
local cohesion = require("lib.cohesion")
local stored = require("lib.stored")

local causes = {}

--- The words for the largest of some amounts, which are given by their meters. Nil if there are none.
---@param amounts table<string, number>?
---@return string?
local function largest(amounts)
  local words = nil
  local most = 0
  for _, stress in ipairs(cohesion.STRESSES) do
    local amount = amounts and amounts[stress.meter] or 0
    if amount > most then
      words = stress.words
      most = amount
    end
  end
  return words
end

--- Shares the shock of a failed test out among its stresses, and adds it to the amounts under `key` in `all`.
---@param all table
---@param key acies.Actor|string
---@param test acies.CohesionTest
---@param men integer
local function add(all, key, test, men)
  if not all[key] then all[key] = {} end
  local amounts = all[key]
  for _, stress in ipairs(cohesion.STRESSES) do
    local amount = test.stresses[stress.meter]
    if amount then
      amounts[stress.meter] = (amounts[stress.meter] or 0) + men * test.lost * amount / test.total
    end
  end
end

--- Storage is slow, so what a failed test costs a side is gathered in `by_side`, to be stored once for the turn.
---@param battle acies.Battle
---@param body acies.Actor
---@param test acies.CohesionTest
---@param by_side table<string, table<string, number>>
function causes.note(battle, body, test, by_side)
  add(by_side, body.side, test, body.size or 1)
  if body.kind == "formation" then add(stored(battle, "causes"), body, test, 1) end
end

---@param battle acies.Battle
---@param by_side table<string, table<string, number>>
function causes.store(battle, by_side)
  for side, amounts in pairs(by_side) do
    local all = stored(battle, "causes")
    if not all[side] then all[side] = {} end
    local kept = all[side]
    for meter, amount in pairs(amounts) do
      kept[meter] = (kept[meter] or 0) + amount
    end
  end
end

--- What has shaken a formation or a side most, as in "being pushed back". Nil if no test has cost it anything.
---@param battle acies.Battle
---@param key acies.Actor|string
---@return string?
function causes.chief(battle, key)
  local all = battle.storage.causes
  return largest(all and all[key])
end

--- Announces what a formation does, as in "Hastati wavers, shaken by being pushed back".
---@param battle acies.Battle
---@param formation acies.Actor
---@param verb string
---@param sound string
function causes.announce(battle, formation, verb, sound)
  local cause = causes.chief(battle, formation)
  local why = cause and ", shaken by " .. cause or ""
  battle:announce(tostring(formation) .. " " .. verb .. why, formation, { sound = sound })
end

return causes
