"""Rows that differ in a setting are different results, and not repeats of one."""

import re
from collections.abc import Collection, Hashable, Iterable, Sequence

from bookkit import units
from bookkit.errors import InputError
from bookkit.readers.findings import Findings
from bookkit.readers.record import Record

_SHORTEST_COUNTER = 10
_DIGITS_CHOSEN = 3
_CELLS_TRIED = 100
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d|\d\d?:\d\d:\d\d")
# `judge` would take a parameter of these names for its own option.
_OPTIONS = ("layers", "hidden")


def tell_apart(findings: Findings) -> None:
    """Make a parameter of each unknown column that was set differently for rows otherwise alike."""
    settings = []
    for heading, cells in _varying(findings.records).items():
        if _is_counter(cells):
            findings.note(
                f"{heading[:60]!r} is taken to number the repeats. If it is a setting, call it "
                "name with --columns."
            )
        else:
            settings.append(heading)
    _add_parameters(findings.records, settings)


def tell_sides_apart(sides: Sequence[Sequence[Record]]) -> None:
    """Treat a setting alike in all the files of a comparison.

    One that differs only from file to file counts if every side has the same values.
    """
    records = [record for side in sides for record in side]
    used = {key for r in records for key, _ in r.settings if _parameter(key) in r.parameters}
    first, *others = map(_varying, sides)
    for heading, cells in first.items():
        if not _is_counter(cells) and all(other.get(heading) == cells for other in others):
            used.add(heading)
    _add_parameters(records, sorted(used))


def _varying(records: Sequence[Record]) -> dict[str, set[str]]:
    """The cells of each setting in which records differ that have one name and one work."""
    distinct = dict.fromkeys(record.settings for record in records)
    values: dict[str, set[str]] = {}
    for settings in distinct if len(distinct) > 1 else ():
        for heading, cell in settings:
            values.setdefault(heading, set()).add(cell)
    chosen = [heading for heading, cells in values.items() if not _are_readings(cells)]
    first: dict[Hashable, Record] = {}
    varying: set[str] = set()
    for record in records if chosen else ():
        alike = first.setdefault((record.name, *map(str, record.parameters.items())), record)
        if alike.settings != record.settings:
            varying.update(heading for heading, _ in {*alike.settings} ^ {*record.settings})
    return {heading: values[heading] for heading in chosen if heading in varying}


def _add_parameters(records: Iterable[Record], headings: Collection[str]) -> None:
    for record in records if headings else ():
        cells = dict(record.settings)
        own = {_parameter(heading): cells.get(heading, "none") for heading in headings}
        record.parameters = {**record.parameters, **own}


def _parameter(heading: str) -> str:
    return heading.capitalize() if heading in _OPTIONS else heading


def _are_readings(cells: set[str]) -> bool:
    """A lone 0.9375 among 0.5 and 0.75 was still chosen."""
    some = sorted(cells)[:_CELLS_TRIED]
    return 2 * sum(map(_is_reading, some)) >= len(some)


def _is_reading(cell: str) -> bool:
    """Nobody chooses 61.37 or a time of day: it was read off the run."""
    if cell.isdecimal():
        return False
    if _MOMENT.match(cell):
        return True
    number, _ = units.split(cell) or ("", "")
    if units.doubtful_mark(number):
        # 1.024 and 16,384 may be sizes with grouped thousands.
        return all(units.parse_size(number) % step for step in (64, 100))
    try:
        value = units.parse_number(number)
    except InputError:
        return False
    return not value.is_integer() and value != float(f"{value:.{_DIGITS_CHOSEN}g}")


def _is_counter(cells: set[str]) -> bool:
    """A few values such as 1, 2 and 3 are as likely to be the stages of a pipeline."""
    return len(cells) >= _SHORTEST_COUNTER and cells <= set(map(str, range(len(cells) + 1)))
