"""Tell a header from other lines, and by it the delimiter."""

from collections.abc import Sequence
from contextlib import suppress

from bookkit import units
from bookkit.errors import InputError
from bookkit.readers.tables.cells import parts
from bookkit.readers.tables.headings import classify, classify_all, unit_in
from bookkit.readers.tables.lines import DELIMITERS, is_spaced, split_lines
from bookkit.readers.tables.table import MOST_COLUMNS, Table

LINES_SEARCHED = 1000
_LINES_TRIED_FIRST = 40


def is_number(cell: str) -> bool:
    """Whether the cell holds one number, with or without a unit."""
    found = parts(cell)
    if found is None or (found[1] and unit_in(found[1]) is None):
        return False
    try:
        units.parse_number(found[0], ".")
    except InputError:
        return False
    return True


def trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def measured_at(cells: Sequence[str]) -> list[int]:
    """Where these headings name a time or a rate. Empty if the line is no header."""
    if len(cells) > MOST_COLUMNS or any(map(is_number, cells)):
        return []
    return [at for at, each in enumerate(classify_all(cells)) if each.role in ("time", "rate")]


class Header:
    """A line that may be a header. It is one if a row fits under it."""

    def __init__(self, cells: list[str], measured: list[int], delimiter: str, title: str) -> None:
        self.table = Table(cells, delimiter=delimiter, title=title)
        self.measured, self.width = measured, len(cells)
        self.is_spaced = is_spaced(delimiter)
        self.names_look_like_totals = False

    def fit(self, cells: list[str]) -> list[str] | None:
        """The line as a row with a measurement in it, or None."""
        if self.is_spaced:
            # pandas prints an index, and no heading for it.
            if len(cells) == self.width + 1 and cells[0].isdecimal():
                cells = cells[1:]
            if len(cells) != self.width:
                return None
        for at in self.measured:
            if at < len(cells) and (cells[at][:1].isdigit() or parts(cells[at])):
                return cells
        return None

    def is_summed_up_by(self, row: list[str], sizes: list[int]) -> bool:
        """Whether the row's sizes are the sums of those above, as a spreadsheet's total has."""
        above = self.table.rows
        if self.names_look_like_totals or len(above) < 2:
            return False
        with suppress(InputError, IndexError):
            for at in sizes:
                own, *others = (units.parse_size(c[at]) for c in (row, *(c for _, c in above)))
                if own == sum(others):
                    return True
        self.names_look_like_totals = True
        return False

    def take_units(self, cells: list[str]) -> bool:
        """Join a row of units to the headings above it."""
        found = [unit_in(cell.strip("()[]")) for cell in cells[: self.width]]
        if self.table.rows or not any(found[at] for at in self.measured if at < len(found)):
            return False
        for at, unit in enumerate(found):
            heading = self.table.headings[at]
            own = classify(heading).unit
            if unit and own and unit != own:
                raise InputError(
                    f"the heading {heading!r} says {own}, and the row below it says {unit}. "
                    "Remove the wrong one."
                )
            if unit and not own:
                self.table.headings[at] = f"{heading} ({cells[at].strip('()[]')})"
        return True


def find_delimiter(lines: list[str]) -> str | None:
    """The delimiter under which a header has rows, and the most headings are understood."""
    scores = _scores(lines[:_LINES_TRIED_FIRST])
    if not any(fits for fits, *_ in scores.values()):
        scores = _scores(lines[:LINES_SEARCHED])
    best = max(scores, key=scores.__getitem__, default=None)
    # With no number under it, a line is a header only if it says more than "time".
    return best if best and scores[best][:2] > (False, 2) else None


def _scores(lines: list[str]) -> dict[str, tuple[bool, int, bool]]:
    scores = {}
    for delimiter in DELIMITERS:
        headers: list[Header] = []
        with suppress(InputError):
            for _, cells in split_lines(lines, delimiter):
                fitted = [header for header in headers if header.fit(cells)]
                if fitted:
                    scores[delimiter] = max(score(header, cells) for header in fitted)
                    break
                if measured := measured_at(cells):
                    headers = [*headers[-3:], Header(trimmed(cells), measured, delimiter, "")]
        headers = [each for each in headers if not each.table.headings[0][:1].isdigit()]
        if delimiter not in scores and headers:
            scores[delimiter] = max(score(header, None) for header in headers)
    return scores


def score(header: Header, row: list[str] | None) -> tuple[bool, int, bool]:
    headings = classify_all(header.table.headings)
    roles = {heading.role for heading in headings} - {"setting", "other"}
    has_unit = any(headings[at].unit for at in header.measured)
    measured = [(headings[at], row[at]) for at in header.measured if row and at < len(row)]
    fits = any(is_number(cell.rstrip("%") if own.is_mfu else cell) for own, cell in measured)
    # Unsplit, "run,time_ms" is one time, and its row "1,5" is one and a half.
    is_split = header.width > 1 or not any(mark in headings[0].text for mark in ",;\t|")
    if header.is_spaced and not fits:
        return False, 0, False
    return (
        fits,
        2 * len(roles) + has_unit,
        is_split and row is not None and (len(trimmed(row)) <= header.width + header.is_spaced),
    )
