-- LuaJIT's `bit` library, which many games have, for either dialect. Returns the library.

---@type fun(operation: string, a: number, b: number): integer
local operate = ...

local error, select, tonumber, type, format, sub = error, select, tonumber, type, string.format, string.sub

---@param value any
---@param name string
---@return number
local function number_for(value, name)
  return tonumber(value) or error("bad argument to '" .. name .. "' (number expected, got " .. type(value) .. ")", 3)
end

local library = {}
for _, name in ipairs({ "tobit", "bnot", "bswap" }) do
  library[name] = function(x) return operate(name, number_for(x, name), 0) end
end
for _, name in ipairs({ "lshift", "rshift", "arshift", "rol", "ror" }) do
  library[name] = function(x, count) return operate(name, number_for(x, name), number_for(count, name)) end
end
for _, name in ipairs({ "band", "bor", "bxor" }) do
  library[name] = function(first, ...)
    local result = operate("tobit", number_for(first, name), 0)
    for index = 1, select("#", ...) do
      result = operate(name, result, number_for((select(index, ...)), name))
    end
    return result
  end
end
library.tohex = function(x, digits)
  local count = digits or 8
  local unsigned = operate("tobit", number_for(x, "tohex"), 0) % 2 ^ 32
  return count == 0 and "" or sub(format(count < 0 and "%08X" or "%08x", unsigned), count < 0 and count or -count)
end
return library
