-- Ranges and lists.
---@diagnostic disable: undefined-global

---@param low Num?
---@param high Num?
---@param step Num
---@return any[]
local function range(low, high, step)
  local list, last = {}, plain(floor((exact(high) - low) / step))
  assert(last < 1e6, "a range is over the limit of 1,000,000 items")
  for index = 0, last do
    list[index + 1] = exact(low) + exact(step) * index
  end
  return list
end

---@param x Num
---@param low Num?
---@param high Num?
---@param step Num
---@return boolean
local function in_range(x, low, high, step)
  local steps = (exact(x) - low) / step
  return steps == floor(steps) and steps >= exact(0) and steps <= (exact(high) - low) / step
end

---@param list any[]
---@param wanted any
---@return boolean
local function contains(list, wanted)
  for _, candidate in ipairs(list) do
    if usable(candidate) == wanted then
      return true
    end
  end
  return false
end

---@param list any[]
---@param becomes function
---@param is_kept function?
---@return any[]
local function each(list, becomes, is_kept)
  local results = {}
  for _, entry in ipairs(list) do
    if not is_kept or is_kept(entry) then
      results[#results + 1] = becomes(entry)
    end
  end
  return results
end

---@param list any[]
---@return any[]
local function all_usable(list)
  return each(list, usable)
end

---@param so_far any
---@param step function
---@param list any[]
---@return any
local function fold(so_far, step, list)
  for _, entry in ipairs(list) do
    so_far = step(so_far, entry)
  end
  return so_far
end

---@param list any[]
---@return Num
local function sum(list)
  return fold(exact(0), function(a, b) return a + b end, list)
end

---@param list any[]
---@return Num
local function product(list)
  return fold(exact(1), function(a, b) return a * b end, list)
end

---@param list any[]
---@return Num
local function least(list)
  return fold(list[1] or fail(), min, list)
end

---@param list any[]
---@return Num
local function greatest(list)
  return fold(list[1] or fail(), max, list)
end

-- Counts the items. In a list of conditions, it counts only those that are true.
---@param list any[]
---@return Num
local function count(list)
  return exact(fold(0, function(so_far, entry) return entry and so_far + 1 or so_far end, list))
end

-- Gives the value back, unless it is blank. Only nil is blank, and false is not.
---@param value any
---@return any
local function needed(value)
  if value == nil then
    fail(true)
  end
  return value
end

---@param list any[]
---@param position Num
---@return any
local function item(list, position)
  local found = list[whole_of(position)]
  if found == nil then
    fail()
  end
  return found
end

---@param list any[]
---@return any[]
local function sort(list)
  local copy = each(list, needed)
  table.sort(copy)
  return copy
end

---@param list any[]
---@return any[]
local function reverse(list)
  local reversed = {}
  for index = 1, #list do
    reversed[index] = list[#list + 1 - index]
  end
  return reversed
end

---@param lists any[][]
---@return any[]
local function flatten(lists)
  local flat = {}
  for _, list in ipairs(lists) do
    for _, entry in ipairs(list) do
      flat[#flat + 1] = entry
    end
  end
  return flat
end
