# How a value that has no answer is raised, held and passed on.

from collections.abc import Callable, Iterable
from typing import NoReturn, cast

from .aliases import T


class NoAnswer(ArithmeticError):
    """As for a division by zero, or a row that a table lacks."""


class Blank(NoAnswer):
    """A value is needed that was not given."""


def fail() -> NoReturn:
    raise NoAnswer


def held(work: Callable[[], T]) -> T:
    """The value, or else its failure, which spoils nothing until `usable` meets it."""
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
