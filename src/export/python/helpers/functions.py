# The built-in functions of numbers: roundings, powers, angles and bits.

import math
import struct
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from .aliases import Number
from .failures import fail


def finite(x: float) -> float:
    return x if math.isfinite(x) else fail()


def limited(x: Number) -> Number:
    # theorycheck has no answer for a fraction of more than 4,096 bits.
    return x if max(x.numerator.bit_length(), x.denominator.bit_length()) <= 4096 else fail()


def limited_float(x: float) -> float:
    return finite(x)


def single(x: float) -> float:
    """The nearest single-precision number."""
    return float(struct.unpack("<f", struct.pack("<f", x))[0])


def printed_single(x: float) -> float:
    """The shortest decimal that stands for this single-precision number, which is how a game prints it."""
    return x if x % 1 == 0 else next(short for digits in range(1, 10) if single(short := float(f"{x:.{digits}g}")) == x)


def floor(x: Number) -> Number:
    return Number(math.floor(x))


def ceil(x: Number) -> Number:
    return Number(math.ceil(x))


def trunc(x: Number) -> Number:
    return Number(math.trunc(x))


def away(x: Number) -> Number:
    return floor(x) if x < 0 else ceil(x)


def round_half_up(x: Number) -> Number:
    return floor(x) if 2 * x < 2 * floor(x) + 1 else ceil(x)


def round_half_down(x: Number) -> Number:
    return -round_half_up(-x)


def round_half_even(x: Number) -> Number:
    return Number(round(x))


def round_half_away(x: Number) -> Number:
    return round_half_down(x) if x < 0 else round_half_up(x)


def significant(x: Number, digits: Number) -> Number:
    value = Fraction(x)
    guess = len(str(abs(value.numerator))) - len(str(value.denominator))
    scale = Fraction(10) ** (whole_of(digits) - guess - (abs(value) >= Fraction(10) ** guess))
    # 1,233 decimal digits fill 4,096 bits.
    return Number(math.floor(value * scale + Fraction(1, 2)) / scale) if 1 <= digits <= 1233 else fail()


def whole_of(x: Number) -> int:
    return int(x) if x == int(x) else fail()


def approximate(function: Callable[..., float], *arguments: Number | float) -> Number:
    """Rounds an irrational result to 12 digits, as theorycheck does."""
    # Below this size, a float has lost some of its digits.
    if [argument for argument in arguments if argument != 0 and abs(float(argument)) < 2.0**-1022]:
        fail()
    try:
        return Number(f"{function(*map(float, arguments)):.11e}")
    except ValueError:
        fail()


def approximate_float(function: Callable[..., float], *arguments: float) -> float:
    try:
        return function(*arguments)
    except ValueError:
        fail()


def whole_root(whole: int, degree: int) -> int:
    root = 0
    for bit in reversed(range(whole.bit_length() // degree + 1)):
        root += (1 << bit) * ((root + (1 << bit)) ** degree <= whole)
    return root


def power(base: Number, exponent: Number) -> Number:
    if exponent.denominator == 1:
        bits = max(base.numerator.bit_length(), base.denominator.bit_length()) - 1
        return limited(base**exponent.numerator) if bits * abs(exponent) <= 4096 else fail()
    if base >= 0 and exponent.denominator <= 4096:
        root = Fraction(whole_root(base.numerator, exponent.denominator), whole_root(base.denominator, exponent.denominator))
        if root**exponent.denominator == base:
            return power(root, Fraction(exponent.numerator))
    return approximate(math.pow, base, exponent)


def power_float(base: float, exponent: float) -> float:
    return approximate_float(math.pow, base, exponent)


def sqrt(x: Number) -> Number:
    return power(x, Fraction(1, 2))


def sqrt_float(x: float) -> float:
    return approximate_float(math.sqrt, x)


def exp(x: Number) -> Number:
    return approximate(math.exp, x)


def ln(x: Number) -> Number:
    return approximate(math.log, x)


def log10(x: Number) -> Number:
    return approximate(math.log10, x)


def log2(x: Number) -> Number:
    return approximate(math.log2, x)


def pi() -> Number:
    return approximate(float, math.pi)


def of_angle(function: Callable[[float], float], x: Number, zero_at: int) -> Number:
    """An angle such as `30 * pi() / 180` is taken to be exactly 30 degrees, though `pi()` has only 12 digits."""
    degrees = x * 180 / pi()
    if degrees.denominator > 1:
        return approximate(function, x)
    if function is math.tan and degrees % 180 == 90:
        fail()
    return Number(0) if degrees % 180 == zero_at else approximate(function, math.radians(degrees % 360))


def of_angle_float(function: Callable[[float], float], x: float, _zero_at: int) -> float:
    return approximate_float(function, x)


def sin(x: Number) -> Number:
    return of_angle(math.sin, x, 0)


def cos(x: Number) -> Number:
    return of_angle(math.cos, x, 90)


def tan(x: Number) -> Number:
    return of_angle(math.tan, x, 0)


def atan2(y: Number, x: Number) -> Number:
    if y == 0 or x == 0 or abs(y) == abs(x):
        return pi() * round(math.degrees(math.atan2(y, x))) / 180
    return approximate(math.atan2, y, x)


def atan2_float(y: float, x: float) -> float:
    return math.atan2(y + 0.0, x + 0.0)


def f32(x: Number) -> Number:
    return Number(single(float(x)))


def f64(x: Number) -> Number:
    return Number(float(x))


def wrap(x: Number, bits: int, is_signed: bool) -> Number:
    half = 1 << (bits - 1) if is_signed else 0
    return Number((math.trunc(x) + half) % (1 << bits) - half)


def xor(a: Number, b: Number) -> Number:
    return Number(whole_of(a) ^ whole_of(b))


def bit_and(a: Number, b: Number) -> Number:
    return Number(whole_of(a) & whole_of(b))


def bit_or(a: Number, b: Number) -> Number:
    return Number(whole_of(a) | whole_of(b))


def shift_left(a: Number, bits: Number) -> Number:
    return limited(Number(whole_of(a) << min(whole_of(bits), 4096))) if bits >= 0 else fail()


def shift_right(a: Number, bits: Number) -> Number:
    return Number(whole_of(a) >> whole_of(bits)) if bits >= 0 else fail()


def on_bits(operation: Callable[[Any, Any], Any], a: float, b: float, limit: float) -> float:
    """Does a bit operation on floats. From `limit` up a float may have lost bits, so there is no answer."""
    result: float = operation(a, b)
    return result if max(abs(a), abs(b), abs(result)) < limit else fail()
