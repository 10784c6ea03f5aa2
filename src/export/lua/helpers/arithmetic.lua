-- Arithmetic on exact fractions and on floats.
---@diagnostic disable: undefined-global, deprecated

-- Exact fractions, with the usual operators.
local Fraction = {}

-- Makes the fraction n/d, in its lowest terms.
---@param n Whole
---@param d Whole
---@return any
local function fraction(n, d)
  if d == 1 and type(n) == "number" then
    return setmetatable({ n = n == 0 and 0 or n, d = 1 }, Fraction)
  elseif d == 0 then
    fail()
  elseif whole_sign(d) < 0 then
    n, d = whole_times(n, -1), whole_times(d, -1)
  end
  local common, rest = d, n
  while rest ~= 0 and common ~= 1 do
    rest = select(2, whole_divide(rest, common))
    if rest ~= 0 then
      common, rest = rest, common
    end
  end
  n, d = whole_divide(n, common), whole_divide(d, common)
  if d == 1 and type(n) == "table" then
    error("a whole number passes 2^53, which Lua cannot hold exactly", 0)
  elseif type(d) == "table" and #d > 177 then
    fail()
  end
  return setmetatable({ n = n == 0 and 0 or n, d = d }, Fraction)
end

-- Makes a fraction of a number just as it is written, so 1.15 becomes 23/20. Gives nil for a text that is not a number.
---@param value any
---@return any
local function exact(value)
  if type(value) == "table" then
    return getmetatable(value) == Fraction and value or nil
  elseif type(value) == "number" and value == math.floor(value) and math.abs(value) < LIMIT then
    return fraction(value, 1)
  elseif type(value) == "number" then
    local digits = 15
    while digits < 17 and tonumber(("%." .. digits .. "g"):format(value)) ~= value do
      digits = digits + 1
    end
    value = ("%." .. digits .. "g"):format(value)
  end
  local sign, whole, decimals, rest = tostring(value):match("^([-+]?)(%d*)%.?(%d*)(.*)$")
  local power, n = rest == "" and 0 or tonumber(rest:match("^[eE]([-+]?%d%d?%d?)$") or ""), 0
  for digit in (whole .. decimals):gmatch(".") do
    n = whole_add(whole_times(n, 10), tonumber(sign .. digit))
  end
  if power == nil or whole .. decimals == "" then
    return nil
  end
  power = power - #decimals
  return fraction(whole_times(n, whole_power(10, power)), whole_power(10, -power))
end
---@param a Num
---@param b Num
---@return Num
function Fraction.__add(a, b)
  a, b = exact(a), exact(b)
  if a.d == 1 and b.d == 1 then
    return fraction(whole_add(a.n, b.n), 1)
  end
  return fraction(whole_add(whole_times(a.n, b.d), whole_times(b.n, a.d)), whole_times(a.d, b.d))
end
---@param a Num
---@param b Num
---@return Num
function Fraction.__mul(a, b)
  a, b = exact(a), exact(b)
  return fraction(whole_times(a.n, b.n), whole_times(a.d, b.d))
end
---@param a Num
---@param b Num
---@return Num
function Fraction.__div(a, b)
  a, b = exact(a), exact(b)
  return fraction(whole_times(a.n, b.d), whole_times(a.d, b.n))
end
---@param a Num
---@param b Num
---@return Num
function Fraction.__mod(a, b) return a - fraction(whole_divide((a / b).n, (a / b).d), 1) * b end
---@param a Num
---@return Num
function Fraction.__unm(a) return a * -1 end
---@param a Num
---@param b Num
---@return Num
function Fraction.__sub(a, b) return a + exact(b) * -1 end
---@param a Num
---@param b Num
---@return boolean
function Fraction.__lt(a, b)
  if a.d == 1 and b.d == 1 then
    return a.n < b.n
  end
  return whole_sign(whole_add(whole_times(a.n, b.d), whole_times(whole_times(b.n, a.d), -1))) < 0
end
---@param a Num
---@param b Num
---@return boolean
function Fraction.__le(a, b) return not Fraction.__lt(b, a) end
---@param a Num
---@param b Num
---@return boolean
function Fraction.__eq(a, b) return a <= b and b <= a end

---@param value any
---@return any
local function exact_float(value)
  local is_numeral = type(value) == "number" or not tostring(value):find("[^-+.%deE]")
  return is_numeral and tonumber(value) or nil
end

---@param x number
---@return number
local function finite(x)
  return math.abs(x) < math.huge and x or fail()
end

-- The nearest plain number.
---@param x Num
---@return number
local function plain(x)
  if type(x.n) == "number" and type(x.d) == "number" then
    return x.n / x.d
  end
  local shift = math.max(0, 5 + #limbs_of(x.d) - #limbs_of(x.n))
  local limbs, digits = limbs_of((whole_divide(whole_times(x.n, whole_power(BASE, shift)), x.d))), ""
  for _, limb in ipairs(limbs) do
    digits = ("%07d"):format(math.abs(limb)) .. digits
  end
  return whole_sign(x.n) * tonumber(digits .. "e-" .. 7 * shift)
end

---@param x Num
---@return number
local function plain_float(x)
  return finite(x)
end

-- The nearest single-precision number.
---@param x number
---@return number
local function single(x)
  local unit = 2 ^ (math.max(select(2, math.frexp(x)), -125) - 24)
  -- Adding 1.5 * 2^52 and taking it off again rounds to a whole number, with halves going to the even one.
  local rounded = (x / unit + 6755399441055744 - 6755399441055744) * unit
  return math.abs(rounded) < 2 ^ 128 and rounded or fail()
end

-- The shortest decimal that stands for this single-precision number, which is how a game prints it.
---@param x number
---@return number
local function printed_single(x)
  for digits = 1, 9 do
    local short = tonumber(("%." .. digits .. "g"):format(x)) or x
    if x ~= math.floor(x) and single(short) == x then
      return short
    end
  end
  return x
end

---@param a Num
---@param b Num
---@return Num
local function divide(a, b)
  return b ~= 0 and a / b or fail()
end

---@param a Num
---@param b Num
---@return Num
local function remainder(a, b)
  local rest = b ~= 0 and math.fmod(a, b) or fail()
  return rest ~= 0 and (rest < 0) ~= (b < 0) and rest + b or rest
end
