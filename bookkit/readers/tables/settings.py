"""Rows that differ in a setting are different results, and not repeats of one."""

import math
import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import pairwise

from bookkit import units
from bookkit.errors import InputError
from bookkit.readers.findings import Findings
from bookkit.readers.parameters import plain
from bookkit.readers.record import Record

_SHORTEST_COUNTER = 10
_DIGITS_CHOSEN = 3
_CELLS_TRIED = 100
_FEWEST_IN_A_PATTERN = 3
_CLOSE = 1.25
_MOMENT = re.compile(r"\d{4}([-/])\d\d\1\d\d|\d\d?([./])\d\d?\2\d{4}|.*\b\d\d?:\d\d:\d\d")
_WORD = re.compile(r"(?i)(?!(n/?a|nan|inf|null)$)[^\W\d]\D*\d{0,2}")
_STEPS = ("step", "globalstep")
# `judge` would take a parameter of these names for its own option.
_OPTIONS = ("layers", "hidden")


def tell_apart(findings: Findings) -> None:
    """Make a parameter of each unknown column that was set differently for rows otherwise alike."""
    settings = []
    for heading, cells in _varying(findings.records).items():
        if _is_counter(heading, cells):
            taken = "number the repeats"
        elif _scatters(heading, findings.records):
            taken = "be read off each run"
        else:
            settings.append(heading)
            continue
        findings.note(
            f"{heading[:60]!r} is taken to {taken}. If it is a setting, call it name with "
            "--columns."
        )
    _add_parameters(findings.records, settings)


def tell_sides_apart(sides: Sequence[Sequence[Record]]) -> None:
    """Treat a setting alike in all the files of a comparison.

    One that differs only from file to file counts if every side has the same values.
    """
    records = [record for side in sides for record in side]
    used = {key for r in records for key, _ in r.settings if _parameter(key) in r.parameters}
    first, *others = map(_varying, sides)
    for heading, cells in first.items():
        is_shared = all(other.get(heading) == cells for other in others)
        if is_shared and not (_is_counter(heading, cells) or _scatters(heading, sides[0])):
            used.add(heading)
    _add_parameters(records, sorted(used))


def are_choices(cells: set[str]) -> bool:
    """Words are no readings, whatever their heading: a `memory` may be pinned or pageable."""
    return sum(bool(_WORD.fullmatch(cell)) for cell in cells) >= max(len(cells) - 1, 2)


def are_names(cells: set[str]) -> bool:
    """Runs called baseline and fused are programs. Those called run1, b or 3fa9 are repeats."""
    words = {re.sub(r"[\W\d_]", "", cell.lower()) for cell in cells}
    return len(words) > 1 and any(len(word) > 1 and word.strip("abcdef") for word in words)


def _work(record: Record) -> Hashable:
    return record.name, *map(str, record.parameters.items())


def _varying(records: Sequence[Record]) -> dict[str, set[str]]:
    """The cells of each setting in which records differ that have one name and one work."""
    distinct = dict.fromkeys(record.settings for record in records)
    values: dict[str, set[str]] = {}
    for settings in distinct if len(distinct) > 1 else ():
        for heading, cell in settings:
            values.setdefault(heading, set()).add(cell)
    chosen = [
        heading
        for heading, cells in values.items()
        if not _are_readings(cells) or _recur(heading, cells, records)
    ]
    first: dict[Hashable, Record] = {}
    varying: set[str] = set()
    for record in records if chosen else ():
        alike = first.setdefault(_work(record), record)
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
    some = sorted(cells)[:: 1 + len(cells) // _CELLS_TRIED]
    return 2 * sum(map(_is_reading, some)) >= len(some)


def _recur(heading: str, cells: set[str], records: Sequence[Record]) -> bool:
    """A long fraction that comes back for the same work, as a version does, was not read off."""
    if 2 * len(cells) > len(records) or any(map(_MOMENT.match, cells)):
        return False
    rows = {(_work(r), dict(r.settings).get(heading), r.place) for r in records}
    return min(Counter(row[:2] for row in rows).values()) > 1


def _scatters(heading: str, records: Sequence[Record]) -> bool:
    """Whether each work's values lie close and are not round, as a clock's or a counter's do."""
    by_work: dict[Hashable, set[str]] = {}
    for record in records:
        if cell := dict(record.settings).get(heading):
            by_work.setdefault(_work(record), set()).add(cell)
    several = [cells for cells in by_work.values() if len(cells) > 1]
    if max(map(len, several), default=0) < _FEWEST_IN_A_PATTERN:
        return False
    try:
        groups = [list(map(units.parse_number, cells)) for cells in several]
    except InputError:
        return False
    are_close = all(0 < max(group) < _CLOSE * min(group) for group in groups)
    return are_close and not _are_round({value for group in groups for value in group})


def _are_round(values: set[float]) -> bool:
    """As are 0.8, 0.85 and 0.9, or the paddings 4096, 4097 and 4100."""
    return (
        all(value == float(f"{value:.2g}") for value in values)
        or 3 * sum(value % 64 == 0 for value in values) >= len(values)
        or math.log2(min(values)).is_integer()
    )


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
    if value < 1 and (value * 256).is_integer():
        return False
    return not value.is_integer() and value != float(f"{value:.{_DIGITS_CHOSEN}g}")


def _is_counter(heading: str, cells: set[str]) -> bool:
    """A few values such as 1, 2 and 3 are as likely to be the stages of a pipeline.

    A count has gaps where runs failed, and starts late where the warm-ups were dropped.
    """
    if not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return False
    values = sorted(map(int, cells))
    if plain(heading) in _STEPS and len(values) >= _FEWEST_IN_A_PATTERN:
        # A log has a line every so many steps.
        gaps = Counter(after - before for before, after in pairwise(values))
        if 2 * max(gaps.values()) >= len(values):
            return True
    return len(values) >= _SHORTEST_COUNTER and values[-1] - values[0] < _CLOSE * len(values)
