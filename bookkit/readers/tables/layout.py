"""Find the tables in a text, and account for each line: a header, a row, or left out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from bookkit.errors import InputError
from bookkit.readers.findings import Findings
from bookkit.readers.tables.cells import Line, parts
from bookkit.readers.tables.header import (
    LINES_SEARCHED,
    Header,
    is_number,
    measured_at,
    score,
    trimmed,
)
from bookkit.readers.tables.headings import classify, classify_all
from bookkit.readers.tables.lines import DELIMITERS, split_lines
from bookkit.readers.tables.table import Table

_NO_ROW = "not a row of the table"
_MOST_ASIDES = 20_000
_TOTALS = ("total", "totals", "grand total", "subtotal", "overall")
_SUMMARIES = (*_TOTALS, "sum", "mean", "average", "avg", "median", "min", "max", "geomean", "std")
# "#1 naive" is a name, and "#N/A" a spreadsheet's error.
_COMMENT = re.compile(r"//|#(?!\d|[A-Z/0]{3,5}[!?]?$)")


class Layout:
    """Sorts lines into tables. A table's title is the line of text above it."""

    def __init__(self, delimiter: str, findings: Findings, named: Header | None = None) -> None:
        """Under the reader's own `named` header, the file's headers are passed over."""
        self._delimiter, self._findings, self._named = delimiter, findings, named
        self._current = named
        self._tables = [named.table] if named else []
        self._waiting: list[tuple[int, Header]] = []
        """Lines that may be headers, and have no row yet."""
        self._title, self._is_new_section, self._asides = "", False, 0

    def tables(self, lines: Iterable[Line]) -> list[Table]:
        previous = 0
        for number, cells in lines:
            if self._waiting:
                self._start_table(cells)
            if self._current and (row := self._current.fit(cells)):
                self._add_row(self._current, number, row)
            else:
                self._add_aside(number, trimmed(cells), follows_gap=number > previous + 1)
            previous = number
        self._drop_waiting()
        return [table for table in self._tables if table.rows]

    def _start_table(self, cells: list[str]) -> None:
        """Take up the header that this line is the first row of. A title may mention time too."""
        fitted = [header for _, header in self._waiting if header.fit(cells)]
        if (current := self._current) and current.fit(cells):
            least = max(len(trimmed(cells)) - 1, min(current.width, 2))
            fitted = [header for header in fitted if header.width >= least]
        if fitted:
            self._take_up(max(reversed(fitted), key=lambda header: score(header, cells)))
        elif current and current.fit(cells):
            self._drop_waiting()

    def _take_up(self, header: Header) -> None:
        self._current, self._waiting = header, []
        self._tables.append(header.table)
        self._title, self._is_new_section = "", False

    def _drop_waiting(self) -> None:
        for number, header in self._waiting if self._current else ():
            if not _COMMENT.match(header.table.headings[0]):
                self._findings.leave_out(f"line {number}", _NO_ROW)
        self._waiting = []

    def _add_row(self, header: Header, number: int, row: list[str]) -> None:
        if not row[0][:1].isdigit() and (why := _why_not_a_result(row, header)):
            self._findings.leave_out(f"line {number}", why)
            return
        if self._is_new_section:
            # Rows under another title may be of another program, so they are not repeats.
            header.table = replace(header.table, rows=[], title=self._title)
            self._tables.append(header.table)
        self._title, self._is_new_section = "", False
        header.table.rows.append((number, row))

    def _add_aside(self, number: int, cells: list[str], follows_gap: bool) -> None:
        current = self._current
        if current and cells == current.table.headings and not self._title:
            # Tables that were joined end to end repeat their header.
            return
        self._asides += 1
        if self._asides > _MOST_ASIDES:
            raise InputError(f"by line {number}, over {_MOST_ASIDES:,} lines hold no measurement.")
        if any(map(is_number, cells)):
            self._add_numbers(number, cells)
        elif self._waiting and self._waiting[-1][1].take_units(cells):
            return
        elif not self._named and (measured := measured_at(cells)):
            header = Header(cells, measured, self._delimiter, self._title)
            self._waiting = [*self._waiting[-3:], (number, header)]
            self._title = cells[0].strip("#: ") if len(cells) == 1 else self._title
        else:
            self._add_text(number, cells, follows_gap)

    def _add_numbers(self, number: int, cells: list[str]) -> None:
        """A line of numbers that lacks its measurement."""
        if self._waiting and not self._current:
            self._take_up(self._waiting[-1][1])
        header = self._current
        if _COMMENT.match(cells[0]):
            return
        if header and not header.is_spaced and (header.table.rows or not self._named):
            # The reader of rows will say what is wrong with it.
            self._add_row(header, number, cells)
        else:
            self._findings.leave_out(f"line {number}", _NO_ROW)

    def _add_text(self, number: int, cells: list[str], follows_gap: bool) -> None:
        current, is_comment = self._current, bool(_COMMENT.match(cells[0]))
        is_alone = len(cells) == 1
        if is_alone or not self._named:
            self._title = " ".join(cells).strip("#: ")
        if current is None or is_comment:
            return
        is_own_header = self._named and (self._is_new_section or not current.table.rows)
        self._is_new_section |= is_alone
        if is_own_header or cells[-1].endswith(":"):
            return
        self._findings.leave_out(f"line {number}", _NO_ROW)
        is_header = follows_gap or set(cells) & set(current.table.headings)
        if is_header and not (is_alone or self._named):
            # The header of a table with no time or rate in it.
            self._current = None


def _why_not_a_result(row: list[str], header: Header) -> str | None:
    """Why a line that has a row's shape is not one, if it is not."""
    first = row[0] or next(filter(None, row))
    if first[0] in "#/" and _COMMENT.match(first):
        return "commented out"
    word = first.lower().rstrip(":")
    if word not in _SUMMARIES:
        return None
    sizes = [column.at for column in header.table.plan.parameters.values()]
    if any(at < len(row) and parts(row[at]) for at in sizes):
        return "a summary of other rows" if header.is_summed_up_by(row, sizes) else None
    is_named = classify(header.table.headings[row.index(first)]).role in ("name", "kernel")
    # A kernel may be called sum or max.
    return None if is_named and not sizes and word not in _TOTALS else "a summary of other rows"


def named_tables(lines: list[str], names: Sequence[str], findings: Findings) -> list[Table]:
    """The rows under the reader's own headings. Titles and a header above them are passed over."""
    headings = classify_all(names)
    for name, heading in zip(names, headings, strict=True):
        if name not in ("-", "") and heading.role in ("setting", "other"):
            raise InputError(
                f"--columns: {name!r} is not understood. Use m, n, k, size, shape, batch, name, "
                "dtype, flop, bytes, calls, time (or time_ms, say), rate, or - to skip one."
            )
    measured = [at for at, heading in enumerate(headings) if heading.role in ("time", "rate")]
    for delimiter in DELIMITERS if len(names) > 1 else "\t":
        header = Header(list(names), measured or [0], delimiter, "")
        header.table.is_named = True
        for _, cells in islice(split_lines(lines, delimiter), LINES_SEARCHED):
            row = header.fit(cells)
            if row and len(row) >= len(names) >= len(trimmed(row)):
                return Layout(delimiter, findings, header).tables(split_lines(lines, delimiter))
    raise InputError(
        f"--columns names {len(names)} columns, and no row of numbers has that many. "
        "Name each one, with - for those to skip."
    )
