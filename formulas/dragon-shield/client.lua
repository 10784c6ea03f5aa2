-- Dragon Shield in the shape that the game's client gives its formulas. This is not the game's code:
-- a real dump of CommonFun can take this file's place. Assumed: the order of the arithmetic.

---@class User
---@field GetProperty fun(self: User, name: string): number
---@field GetLernedSkillLevel fun(self: User, skill: integer): number

---@alias Buff fun(srcUser: User?, targetUser: User?, a: number, b: number, c: number, d: number, lv: number): number

---@type table<string, Buff>
CommonFun = {}

local DRAGON_SHIELD = 3302

-- The shield.
function CommonFun.calcBuff_6020(srcUser, targetUser, _a, _b, _c, _d, _lv)
  if srcUser == nil or targetUser == nil then
    return 0
  end
  local loss = srcUser:GetProperty("Hp") - srcUser:GetProperty("MaxHp") * 0.2
  return loss * (1 + srcUser:GetLernedSkillLevel(DRAGON_SHIELD) * 0.2)
end

-- The change in HP, down to the share `a` of its maximum. It has no guard for HP below that.
function CommonFun.calcBuff_6030(srcUser, targetUser, a, _b, _c, _d, _lv)
  if srcUser == nil or targetUser == nil then
    return 0
  end
  return -(srcUser:GetProperty("Hp") - srcUser:GetProperty("MaxHp") * a)
end
