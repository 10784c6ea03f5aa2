-- Runs a version under Lua 5.1. Returns the one function that the host calls, with a request and two texts.

---@type fun(request: string, a: any, b: any): number
local host = ...

---@type table<string, any>
local globals = _G
local compile, getinfo, loaded = globals.loadstring, debug.getinfo, package.loaded
local seeall, unpack = globals.package.seeall, globals.unpack
local error, ipairs, next, rawget = error, ipairs, next, rawget
local tonumber, tostring, type, xpcall = tonumber, tostring, type, xpcall
local byte, find, format, gsub, match, sub = string.byte, string.find, string.format, string.gsub, string.match, string.sub
local concat, floor, huge = table.concat, math.floor, math.huge

---@param value any
---@param name string
---@return number
local function number_for(value, name)
  return tonumber(value) or error("bad argument to '" .. name .. "' (number expected, got " .. type(value) .. ")", 3)
end

-- What each of the version's own files returned, by its name, for `require`.
local files = {}
-- The error for a call of `load` or `loadstring`. It is kept here so that the version cannot hide it with `pcall`.
local refused

---@param sandbox string
---@param bit_library string
local function set_up_sandbox(sandbox, bit_library)
  compile(sandbox, "=sandbox")(function(line) host("print", line) end)
  local refuse = globals.require
  loaded.io, loaded.os, loaded.debug, loaded.package = nil, nil, nil, nil
  globals.bit = compile(bit_library, "=sandbox")(host)
  loaded.bit, globals.package.loaded, globals.package.seeall = globals.bit, loaded, seeall
  globals.require = function(name) return loaded[name] or files[match(name, "[^./]*$")] or refuse() end
  for _, name in ipairs({ "load", "loadstring" }) do
    globals[name] = function()
      refused = name .. " is not available: a Lua version cannot use files, programs, the network or other code"
      error(refused, 2)
    end
  end
  globals.math.randomseed = function() end
  globals.math.random = function(low, high)
    if low == nil then
      return host("random fraction")
    elseif high == nil then
      low, high = 1, low
    end
    low, high = floor(number_for(low, "random")), floor(number_for(high, "random"))
    return low <= high and host("random whole", low, high) or error("bad argument to 'random' (interval is empty)", 2)
  end
  -- Lua's own `unpack` overflows its count of results if the range is huge.
  globals.unpack = function(list, first, last)
    local low, high = tonumber(first or 1), tonumber(last or 1)
    if last and low and high and not (high - low < 1e6 and high < 2 ^ 31 and low > -2 ^ 31) then
      error("too many results to unpack", 2)
    end
    return unpack(list, first, last)
  end
end

-- Adds the line of the user's file to an error that names none, such as `error("x", 0)` or one from inside the sandbox.
---@param cause any
---@return string
local function with_place(cause)
  local text, level = tostring(cause), 2
  while not find(text, ".lua:", 1, true) do
    local frame = getinfo(level, "Sl")
    if frame == nil then
      break
    elseif sub(frame.source, 1, 1) == "@" then
      return sub(frame.source, 2) .. ":" .. frame.currentline .. ": " .. gsub(text, "^sandbox:%d+: ", "")
    end
    level = level + 1
  end
  return text
end

---@param text string
---@return string
local function quoted(text)
  return '"' .. gsub(text, '[%c"\\]', function(c) return format("\\u%04x", byte(c)) end) .. '"'
end

-- Writes the number with the fewest digits that read back as the same number. No float needs more than 17.
---@param number number
---@return string
local function number_to_json(number)
  if number ~= number or number == huge or number == -huge then
    return quoted(number ~= number and "NaN" or number > 0 and "inf" or "-inf")
  end
  local text
  for digits = 15, 17 do
    text = format("%." .. digits .. "g", number)
    if tonumber(text) == number then
      break
    end
  end
  return text
end

-- A table is the outputs at depth 0, and an output's list of possible values at depth 1. Any deeper one is just named.
---@param value any
---@param depth integer
---@return string
local function to_json(value, depth)
  local kind, parts = type(value), {}
  if kind == "number" then
    return number_to_json(value)
  elseif kind == "boolean" then
    return tostring(value)
  elseif kind ~= "table" or depth == 2 then
    return quoted(kind == "string" and value or "a " .. kind)
  elseif depth == 1 then
    for index, item in ipairs(value) do
      parts[index] = to_json(item, 2)
    end
    return "[" .. concat(parts, ",") .. "]"
  end
  for key, item in next, value do
    if type(key) == "string" then
      parts[#parts + 1] = quoted(key) .. ":" .. to_json(item, 1)
    end
  end
  return "{" .. concat(parts, ",") .. "}"
end

local returned, predict -- What the last file returned, and the function that was found.

---@type table<string, fun(first: string, second: string): string?>
local requests = { set_up_sandbox = set_up_sandbox }

function requests.load(file, source)
  if byte(source) == 27 then -- Compiled Lua starts with the escape character.
    error(file .. ":1: this is compiled Lua, and only Lua source code can be run", 0)
  end
  local chunk, cause = compile(source, "@" .. file)
  local name = match(file, "([^/\\]-)%.?[^./\\]*$")
  returned = (chunk or error(cause, 0))(name)
  -- A later file may `require` this one.
  loaded[name] = loaded[name] or returned or true
  files[name] = loaded[name]
  returned = returned or loaded[name]
end

function requests.find_predict()
  predict = type(returned) == "table" and returned.predict or type(returned) == "function" and returned
  predict = predict or rawget(globals, "predict")
  return type(predict)
end

function requests.predict(reading)
  return to_json(predict(compile("return " .. reading)()), 0)
end

---@param request string
---@param first string
---@param second string
---@return string
return function(request, first, second)
  refused = nil
  local is_done, result = xpcall(function() return requests[request](first, second) end, with_place)
  if is_done and refused then
    error(refused, 0)
  end
  return is_done and (result or "") or error(result, 0)
end
