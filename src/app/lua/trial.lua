-- Tries an exported module. Returns the function that the host calls, which gives the index of a reading that is too slow.

---@type table<string, any>
local globals = _G
local TOO_SLOW = {}

-- The module holds users' texts. They are escaped, but a mistake in the escaping must not let code reach the machine.
for _, name in ipairs({ "io", "os", "package", "require", "dofile", "loadfile" }) do
  globals[name] = nil
end
local sethook = debug.sethook
globals.debug = nil

---@param code string
---@param readings string
---@param most_instructions string
---@return string
return function(code, readings, most_instructions)
  local chunk, cause = globals.loadstring(code, "=module")
  local exported = (chunk or error(cause, 0))()
  for index, reading in ipairs(globals.loadstring("return " .. readings)()) do
    sethook(function() error(TOO_SLOW) end, "", math.floor(tonumber(most_instructions) or 0))
    local is_done, result = pcall(exported.predict, reading)
    sethook()
    if is_done and next(result) then
      break
    elseif result == TOO_SLOW then
      return tostring(index - 1)
    elseif not is_done and tostring(result):find("stack overflow$") then
      error(result, 0)
    end
  end
  return ""
end
