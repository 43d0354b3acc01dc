"""What a reader has found so far: records, and an account of all that is not one."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from bookkit import units
from bookkit.errors import InputError
from bookkit.readers.record import Reading, Record
from bookkit.wording import listed

_LISTED = 8
_MOST_SETTINGS = 100


def benchmark(name: object) -> str:
    """The place of a record that has a name and no line."""
    return f"benchmark {str(name)[:80]!r}"


class Findings:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self._notes: dict[str, None] = {}
        self._left_out: dict[str, list[str]] = {}

    def note(self, sentence: str) -> None:
        self._notes[sentence] = None

    def leave_out(self, place: str, why: str) -> None:
        if why not in self._left_out and len(self._left_out) >= _LISTED:
            why = "other causes"
        self._left_out.setdefault(why, []).append(place)

    def add_times(
        self, place: str, name: str, values: Sequence[Any], unit: str = "s", **more: Any
    ) -> None:
        """Add a record of these times, or one that says what is wrong with them."""
        try:
            self.records.append(Record(place, name, seconds(values, unit), **more))
        except InputError as error:
            self.records.append(Record(place, name, problem=str(error)))

    def add_documents(
        self, tool: str, documents: Iterable[Any], read: Callable[[Any, "Findings"], None]
    ) -> None:
        """Read JSON that is trusted to have its tool's keys and types, and say where it has not."""
        try:
            for document in documents:
                read(document, self)
        except InputError:
            raise
        except KeyError as error:
            raise InputError(f"this looks like {tool}'s output, but {error} is missing.") from None
        except (TypeError, AttributeError, IndexError, OverflowError, ValueError):
            raise InputError(
                f"this looks like {tool}'s output, but a value has the wrong type. Export it again."
            ) from None

    def reading(self, format: str) -> Reading:
        left_out = (f"Left out {listed(places)}: {why}." for why, places in self._left_out.items())
        notes = [*left_out, *self._notes][: 4 * _LISTED]
        return Reading(format, self.records, notes)


def number(value: object) -> float:
    """A number from JSON or from a cell."""
    if isinstance(value, str):
        return units.parse_number(value, ".")
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError(f"{str(value)[:40]} is not a number.")
    return float(value)


def seconds(values: Sequence[Any], unit: str = "s") -> tuple[float, ...]:
    """Times in seconds, each checked."""
    if not values:
        raise InputError("it has no times.")
    if not units.compatible(unit, "s"):
        raise InputError(f"its unit is {unit[:20]!r}, not one of time.")
    times = tuple(
        map(units.converter(unit), (v if type(v) is float else number(v) for v in values))
    )
    total = sum(times)
    for extreme in (min(times), max(times)) if math.isfinite(total) else (total,):
        units.positive(extreme, "a time")
    return times


def what_differs(rows: Sequence[Mapping[str, object]], names: Sequence[str]) -> list[str]:
    """Each name, with the fewest settings that tell rows of that name apart: "tg128, fa=1"."""
    by_name: dict[str, list[Mapping[str, object]]] = {}
    for name, row in zip(names, rows, strict=True):
        by_name.setdefault(name, []).append(row)
    telling = {name: _telling_keys(own) for name, own in by_name.items()}
    return [
        ", ".join([name, *(f"{key}={row[key]}" for key in telling[name] if key in row)])
        for name, row in zip(names, rows, strict=True)
    ]


def _telling_keys(rows: list[Mapping[str, object]]) -> list[str]:
    def cases(keys: Iterable[str]) -> int:
        return len({tuple([str(row.get(key)) for key in keys]) for row in rows})

    if len(rows) == 1:
        return []
    every = list(dict.fromkeys(key for row in rows for key in row))[:_MOST_SETTINGS]
    keys = [key for key in every if cases([key]) > 1]
    needed = cases(keys)
    for key in keys[: _LISTED * 2]:
        if cases(others := [other for other in keys if other != key]) == needed:
            keys = others
    return keys
