-- How a value that has no answer is raised, held and passed on.
--
-- The files of this folder are joined into one, in the order that ../syntax.rs gives, so each may use the locals of those
-- before it. An export takes only the blocks that it names: see src/export/code/helper_library.rs.

-- A `Num` is a fraction, or a plain number where the formula's numbers are floats.
---@alias Num any
---@alias Whole any

-- The two errors for a value that has no answer. BLANK means that the cause is a blank input or cell.
local NO_ANSWER, BLANK = {}, {}

---@param blank boolean?
---@return any
local function fail(blank)
  error(blank and BLANK or NO_ANSWER)
end

---@param value any
---@return boolean
local function is_failure(value)
  return value == NO_ANSWER or value == BLANK
end

-- Gives the value of `work`, or the failure if it has no answer. `usable` raises that failure later.
---@param work function
---@return any
local function held(work)
  local is_done, result = pcall(work)
  if not is_done and not is_failure(result) then
    error(result, 0)
  end
  return result
end

---@param value any
---@return any
local function usable(value)
  if is_failure(value) then
    error(value)
  end
  return value
end
