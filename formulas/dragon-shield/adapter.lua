-- Turns a reading into the users that the client's functions ask about, and their results into outputs.

---@class ShieldReading
---@field hp number?
---@field max_hp number?
---@field level number
---@field hits number[]

local DRAGON_SHIELD, KEPT_SHARE = 3302, 0.2

---@param reading ShieldReading
---@return User
local function user_of(reading)
  local properties = { Hp = reading.hp, MaxHp = reading.max_hp }
  return {
    GetProperty = function(_, name) return properties[name] or 0 end,
    GetLernedSkillLevel = function(_, skill) return skill == DRAGON_SHIELD and reading.level or 0 end,
  }
end

---@param reading ShieldReading
---@return table<string, number|string>
function predict(reading)
  -- The client has no function for the tooltip's figure.
  local ratio = 100 + 20 * reading.level
  if reading.hp == nil or reading.max_hp == nil then
    return { ratio = ratio, error = "`hp` or `max_hp` is blank" }
  end

  local caster, target = user_of(reading), user_of(reading)
  local cost = -CommonFun.calcBuff_6030(caster, target, KEPT_SHARE, 0, 0, 0, reading.level)
  local shield = CommonFun.calcBuff_6020(caster, target, 0, 0, 0, 0, reading.level)
  -- Below 20% the game does not let the skill be cast.
  if cost < 0 then
    cost, shield = 0, 0
  end

  -- Assumed: both are floored.
  shield = math.floor(shield)
  local remaining = shield
  for _, hit in ipairs(reading.hits) do
    remaining = math.max(0, remaining - hit)
  end
  return { ratio = ratio, hp_cost = math.floor(cost), shield = shield, remaining = remaining }
end
