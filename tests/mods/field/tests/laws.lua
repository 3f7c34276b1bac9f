-- Quick versions of the laws in docs/balance.md, each at two sizes and facings.
local SEEDS, SIZE = 30, 49
local CLOCKWISE = { N = "E", E = "S", S = "W", W = "N" }

local function line(units, x, y, facing, more)
  local body = { type = "closed_line", at = { x, y }, facing = facing, units = units }
  for field, value in pairs(more or {}) do body[field] = value end
  return body
end

local function swords(count, x, y, facing, more) return line({ swordsman = count }, x, y, facing, more) end

local function turned(bodies, quarters)
  local result = {}
  for i, body in ipairs(bodies) do
    local x, y, facing = body.at[1], body.at[2], body.facing
    for _ = 1, quarters do x, y, facing = SIZE - 1 - y, x, CLOCKWISE[facing] end
    result[i] = line(body.units, x, y, facing, { type = body.type, stance = body.stance, loose = body.loose })
  end
  return result
end

for half, quarters in pairs({ [14] = 1, [20] = 2 }) do
  local function law(title, ours, theirs, least, most)
    acies.test(("%s, with halves of %d"):format(title, half), function(t)
      local sides = {
        { name = "ours", formations = turned(ours, quarters) },
        { name = "theirs", formations = turned(theirs, quarters) },
      }
      local wins = 0
      for seed = 1, SEEDS do
        local battle = t:battle({ size = { SIZE, SIZE }, sides = sides }, seed)
        battle:run(60)
        assert(battle.winner, "it has not ended")
        if battle.winner == "ours" then wins = wins + 1 end
      end
      assert(least <= wins and wins <= (most or SEEDS), wins .. " wins in " .. SEEDS)
    end)
  end

  local whole, front, apart = { swords(2 * half, 24, 22, "S") }, swords(half, 24, 24, "N"), math.floor(half / 4) + 1
  law("two halves abreast have a chance", { swords(half, 24 - apart, 24, "N"), swords(half, 24 + apart, 24, "N") },
    whole, 4, 24)
  law("front and rear win", { front, swords(half, 24, 17, "S") }, whole, 27)
  law("front and flank win", { front, swords(half, 27 + half / 2, 21, "W") }, whole, 19)
  law("halves that come one after the other are beaten in detail",
    { swords(half, 24, 26, "N"), swords(half, 24, 36, "N") }, whole, 0, 12)

  local many, horse = { swords(2 * half + 18, 24, 22, "S") }, { cavalry = 9 }
  law("horse beside the foot are not enough", { swords(2 * half, 20, 24, "N"), line(horse, 32, 28, "N") }, many, 0, 18)
  law("hammer and anvil win", { swords(2 * half, 24, 24, "N"), line(horse, 24, 12, "S") }, many, 24)

  local mixed = { swordsman = half + half / 2, archer = half / 2 + 2 }
  law("a line beats the same men loose", { line(mixed, 24, 32, "N") }, { line(mixed, 24, 16, "S", { loose = true }) },
    22)
  law("a testudo is no bait", { swords(4 * half, 24, 22, "S") }, {
    swords(half, 24, 29, "N", { type = "testudo", stance = "passive" }),
    line({ archer = half }, 24, 35, "N", { type = "skirmish", stance = "stand_ground" }),
  }, 25)
  law("attacking is no worse than standing", { swords(2 * half, 24, 30, "N") },
    { swords(2 * half, 24, 20, "S", { stance = "stand_ground" }) }, 7, 23)
end

acies.test("a hundred against a hundred ends without a hunt for the last man", function(t)
  for seed = 1, 5 do
    local battle = t:battle("hundreds", seed)
    battle:run(35)
    assert(battle.winner and #battle:units("North") > 25 and #battle:units("South") > 25)
  end
end)
