-- Whole numbers of any size, for the two halves of a fraction.
---@diagnostic disable: undefined-global

-- A whole number below 2^53 is a plain number. A larger one is a list of limbs, which are its digits in groups of
-- seven. The lowest limb comes first, and every limb has the sign of the number.
local LIMIT, BASE = 2 ^ 53, 1e7

---@param whole number|number[]
---@return number[]
local function limbs_of(whole)
  if type(whole) == "table" then
    return whole
  end
  local limbs = {}
  while whole ~= 0 do
    limbs[#limbs + 1] = math.fmod(whole, BASE)
    whole = (whole - limbs[#limbs]) / BASE
  end
  return limbs
end

-- Turns limbs of any size and sign into a whole number, by carrying from each limb to the next.
---@param limbs number[]
---@param sign number?
---@return any
local function carried(limbs, sign)
  local result, carry, plain = {}, 0, 0
  while #result < #limbs or carry > 0 do
    local total = (limbs[#result + 1] or 0) * (sign or 1) + carry
    carry = math.floor(total / BASE)
    result[#result + 1] = (total - carry * BASE) * (sign or 1)
  end
  if carry < 0 then
    return carried(limbs, -1)
  end
  while result[#result] == 0 do
    result[#result] = nil
  end
  for index = #result, 1, -1 do
    plain = plain * BASE + result[index]
  end
  return math.abs(plain) < LIMIT and plain or result
end

---@param a Whole
---@param b Whole
---@return any
local function whole_add(a, b)
  if type(a) == "number" and type(b) == "number" and math.abs(a + b) < LIMIT then
    return a + b
  end
  local x, y, limbs = limbs_of(a), limbs_of(b), {}
  for index = 1, math.max(#x, #y) do
    limbs[index] = (x[index] or 0) + (y[index] or 0)
  end
  return carried(limbs)
end

---@param a Whole
---@param b Whole
---@return any
local function whole_times(a, b)
  if type(a) == "number" and type(b) == "number" and math.abs(a * b) < LIMIT then
    return a * b
  end
  local x, y, limbs = limbs_of(a), limbs_of(b), {}
  for i = 1, #x do
    for j = 1, #y do
      local high = math.floor(x[i] * y[j] / BASE)
      limbs[i + j - 1] = (limbs[i + j - 1] or 0) + x[i] * y[j] - high * BASE
      limbs[i + j] = (limbs[i + j] or 0) + high
    end
  end
  return carried(limbs)
end

---@param a Whole
---@return number
local function whole_sign(a)
  local top = type(a) == "table" and a[#a] or a
  return top > 0 and 1 or top < 0 and -1 or 0
end

-- Gives the quotient, rounded down, and the remainder. `b` must be above 0.
---@param a Whole
---@param b Whole
---@return any, any
local function whole_divide(a, b)
  if type(a) == "number" and type(b) == "number" then
    local rest = math.fmod(a, b)
    return (a - rest) / b - (rest < 0 and 1 or 0), rest < 0 and rest + b or rest
  end
  local function top(limbs)
    return limbs[#limbs] + ((limbs[#limbs - 1] or 0) + (limbs[#limbs - 2] or 0) / BASE) / BASE
  end
  local quotient, minus_b = 0, whole_times(b, -1)
  -- Each round guesses a part of the quotient from the highest limbs, and takes that many times `b` off `a`.
  while whole_sign(a) < 0 or whole_sign(whole_add(a, minus_b)) >= 0 do
    local x, y, part = limbs_of(a), limbs_of(b), {}
    for index = 1, #x - #y - 1 do
      part[index] = 0
    end
    local guess = math.floor(top(x) / top(y) * BASE ^ (#x - #y - #part))
    part[#part + 1] = guess ~= 0 and guess or whole_sign(a)
    quotient, a = whole_add(quotient, carried(part)), whole_add(a, whole_times(carried(part), minus_b))
  end
  return quotient, a
end

---@param base Whole
---@param times number
---@return any
local function whole_power(base, times)
  local result = 1
  for _ = 1, times do
    result = whole_times(result, base)
    -- 177 limbs are just over theorycheck's limit of 4,096 bits.
    if type(result) == "table" and #result > 177 then
      fail()
    end
  end
  return result
end
