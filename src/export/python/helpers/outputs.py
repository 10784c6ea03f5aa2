# Running the formula on one reading, for its answer, its possible values or their chances.

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

from .aliases import Answer, T
from .draws import DRAWING, Drawing, Piece, next_draw, options_of
from .failures import Blank, usable
from .functions import limited


class Reading:
    """A reading has its inputs and steps as attributes. A step is worked out when it is first read."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = values
        vars(self).update(values)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name) if name.startswith("_") else Blank(name)


F = TypeVar("F", bound=Reading)


def replaced(reading: F, changes: Mapping[str, object]) -> F:
    return type(reading)({**reading._values, **changes})


def merged_replaced(reading: F, changes: Mapping[str, object], use: Callable[[F], T]) -> T:
    """Calls `use` on a copy of the reading that has these changes, and in which every step is drawn afresh."""
    return usable(next_draw(lambda _: options_of(lambda: use(replaced(reading, changes)), None)))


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
        # From 2^53 up, the nearest whole number is more accurate than a float, and cannot overflow.
        return round(value) if limited(value) % 1 == 0 or abs(value) >= 2**53 else float(value)
    except ArithmeticError:
        return None


def outcomes(version: Version, values: Mapping[str, object], output: Callable[[Any], Any]) -> list[tuple[Answer, float]]:
    """Lists every possible value of an output with its chance, from the least to the greatest."""
    DRAWING.set(Drawing(Piece(None)))
    options = options_of(lambda: answer(version, values, output), None)
    found = [(value, chance) for value, chance in options if value is not None]
    return sorted(found, key=lambda option: 0 if isinstance(option[0], str) else option[0])


def possible(version: Version, values: Mapping[str, object], output: Callable[[Any], Any]) -> Answer | list[Answer] | None:
    found = [value for value, _ in outcomes(version, values, output)]
    return None if not found else found if DRAWING.get().has_drawn else found[0]


def odds(version: Version, values: Mapping[str, object], output: Callable[[Any], Any]) -> list[dict[str, Answer]] | None:
    found = outcomes(version, values, output)
    return [{"value": value, "chance": chance} for value, chance in found] if found and DRAWING.get().has_odds else None
