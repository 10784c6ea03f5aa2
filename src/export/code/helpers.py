# What an export to Python may need; it takes only the blocks that it names. Where a formula's numbers are
# floats, a block whose name ends in _float stands in for its namesake.

import math
import re
import struct
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")

U = TypeVar("U")

R = TypeVar("R", bound=Mapping[str, Any])

Number = Fraction

Number_float = float

Answer = int | float | str


class NoAnswer(ArithmeticError):
    """As for a division by zero, or a row that a table lacks."""


class Blank(NoAnswer):
    """A value is needed that was not given."""


def fail() -> NoReturn:
    raise NoAnswer


def single(x: float) -> float:
    """The nearest single-precision number."""
    return float(struct.unpack("<f", struct.pack("<f", x))[0])


def printed_single(x: float) -> float:
    """A single-precision number as a game prints it."""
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
    return Number(math.floor(value * scale + Fraction(1, 2)) / scale) if 1 <= digits <= 1233 else fail()


def sign(x: Number) -> Number:
    return Number((x > 0) - (x < 0))


def whole_of(x: Number) -> int:
    return int(x) if x == int(x) else fail()


def approximate(function: Callable[..., float], *arguments: Number | float) -> Number:
    """An irrational result is kept to 12 digits."""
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
        return base**exponent.numerator if bits * abs(exponent) <= 4096 else fail()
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
    """An angle that is a whole number of degrees by `pi()` is taken as just that."""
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
    return Number(whole_of(a) << whole_of(bits)) if 0 <= bits <= 4096 else fail()


def shift_right(a: Number, bits: Number) -> Number:
    return Number(whole_of(a) >> whole_of(bits)) if bits >= 0 else fail()


def steps(low: Number, high: Number, step: Number) -> list[Number]:
    last = math.floor((high - low) / step)
    if last >= 1_000_000:
        raise ValueError("a range is past the limit of 1,000,000 items")
    return [low + step * index for index in range(last + 1)]


def in_range(x: Number, low: Number, high: Number, step: Number) -> bool:
    return (x - low) % step == 0 and 0 <= (x - low) / step <= (high - low) / step


def fold(so_far: T, step: Callable[[T, U], T], items: Iterable[U]) -> T:
    for own in items:
        so_far = step(so_far, own)
    return so_far


def total(items: Iterable[Number]) -> Number:
    # Not `sum`, which makes up for the rounding of floats as a game does not.
    return fold(Number(0), lambda a, b: a + b, items)


def product(items: Iterable[Number]) -> Number:
    return fold(Number(1), lambda a, b: a * b, items)


def least(items: Sequence[Number]) -> Number:
    return min(items) if items else fail()


def greatest(items: Sequence[Number]) -> Number:
    return max(items) if items else fail()


def count(items: Iterable[object]) -> Number:
    """Of conditions, those that hold."""
    return Number(sum(own is not False for own in items))


def item(items: Sequence[T], position: Number) -> T:
    return items[whole_of(position) - 1] if 1 <= position <= len(items) else fail()


def reverse(items: list[T]) -> list[T]:
    return items[::-1]


def flatten(lists: Iterable[Iterable[T]]) -> list[T]:
    return [own for items in lists for own in items]


def bind(value: T, use: Callable[[T], U]) -> U:
    return use(value)


def lazy(work: Callable[[], T]) -> Callable[[], T]:
    """A value that is worked out only if it is needed, and only once."""
    kept: list[T] = []

    def value() -> T:
        if not kept:
            kept.append(work())
        return kept[0]

    return value


def needed(value: T | None) -> T:
    if value is None:
        raise Blank
    return value


def unless_blank(work: Callable[[], bool]) -> bool:
    try:
        return work()
    except Blank:
        return False


def given(work: Callable[[], object]) -> bool:
    return unless_blank(lambda: work() is not None)


def find_row(rows: Iterable[R], keys: Mapping[str, object]) -> R | None:
    return next((own for own in rows if all(own[column] == key for column, key in keys.items())), None)


def row(rows: Iterable[R], keys: Mapping[str, object]) -> R:
    return find_row(rows, keys) or fail()


def has(rows: Iterable[R], keys: Mapping[str, object]) -> bool:
    return find_row(rows, keys) is not None


def row_below(rows: Sequence[R], column: str, x: Number) -> R:
    return next((own for own in rows[::-1] if own[column] <= x), None) or fail()


def row_above(rows: Sequence[R], column: str, x: Number) -> R:
    return next((own for own in rows if own[column] >= x), None) or fail()


@dataclass
class Draws:
    """The draws of the run in hand, each as its index and count. They are counted through like an odometer."""

    tape: list[tuple[int, int]] = field(default_factory=list)
    made: int = 0
    chance: float = 1
    has_drawn: bool = False
    has_odds: bool = True


DRAWS: ContextVar[Draws] = ContextVar("draws")


def random(items: Sequence[T], weights: Sequence[Number] | None = None) -> T:
    shares = [1.0] * len(items) if weights is None else [float(weight) for weight in weights]
    if len(shares) != len(items) or min(shares, default=0) < 0 or sum(shares) == 0:
        fail()
    draws, options = DRAWS.get(), [index for index, share in enumerate(shares) if share > 0]
    if draws.made == len(draws.tape):
        draws.tape.append((0, len(options)))
    chosen = options[draws.tape[draws.made][0]]
    draws.made, draws.chance, draws.has_drawn = draws.made + 1, draws.chance * shares[chosen] / sum(shares), True
    return items[chosen]


def any_of(items: Sequence[T]) -> T:
    DRAWS.get().has_odds = False
    return random(items)


def happens(chance: Number) -> bool:
    return random([False, True], [1 - chance, chance])


class Reading:
    """Its inputs are attributes, and its steps are worked out when they are first needed."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = values
        vars(self).update(values)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name) if name.startswith("_") else Blank(name)


F = TypeVar("F", bound=Reading)


def replaced(reading: F, changes: Mapping[str, object]) -> F:
    return type(reading)({**reading._values, **changes})


@dataclass
class Version:
    formula: type[Reading]
    outputs: Mapping[str, Callable[[Any], Any]]
    applies: Callable[[Any], bool] | None = None


def answer(version: Version, values: Mapping[str, object], output: Callable[[Any], Any]) -> Answer | None:
    try:
        value = output(version.formula(values))
        if isinstance(value, str):
            return value
        return None if math.isnan(value) else int(value) if value == int(value) else float(value)
    except ArithmeticError:
        return None


def outcomes(version: Version, values: Mapping[str, object], output: Callable[[Any], Any]) -> list[tuple[Answer, float]]:
    """Each possible value with its chance, in order."""
    draws = Draws()
    found: dict[Answer, float] = {}
    DRAWS.set(draws)
    for _ in range(1_000_000):
        draws.made, draws.chance = 0, 1
        if (value := answer(version, values, output)) is not None:
            found[value] = found.get(value, 0) + draws.chance
        while draws.tape and draws.tape[-1][0] + 1 == draws.tape[-1][1]:
            draws.tape.pop()
        if not draws.tape:
            return sorted(found.items(), key=lambda own: 0 if isinstance(own[0], str) else own[0])
        draws.tape[-1] = (draws.tape[-1][0] + 1, draws.tape[-1][1])
    raise ValueError("past the limit of 1,000,000 draws for one reading")


def possible(version: Version, values: Mapping[str, object], output: Callable[[Any], Any]) -> Answer | list[Answer] | None:
    found = [value for value, _ in outcomes(version, values, output)]
    return None if not found else found if DRAWS.get().has_drawn else found[0]


def odds(version: Version, values: Mapping[str, object], output: Callable[[Any], Any]) -> list[dict[str, Answer]] | None:
    found = outcomes(version, values, output)
    whole = sum(chance for _, chance in found)
    return [{"value": value, "chance": chance / whole} for value, chance in found] if found and DRAWS.get().has_odds else None


def caseless(text: str) -> str:
    text = re.sub("[\\uff01-\\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    text = re.sub("[\\u200b\\u200e\\u200f\\u2060\\ufeff\\u00ad]", "", text)
    return unicodedata.normalize("NFC", re.sub("[\u2010-\u2014\u2212]", "-", text).casefold())


def folded(text: str) -> str:
    """The form in which two texts are equal: `Fire-Ball` is `fire ball`, but `A-` is not `A`, nor `-1` `1`."""

    def kept(match: re.Match[str]) -> str:
        gap, before, after = match[0], match.string[: match.start()][-1:], match.string[match.end() :][:1]
        hyphens = "-" * gap.count("-")
        if before.isdigit() and after.isdigit():
            return hyphens or "-"
        is_sign = gap.endswith("-") and after in "0123456789." and (hyphens != gap or not before.isalnum())
        is_suffix = gap.startswith("-") and (hyphens != gap or not after.isalnum())
        return hyphens if not before or not after or is_sign or is_suffix else ""

    return re.sub(r"[\s_-]+", kept, caseless(text))


def number(low: Number | None, high: Number | None, is_percent: bool) -> Callable[[object], Number]:
    def read(raw: object) -> Number:
        digits = str(raw).removesuffix("%").strip()
        if not re.fullmatch(r"[-+]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?)", digits):
            raise ValueError(f'"{raw}" is not a number')
        value = Number(Fraction(digits) / (100 if str(raw).endswith("%") and not is_percent else 1))
        if (low is not None and value < low) or (high is not None and value > high):
            raise ValueError(f"{raw} is outside what is allowed")
        return value

    return read


def whole_number(low: Number | None, high: Number | None, is_percent: bool) -> Callable[[object], Number]:
    def read(raw: object) -> Number:
        if (value := number(low, high, is_percent)(raw)) % 1 != 0 or (str(raw).endswith("%") and not is_percent):
            raise ValueError(f"{raw} is not a whole number")
        return value

    return read


def as_single(read: Callable[[object], Number]) -> Callable[[object], float]:
    return lambda raw: single(float(read(raw)))


def flag(raw: object) -> bool:
    if str(raw).lower() not in ("true", "yes", "y", "x", "1", "false", "no", "n", "0"):
        raise ValueError(f'"{raw}" is not yes or no')
    return str(raw).lower() in ("true", "yes", "y", "x", "1")


def choice(values: Sequence[str]) -> Callable[[object], str]:
    spellings = {folded(own): own for own in values}

    def read(raw: object) -> str:
        if folded(str(raw)) not in spellings:
            raise ValueError(f'"{raw}" is not one of {", ".join(values)}')
        return spellings[folded(str(raw))]

    return read


def spelt_as(known: Sequence[str]) -> Callable[[object], str]:
    """Gives equal texts one spelling, so that the formula can compare them plainly."""
    spellings = {folded(own): own for own in known}
    return lambda raw: spellings.setdefault(folded(str(raw)), str(raw))


def list_of(read: Callable[[Any], T]) -> Callable[[object], list[T]]:
    def read_all(raw: object) -> list[T]:
        if isinstance(raw, str):
            return [read(part.strip()) for part in re.split(r"[;\r\n]", raw) if part.strip()]
        return [read(own) for own in (raw if isinstance(raw, list | tuple) else [raw])]

    return read_all


@dataclass
class Input:
    name: str
    read: Callable[[Any], object]
    aliases: Sequence[str] = ()
    default: object = None
    optional: bool = False
    kind: str | None = None
    look_up: Callable[["Input", Mapping[str, object]], object] | None = None
    by: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()


def looked_up(own: Input, values: Mapping[str, object]) -> object:
    """What an input's lookup gives for the inputs before it; None where a key is blank."""
    keys = [values.get(name) for name in own.by]
    found = [cells[-1] for cells in own.rows if list(cells[:-1]) == keys]
    if not found and None not in keys:
        raise ValueError("its table has no row for this " + " and ".join(own.by))
    return found[0] if found else None


def read_inputs(fields: Iterable[Input], reading: Mapping[str, object]) -> dict[str, object]:
    def key_of(name: str) -> str:
        return re.sub(r"[\s_-]", "", caseless(name))

    by_name = {key_of(name): raw.strip() if isinstance(raw, str) else raw for name, raw in reading.items()}
    values: dict[str, object] = {}
    for own in fields:
        raws = [by_name.get(key_of(name)) for name in (own.name, *own.aliases)]
        raw = next((raw for raw in raws if raw not in (None, "", [])), None)
        try:
            value = own.read(raw) if raw is not None else own.look_up and own.look_up(own, values)
        except ValueError as error:
            raise ValueError(f"{own.name}: {error}") from None
        if (value := own.default if value is None else value) is not None:
            values[own.name] = value
        elif not own.optional:
            raise ValueError(f"{own.name}: a value is needed")
    return values


def record_of(fields: Sequence[Input]) -> Callable[[object], dict[str, object]]:
    """From a mapping, or from words such as `Light 10`; spare words belong to the one text."""

    def from_words(phrase: str) -> dict[str, str]:
        words, texts = phrase.split(), [own for own in fields if own.kind]
        if (spare := len(words) - len(fields)) > 0:
            at = fields.index(texts[0]) if texts else 0
            words[at : at + spare + 1] = [" ".join(words[at : at + spare + 1])]
            if len(texts) != 1 or (texts[0].kind == "text" and re.search(r"(^| )[-+]?\d|,( |$)", words[at])):
                raise ValueError(f'"{phrase}" has too many parts')
        lacks_text = spare < 0 and all(re.match(r"[-+.\d]", word) for word in words)
        return dict(zip((own.name for own in fields if not (lacks_text and own.kind)), words))

    def read(raw: object) -> dict[str, object]:
        parts = raw if isinstance(raw, Mapping) else from_words(str(raw))
        return {own.name: None for own in fields} | read_inputs(fields, parts)

    return read


def answers(versions: Iterable[Version], values: Mapping[str, object], ask: Callable[[Version, Any, Any], T]) -> dict[str, T]:
    """Under the first version that applies."""
    for version in versions:
        applies = version.applies is None or answer(version, values, version.applies)
        if applies is None:
            raise ValueError("whether a version applies has no answer for these inputs")
        if applies:
            return {name: ask(version, values, output) for name, output in version.outputs.items()}
    raise ValueError("no version applies to these inputs")
