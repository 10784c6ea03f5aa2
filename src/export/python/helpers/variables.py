# Variables, lazy arguments and `given`.

from collections.abc import Callable

from .aliases import T, U
from .failures import Blank


def bind(value: T, use: Callable[[T], U]) -> U:
    return use(value)


def lazy(work: Callable[[], T]) -> Callable[[], T]:
    """Wraps a value so that it is worked out only if it is needed, and only once."""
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
