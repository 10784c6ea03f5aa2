-- Makes Lua 5.4 the same from run to run by sorting the keys that `pairs` gives, and adds the names that code for LuaJIT uses.
-- Returns the function that seeds math.random, and the table in which `require` looks for files.

---@type table<string, function>
local bit_library = ...

---@type table<string, any>
local globals = _G
local error, getmetatable, next, rawget, type, sort = error, getmetatable, next, rawget, type, table.sort
local floor, log, random, randomseed = math.floor, math.log, math.random, math.randomseed
local match = string.match

-- Tables and functions have no order, so as keys they are numbered when they are first met.
local serials = setmetatable({}, { __mode = "k" })
local last_serial = 0

---@param key any
---@return integer
local function serial_of(key)
  if not serials[key] then
    last_serial = last_serial + 1
    serials[key] = last_serial
  end
  return serials[key]
end

---@param a any
---@param b any
---@return boolean
local function sorts_before(a, b)
  local kind = type(a)
  if kind ~= type(b) then
    return kind < type(b)
  elseif kind == "boolean" then
    return b and not a
  elseif kind == "number" or kind == "string" then
    return a < b
  end
  return serial_of(a) < serial_of(b)
end

-- Returns, for each key, the one after it in sorted order. `current` counts as a key even if its field was just cleared.
---@param subject table
---@param current any
---@return table
local function successors_in(subject, current)
  local keys = {}
  for key in next, subject do
    keys[#keys + 1] = key
  end
  if rawget(subject, current) == nil then
    keys[#keys + 1] = current
  end
  sort(keys, sorts_before)
  local successors = {}
  for index = 2, #keys do
    successors[keys[index - 1]] = keys[index]
  end
  return { after = successors, last = keys[#keys] }
end

-- The order of each table that is being gone through, so that it is sorted only once on the way.
local orders = setmetatable({}, { __mode = "k" })

---@param subject table
---@param current any
---@return any, any
local function sorted_next(subject, current)
  if type(subject) ~= "table" then
    error("bad argument #1 to 'next' (table expected, got " .. type(subject) .. ")", 2)
  end
  local key
  if current == nil then
    orders[subject] = nil
    for candidate in next, subject do
      if key == nil or sorts_before(candidate, key) then
        key = candidate
      end
    end
  else
    local order = orders[subject]
    if not order or (order.after[current] == nil and order.last ~= current) then
      order = successors_in(subject, current)
      orders[subject] = order
    end
    key = order.after[current]
    while key ~= nil and rawget(subject, key) == nil do
      key = order.after[key]
    end
  end
  if key == nil then
    return nil
  end
  return key, rawget(subject, key)
end

globals.next = sorted_next

---@param subject table
---@return function, table?
globals.pairs = function(subject)
  local meta = getmetatable(subject)
  if type(meta) == "table" and meta.__pairs then
    return meta.__pairs(subject)
  elseif type(subject) ~= "table" then
    error("bad argument #1 to 'pairs' (table expected, got " .. type(subject) .. ")", 2)
  end
  return sorted_next, subject
end

-- What each of the version's own files returned, by its name, for `require`.
local files = {}
local libraries = { bit = bit_library, math = math, string = string, table = table }
local refuse = globals.require
globals.bit = bit_library
globals.require = function(name) return libraries[name] or files[match(name, "[^./]*$")] or refuse() end

-- Lua 5.1 allowed bounds with fractions, which Lua 5.4 would refuse.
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
return randomseed, files
