-- The built-in functions of numbers: roundings, powers, angles and bits.
---@diagnostic disable: undefined-global, deprecated

---@param x Num
---@return Num
local function floor(x)
  return fraction(whole_divide(x.n, x.d), 1)
end

---@param x Num
---@return Num
local function floor_float(x)
  return math.floor(plain_float(x))
end

---@param x Num
---@return Num
local function ceil(x)
  return -floor(-x)
end

---@param x Num
---@return Num
local function trunc(x)
  return x < exact(0) and ceil(x) or floor(x)
end

---@param x Num
---@return Num
local function away(x)
  return x < exact(0) and floor(x) or ceil(x)
end

-- A number that ends in .5 is rounded up.
---@param x Num
---@return Num
local function round(x)
  return x < floor(x) + 0.5 and floor(x) or ceil(x)
end

---@param x Num
---@return Num
local function round_half_down(x)
  return -round(-x)
end

---@param x Num
---@return Num
local function round_half_even(x)
  return floor(x) % 2 == exact(0) and round_half_down(x) or round(x)
end

---@param x Num
---@return Num
local function round_half_away(x)
  return x < exact(0) and round_half_down(x) or round(x)
end

---@param x Num
---@return Num
local function abs(x)
  return x < exact(0) and -x or x
end

---@param a Num
---@param b Num
---@return Num
local function min(a, b)
  return exact(b) < exact(a) and exact(b) or exact(a)
end

---@param a Num
---@param b Num
---@return Num
local function max(a, b)
  return exact(a) < exact(b) and exact(b) or exact(a)
end

---@param x Num
---@return number
local function whole_of(x)
  return x == floor(x) and plain(x) or fail()
end

-- Rounds an irrational result to 12 digits, as theorycheck does.
---@param x number
---@return Num
local function approximate(x)
  return math.abs(x) < math.huge and exact(("%.11e"):format(x)) or fail()
end

---@param x number
---@return Num
local function approximate_float(x)
  return plain_float(x)
end

---@param base Num
---@param exponent Num
---@return Num
local function power(base, exponent)
  base, exponent = exact(base), exact(exponent)
  if exponent.d ~= 1 then
    local degree = plain(fraction(exponent.d, 1))
    local function root(whole)
      local guess = type(whole) == "number" and degree <= 53 and math.floor(whole ^ (1 / degree) + 0.5)
      return guess and guess > 0 and whole_power(guess, degree) == whole and guess
    end
    if root(base.n) and root(base.d) then
      return power(fraction(root(base.n), root(base.d)), exponent.n)
    end
    return approximate(plain(base) ^ plain(exponent))
  end
  local times = math.abs(exponent.n)
  if base.d == 1 and math.abs(base.n) <= 1 and times > 2 then
    times = 2 - times % 2
  end
  local n, d = whole_power(base.n, times), whole_power(base.d, times)
  return exponent.n < 0 and fraction(d, n) or fraction(n, d)
end

---@param base Num
---@param exponent Num
---@return Num
local function power_float(base, exponent)
  return plain_float(base ^ exponent)
end

---@param x Num
---@return Num
local function sqrt(x)
  return power(x, 0.5)
end

---@param x Num
---@return Num
local function sqrt_float(x)
  return plain_float(math.sqrt(x))
end

---@param x Num
---@return Num
local function exp(x)
  return approximate(math.exp(plain(x)))
end

---@param x Num
---@return Num
local function ln(x)
  return approximate(math.log(plain(x)))
end

---@param x Num
---@return Num
local function log10(x)
  return approximate(math.log10(plain(x)))
end

---@param x Num
---@return Num
local function log2(x)
  local mantissa, exponent = math.frexp(plain(x))
  return approximate(mantissa == 0.5 and exponent - 1 or math.log(plain(x)) / math.log(2))
end

---@return Num
local function pi()
  return approximate(math.pi)
end

-- Gives the angle in radians. If it is a whole number of degrees, as 30 * pi() / 180 is, this also gives those modulo 180.
---@param x Num
---@return number, number?
local function angle(x)
  local degrees = x * 180 / pi()
  if degrees.d == 1 then
    return math.rad(degrees.n % 360), degrees.n % 180
  end
  return plain(x)
end

---@param x Num
---@return number
local function angle_float(x)
  return x
end

---@param x Num
---@return Num
local function sin(x)
  local radians, degrees = angle(x)
  return approximate(degrees == 0 and 0 or math.sin(radians))
end

---@param x Num
---@return Num
local function cos(x)
  local radians, degrees = angle(x)
  return approximate(degrees == 90 and 0 or math.cos(radians))
end

---@param x Num
---@return Num
local function tan(x)
  local radians, degrees = angle(x)
  return approximate(degrees == 0 and 0 or degrees == 90 and math.huge or math.tan(radians))
end

---@param y Num
---@param x Num
---@return Num
local function atan2(y, x)
  local radians = math.atan2(plain(y), plain(x))
  if y.n == 0 or x.n == 0 or abs(y) == abs(x) then
    return pi() * math.floor(math.deg(radians) + 0.5) / 180
  end
  return approximate(radians)
end

---@param y Num
---@param x Num
---@return Num
local function atan2_float(y, x)
  return math.atan2(y + 0, x + 0)
end

---@param x Num
---@param bits number
---@param is_signed boolean
---@return Num
local function wrap(x, bits, is_signed)
  local rest = trunc(x) % 2 ^ bits
  return is_signed and rest >= exact(2 ^ (bits - 1)) and rest - 2 ^ bits or rest
end

-- `keeps` is told how many of the two numbers have a bit set, and says whether the result has it.
---@param a Num
---@param b Num
---@param keeps fun(ones: number): boolean
---@return Num
local function bitwise(a, b, keeps)
  local x, y, result, bit = whole_of(a), whole_of(b), 0, 1
  if math.abs(x) >= LIMIT or math.abs(y) >= LIMIT then
    fail()
  end
  while (x ~= 0 and x ~= -1) or (y ~= 0 and y ~= -1) do
    result = result + (keeps(x % 2 + y % 2) and bit or 0)
    x, y, bit = math.floor(x / 2), math.floor(y / 2), 2 * bit
  end
  return exact(keeps(x % 2 + y % 2) and result - bit or result)
end

---@param a Num
---@param b Num
---@return Num
local function xor(a, b)
  return bitwise(a, b, function(ones) return ones == 1 end)
end

---@param a Num
---@param b Num
---@return Num
local function bit_and(a, b)
  return bitwise(a, b, function(ones) return ones == 2 end)
end

---@param a Num
---@param b Num
---@return Num
local function bit_or(a, b)
  return bitwise(a, b, function(ones) return ones > 0 end)
end

---@param a Num
---@param bits Num
---@return Num
local function shift_left(a, bits)
  return whole_of(bits) >= 0 and exact(whole_of(a)) / power(0.5, min(bits, 53)) or fail()
end

---@param a Num
---@param bits Num
---@return Num
local function shift_right(a, bits)
  return whole_of(bits) >= 0 and floor(exact(whole_of(a)) * power(0.5, min(bits, 53))) or fail()
end

-- Does a bit operation on floats. From `limit` up a float may have lost bits, so there is no answer.
---@param operation function
---@param a number
---@param b number
---@param limit number
---@return number
local function on_bits(operation, a, b, limit)
  local result = operation(a, b)
  return math.max(math.abs(a), math.abs(b), math.abs(result)) < limit and result or fail()
end
