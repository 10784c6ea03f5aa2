# Going through every way for the draws to fall, and merging equal results on the way.

import math
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, cast

from .aliases import Number, T, U
from .failures import fail, held, usable
from .lists import steps

Options = list[tuple[T, float]]


# A piece of the formula is run once for each way in which its draws can fall, and equal results are merged.
# To the code around it, the piece is then a single draw.
@dataclass
class Piece:
    # The piece in which steps that several pieces share are drawn. None means this piece.
    home: "Piece | None"
    # For the place of each draw, the index of the option that this run takes, and all the options.
    draws: dict[int | str, tuple[int, Options[Any]]] = field(default_factory=dict)
    places: int = 0


@dataclass
class Drawing:
    piece: Piece
    has_drawn: bool = False
    has_odds: bool = True


DRAWING: ContextVar[Drawing] = ContextVar("drawing")


def merge_key(value: object) -> object:
    if isinstance(value, list):
        return tuple(map(merge_key, value))
    if isinstance(value, dict):
        return tuple((name, merge_key(part)) for name, part in value.items())
    return type(value) if isinstance(value, ArithmeticError) else value


def options_of(work: Callable[[], T], home: Piece | None) -> Options[T]:
    """Runs `work` as a new piece, and lists its different results with their chances."""
    drawing = DRAWING.get()
    outer = drawing.piece
    piece = drawing.piece = Piece(home)
    found: dict[object, tuple[T, float]] = {}
    for _ in range(1_000_000):
        piece.places = 0
        value = held(work)
        chance = math.prod(options[index][1] for index, options in piece.draws.values())
        key = merge_key(value)
        found[key] = (value, found.get(key, (value, 0.0))[1] + chance)
        # The last draw that has another option moves on to it, like a wheel of an odometer.
        while piece.draws:
            place, (index, options) = piece.draws.popitem()
            if index + 1 < len(options):
                piece.draws[place] = (index + 1, options)
                break
        else:
            drawing.piece = outer
            return list(found.values())
    raise ValueError("over the limit of 1,000,000 draws for one reading")


def drawn_at(piece: Piece, place: int | str, offer: Callable[[Piece], Options[T]]) -> T:
    """Gives the value that the piece draws at this place in its current run. `offer` lists the options."""
    if place not in piece.draws:
        piece.draws[place] = (0, offer(piece.home or piece))
    index, options = piece.draws[place]
    return cast(T, options[index][0])


def next_draw(offer: Callable[[Piece], Options[T]]) -> T:
    piece = DRAWING.get().piece
    piece.places += 1
    return drawn_at(piece, piece.places, offer)


def weighted(items: Sequence[T], weights: Sequence[Number] | None = None) -> Options[T]:
    shares = [1.0] * len(items) if weights is None else [float(weight) for weight in weights]
    whole = sum(shares)
    if len(shares) != len(items) or min(shares, default=0) < 0 or whole == 0:
        fail()
    DRAWING.get().has_drawn = True
    return [(value, share / whole) for value, share in zip(items, shares) if share > 0]


def random(items: Sequence[T], weights: Sequence[Number] | None = None) -> T:
    return usable(next_draw(lambda _: weighted(items, weights)))


def random_in(low: Number, high: Number, step: Number) -> Number:
    return next_draw(lambda _: weighted(steps(low, high, step)))


def any_of(items: Sequence[T]) -> T:
    DRAWING.get().has_odds = False
    return random(items)


def any_in(low: Number, high: Number, step: Number) -> Number:
    DRAWING.get().has_odds = False
    return random_in(low, high, step)


def happens(chance: Number) -> bool:
    return next_draw(lambda _: weighted([False, True], [1 - chance, chance]))


def merged(work: Callable[[], T]) -> T:
    return usable(next_draw(lambda home: options_of(work, home)))


def merged_step(name: str, work: Callable[[], T]) -> T:
    """Gives the value of a step that is drawn once for a reading, however many pieces use it."""
    piece = DRAWING.get().piece
    return usable(drawn_at(piece.home or piece, name, lambda home: options_of(work, home)))


def merged_lazy(work: Callable[[], T]) -> Callable[[], T]:
    """Wraps a value so that it is drawn only if it is needed, and only once."""
    piece = DRAWING.get().piece
    piece.places += 1
    place = piece.places
    return lambda: usable(drawn_at(piece, place, lambda home: options_of(work, home)))


def worked_out(work: Callable[[], T]) -> T:
    return work()


# Adds up terms that draw. Equal totals are merged after each term, so many dice stay quick.
def merged_sum(items: Iterable[U], term_of: Callable[[U], Number]) -> Number:
    def as_addend(term: Any) -> Any:
        # Whole numbers add up many times faster than fractions do.
        return term.numerator if isinstance(term, Fraction) and term.denominator == 1 else term

    def offer(home: Piece) -> Options[Any]:
        totals: dict[Any, float] = {0: 1.0}
        failures: Options[Any] = []
        for entry in items:
            sums: dict[Any, float] = {}
            reach = sum(totals.values())
            for term, share in options_of(partial(term_of, entry), home):
                if isinstance(term, ArithmeticError):
                    failures.append((term, reach * share))
                    continue
                addend = as_addend(term)
                for so_far, chance in totals.items():
                    sums[so_far + addend] = sums.get(so_far + addend, 0) + chance * share
                if len(sums) > 1_000_000:
                    raise ValueError("over the limit of 1,000,000 draws for one reading")
            totals = sums
            if not totals:
                break
        return [(Number(value), chance) for value, chance in totals.items()] + failures

    result: Number = usable(next_draw(offer))
    return result


def merged_fold(start: T, step: Callable[[T, U], T], items: Iterable[U]) -> T:
    def stepped(states: Options[T], entry: U) -> T:
        return step(next_draw(lambda _: states), entry)

    def offer(home: Piece) -> Options[T]:
        states = [(start, 1.0)]
        for entry in items:
            states = options_of(partial(stepped, states, entry), home)
        return states

    return usable(next_draw(offer))


def merged_reduce(reduce: Callable[[list[T]], T], items: Iterable[U], terms_of: Callable[[U], list[T]]) -> T:
    """`terms_of` gives a list with the term for one item, or an empty list if the item is left out."""

    def step(so_far: list[T], entry: U) -> list[T]:
        both = usable(so_far) + terms_of(entry)
        return [reduce(both)] if both else both

    return reduce(merged_fold([], step, items))
