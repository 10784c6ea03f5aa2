-- Finding a row in one of the formula's tables.
---@diagnostic disable: undefined-global

---@param rows table[]
---@param keys table
---@return table?
local function find_row(rows, keys)
  for _, entry in ipairs(rows) do
    local fits = true
    for column, key in pairs(keys) do
      fits = fits and entry[column] == key
    end
    if fits then
      return entry
    end
  end
  return nil
end

---@param rows table[]
---@param keys table
---@return table
local function row(rows, keys)
  return find_row(rows, keys) or fail()
end

---@param rows table[]
---@param keys table
---@return boolean
local function has(rows, keys)
  return find_row(rows, keys) ~= nil
end

---@param rows table[]
---@param column string
---@param x Num
---@return table
local function row_below(rows, column, x)
  local below = each(rows, needed, function(entry) return entry[column] <= x end)
  return below[#below] or fail()
end

---@param rows table[]
---@param column string
---@param x Num
---@return table
local function row_above(rows, column, x)
  return each(rows, needed, function(entry) return entry[column] >= x end)[1] or fail()
end
