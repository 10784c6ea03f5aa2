-- Variables, lazy arguments and `given`.
---@diagnostic disable: undefined-global

---@param value any
---@param use function
---@return any
local function bind(value, use)
  return use(value)
end

-- Wraps a value so that it is worked out only if it is needed, and only once.
---@param work function
---@return function
local function lazy(work)
  local value
  return function()
    if value == nil then
      value = work()
    end
    return value
  end
end

-- Gives the result of `work`, or false if that needs a value which is blank.
---@param work function
---@return boolean
local function unless_blank(work)
  local result = held(work)
  return result ~= BLANK and usable(result)
end

---@param work function
---@return boolean
local function given(work)
  return unless_blank(function() return work() ~= nil end)
end
