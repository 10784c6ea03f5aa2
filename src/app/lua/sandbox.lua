-- Sets up the globals of either dialect, so that a version can reach nothing outside Lua and sees no real clock.

---@type fun(line: string)
local write_line = ...

---@type table<string, any>
local globals = _G
local error, select, tostring, concat = error, select, tostring, table.concat
local date, time = os.date, os.time

-- For a version, it is always 1 January 2020.
local NOW = 1577836800

---@param name string
---@return fun()
local function refusal(name)
  return function()
    error(name .. " is not available: a Lua version cannot use files, programs, the network or other code", 2)
  end
end

---@param name string
---@param allowed table<string, function>
---@return table
local function restricted_library(name, allowed)
  local real = globals[name]
  local function stand_in(_, key)
    return (real == nil or real[key] ~= nil) and refusal(name .. "." .. tostring(key)) or nil
  end
  return setmetatable(allowed, { __index = stand_in })
end

for _, name in ipairs({ "dofile", "load", "loadfile", "loadstring", "require" }) do
  globals[name] = refusal(name)
end
for _, name in ipairs({ "io", "debug", "package" }) do
  globals[name] = restricted_library(name, {})
end
globals.string.dump = refusal("string.dump")
globals.os = restricted_library("os", {
  time = function(moment)
    if moment == nil then
      return NOW
    end
    return time(moment)
  end,
  date = function(format, moment) return date(format or "%c", moment or NOW) end,
  difftime = os.difftime,
  clock = function() return 0 end,
})

globals.print = function(...)
  local parts = {}
  for index = 1, select("#", ...) do
    parts[index] = tostring((select(index, ...)))
  end
  write_line(concat(parts, "\t"))
end
