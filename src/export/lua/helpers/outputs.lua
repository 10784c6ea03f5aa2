-- Running the formula on one reading, for its answer, its possible values or their chances.
---@diagnostic disable: undefined-global

-- Makes a reading, which has the inputs and steps as members. A step is worked out when it is first read.
---@param formula table<string, function>
---@param values table
---@return table
local function evaluate(formula, values)
  return setmetatable({}, {
    formula = formula,
    values = values,
    __index = function(r, name)
      local value = values[name]
      if value == nil then
        value = (formula[name] or fail(true))(r)
      end
      r[name] = value
      return value
    end,
  })
end

---@param r table
---@param changes table
---@return table
local function replaced(r, changes)
  return evaluate(getmetatable(r).formula, setmetatable(changes, { __index = getmetatable(r).values }))
end

-- Reads a step without a metamethod. A long chain of steps needs this, since Lua can run only 200 of those at once.
---@param r table
---@param name string
---@return any
local function step_of(r, name)
  local value = rawget(r, name)
  if value == nil then
    return getmetatable(r).__index(r, name)
  end
  return value
end

-- Calls `use` on a copy of the reading that has these changes, and in which every step is drawn afresh.
---@param r table
---@param changes table
---@param use function
---@return any
local function merged_replaced(r, changes, use)
  return usable(next_draw(function() return options_of(function() return use(replaced(r, changes)) end) end))
end

-- Works out one output, as a number or a text. Gives nil if it has no answer.
---@param version table
---@param values table
---@param output function
---@return any
local function answer(version, values, output)
  local result = held(function()
    local value = output(evaluate(version.formula, values))
    return type(value) == "string" and value or value == true and 1 or value and plain(value) or 0
  end)
  return not is_failure(result) and result or nil
end

-- Lists every possible value of an output with its chance, from the least to the greatest.
---@param version table
---@param values table
---@param output function
---@return table[]
local function outcomes(version, values, output)
  drawing = {}
  local options = options_of(function() return answer(version, values, output) or NO_ANSWER end)
  local answered = each(options, needed, function(option) return option.value ~= NO_ANSWER end)
  if answered[1] and type(answered[1].value) == "number" then
    table.sort(answered, function(a, b) return a.value < b.value end)
  end
  return answered
end

---@param version table
---@param values table
---@param output function
---@return any
local function possible(version, values, output)
  local found = each(outcomes(version, values, output), function(option) return option.value end)
  return found[1] and drawing.has_drawn and found or found[1]
end

---@param version table
---@param values table
---@param output function
---@return table[]?
local function odds(version, values, output)
  local found = each(outcomes(version, values, output), function(option) return { value = option.value, chance = option.chance } end)
  return #found > 0 and not drawing.has_no_odds and found or nil
end
