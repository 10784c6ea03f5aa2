# Finding a row in one of the formula's tables.

from collections.abc import Iterable, Mapping, Sequence

from .aliases import Number, R
from .failures import fail


def find_row(rows: Iterable[R], keys: Mapping[str, object]) -> R | None:
    return next((entry for entry in rows if all(entry[column] == key for column, key in keys.items())), None)


def row(rows: Iterable[R], keys: Mapping[str, object]) -> R:
    return find_row(rows, keys) or fail()


def has(rows: Iterable[R], keys: Mapping[str, object]) -> bool:
    return find_row(rows, keys) is not None


def row_below(rows: Sequence[R], column: str, x: Number) -> R:
    return next((entry for entry in rows[::-1] if entry[column] <= x), None) or fail()


def row_above(rows: Sequence[R], column: str, x: Number) -> R:
    return next((entry for entry in rows if entry[column] >= x), None) or fail()
