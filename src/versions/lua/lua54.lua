-- Makes Lua 5.4 the same from run to run, and adds some names of Lua 5.1. Returns the function that seeds math.random.

---@type table<string, any>
local globals = _G
local error, getmetatable, next, rawget, type, sort = error, getmetatable, next, rawget, type, table.sort
local floor, log, random, randomseed = math.floor, math.log, math.random, math.randomseed

---@param a any
---@param b any
---@return boolean
local function sorts_before(a, b)
  local kind = type(a)
  if kind ~= type(b) then
    return kind < type(b)
  elseif kind == "boolean" then
    return b and not a
  end
  return (kind == "number" or kind == "string") and a < b
end

---@param subject table
---@return fun(): any, any
globals.pairs = function(subject)
  local meta = getmetatable(subject)
  if type(meta) == "table" and meta.__pairs then
    return meta.__pairs(subject)
  elseif type(subject) ~= "table" then
    error("bad argument #1 to 'pairs' (table expected, got " .. type(subject) .. ")", 2)
  end
  local keys, position = {}, 0
  for key in next, subject do
    keys[#keys + 1] = key
  end
  sort(keys, sorts_before)
  return function()
    repeat
      position = position + 1
    until keys[position] == nil or rawget(subject, keys[position]) ~= nil
    local key = keys[position]
    return key, rawget(subject, key)
  end
end

-- Lua 5.1 took bounds with fractions.
---@param low number?
---@param high number?
---@return number
globals.math.random = function(low, high)
  if low and high then
    return random(floor(low), floor(high))
  end
  return low and random(floor(low)) or random()
end
globals.math.randomseed = function() end
globals.math.pow = function(base, exponent) return base ^ exponent end
globals.math.log10 = function(x) return log(x, 10) end
globals.math.mod = math.fmod
globals.math.atan2 = math.atan
globals.unpack = table.unpack
globals.table.getn = function(list) return #list end

randomseed(0)
return randomseed
