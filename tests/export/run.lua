-- Prints what f.lua predicts for each reading of readings.lua, or why it refuses.
local exported = dofile("f.lua")

local function json(value)
  if type(value) == "number" then
    return ("%.17g"):format(value)
  elseif type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
  end
  local parts = {}
  for key, member in pairs(value) do
    parts[#parts + 1] = (value[1] and "" or json(key) .. ":") .. json(member)
  end
  return (value[1] and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

for _, reading in ipairs(dofile("readings.lua")) do
  local is_done, result = pcall(exported[reading.ask or "predict"], reading)
  print(json(is_done and result or { refused = tostring(result) }))
end
