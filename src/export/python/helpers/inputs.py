# Reading the inputs that a caller gives, and choosing the version that applies to them.

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .aliases import Number, T
from .functions import single
from .outputs import Version, answer


def caseless(text: str) -> str:
    text = re.sub("[\\uff01-\\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    text = re.sub("[\\u200b\\u200e\\u200f\\u2060\\ufeff\\u00ad]", "", text)
    return unicodedata.normalize("NFC", re.sub("[\u2010-\u2014\u2212]", "-", text).casefold())


def folded(text: str) -> str:
    """Gives the form in which texts are compared: `Fire-Ball` equals `fire ball`, but `A-` is not `A`, and `-1` is not `1`."""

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
    spellings = {folded(entry): entry for entry in values}

    def read(raw: object) -> str:
        if folded(str(raw)) not in spellings:
            raise ValueError(f'"{raw}" is not one of {", ".join(values)}')
        return spellings[folded(str(raw))]

    return read


def spelt_as(known_texts: Sequence[str]) -> Callable[[object], str]:
    """Makes a reader that gives equal texts one spelling, so that the formula can compare them directly."""
    spellings = {folded(entry): entry for entry in known_texts}
    return lambda raw: spellings.setdefault(folded(str(raw)), str(raw))


def list_of(read: Callable[[Any], T]) -> Callable[[object], list[T]]:
    def read_all(raw: object) -> list[T]:
        if isinstance(raw, str):
            return [read(part.strip()) for part in re.split(r"[;\r\n]", raw) if part.strip()]
        return [read(entry) for entry in (raw if isinstance(raw, list | tuple) else [raw])]

    return read_all


def list_of_texts(read: Callable[[Any], T], declared: Sequence[str]) -> Callable[[object], list[T]]:
    """If there is no semicolon, commas separate the items too. A line that is one declared value stays whole."""

    def parted(line: re.Match[str]) -> str:
        return line[0] if folded(line[0]) in map(folded, declared) else line[0].replace(",", ";")

    return lambda raw: list_of(read)(re.sub(r"[^\r\n]+", parted, raw) if isinstance(raw, str) and ";" not in raw else raw)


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


def looked_up(entry: Input, values: Mapping[str, object]) -> object:
    """Looks an input up in its table, by the inputs that are its keys. Gives None if a key is blank."""
    keys = [values.get(name) for name in entry.by]
    found = [cells[-1] for cells in entry.rows if list(cells[:-1]) == keys]
    if not found and None not in keys:
        raise ValueError("its table has no row for this " + " and ".join(entry.by))
    return found[0] if found else None


def read_inputs(fields: Iterable[Input], reading: Mapping[str, object]) -> dict[str, object]:
    def key_of(name: str) -> str:
        return re.sub(r"[\s_-]", "", caseless(name))

    by_name = {key_of(name): raw.strip() if isinstance(raw, str) else raw for name, raw in reading.items()}
    values: dict[str, object] = {}
    for entry in fields:
        raws = [by_name.get(key_of(name)) for name in (entry.name, *entry.aliases)]
        raw = next((raw for raw in raws if raw not in (None, "", [])), None)
        try:
            value = entry.read(raw) if raw is not None else entry.look_up and entry.look_up(entry, values)
        except ValueError as error:
            raise ValueError(f"{entry.name}: {error}") from None
        if (value := entry.default if value is None else value) is not None:
            values[entry.name] = value
        elif not entry.optional:
            raise ValueError(f"{entry.name}: a value is needed")
    return values


def record_of(fields: Sequence[Input]) -> Callable[[object], dict[str, object]]:
    """Reads a record from a mapping, or from words such as `Light 10`. Spare words go to its one field of text."""

    def from_words(phrase: str) -> dict[str, str]:
        words, texts = phrase.split(), [entry for entry in fields if entry.kind]
        if (spare := len(words) - len(fields)) > 0:
            at = fields.index(texts[0]) if texts else 0
            words[at : at + spare + 1] = [" ".join(words[at : at + spare + 1])]
            if len(texts) != 1 or (texts[0].kind == "text" and re.search(r"(^| )[-+]?\d|,( |$)", words[at])):
                raise ValueError(f'"{phrase}" has too many parts')
        lacks_text = spare < 0 and all(re.match(r"[-+.\d]", word) for word in words)
        return dict(zip((entry.name for entry in fields if not (lacks_text and entry.kind)), words))

    def read(raw: object) -> dict[str, object]:
        parts = raw if isinstance(raw, Mapping) else from_words(str(raw))
        return {entry.name: None for entry in fields} | read_inputs(fields, parts)

    return read


def answers(versions: Iterable[Version], values: Mapping[str, object], ask: Callable[[Version, Any, Any], T]) -> dict[str, T]:
    """Works out every output with `ask`, under the first version that applies to the inputs."""
    for version in versions:
        applies = version.applies is None or answer(version, values, version.applies)
        if applies is None:
            raise ValueError("whether a version applies has no answer for these inputs")
        if applies:
            return {name: ask(version, values, output) for name, output in version.outputs.items()}
    raise ValueError("no version applies to these inputs")
