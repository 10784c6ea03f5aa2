# Ranges and lists.

import math
from collections.abc import Callable, Iterable, Sequence

from .aliases import Number, T, U
from .failures import fail
from .functions import whole_of


def steps(low: Number, high: Number, step: Number) -> list[Number]:
    last = math.floor((high - low) / step)
    if last >= 1_000_000:
        raise ValueError("a range is over the limit of 1,000,000 items")
    return [low + step * index for index in range(last + 1)]


def in_range(x: Number, low: Number, high: Number, step: Number) -> bool:
    return (x - low) % step == 0 and 0 <= (x - low) / step <= (high - low) / step


def fold(so_far: T, step: Callable[[T, U], T], items: Iterable[U]) -> T:
    for entry in items:
        so_far = step(so_far, entry)
    return so_far


def total(items: Iterable[Number]) -> Number:
    # Python's `sum` corrects the rounding errors of floats. A game does not, so it is not used here.
    return fold(Number(0), lambda a, b: a + b, items)


def product(items: Iterable[Number]) -> Number:
    return fold(Number(1), lambda a, b: a * b, items)


def least(items: Sequence[Number]) -> Number:
    return min(items) if items else fail()


def greatest(items: Sequence[Number]) -> Number:
    return max(items) if items else fail()


def count(items: Iterable[object]) -> Number:
    """Counts the items. In a list of conditions, it counts only those that are true."""
    return Number(sum(entry is not False for entry in items))


def item(items: Sequence[T], position: Number) -> T:
    return items[whole_of(position) - 1] if 1 <= position <= len(items) else fail()


def reverse(items: list[T]) -> list[T]:
    return items[::-1]


def flatten(lists: Iterable[Iterable[T]]) -> list[T]:
    return [entry for items in lists for entry in items]
