# How a value that has no answer is raised, held and passed on.

from collections.abc import Callable, Iterable
from typing import NoReturn, cast

from .aliases import T


class NoAnswer(ArithmeticError):
    """A value has no answer, as after a division by zero, or if a table lacks a row."""


class Blank(NoAnswer):
    """A value has no answer because it needs an input or a cell that is blank."""


def fail() -> NoReturn:
    raise NoAnswer


def held(work: Callable[[], T]) -> T:
    """Gives the value of `work`, or the failure if it has no answer. `usable` raises that failure later."""
    try:
        return work()
    except ArithmeticError as failure:
        return cast(T, failure)


def usable(value: T) -> T:
    if isinstance(value, ArithmeticError):
        raise value.with_traceback(None)
    return value


def all_usable(items: Iterable[T]) -> list[T]:
    return [usable(entry) for entry in items]


def among(items: Iterable[T], wanted: T) -> bool:
    return wanted in map(usable, items)
