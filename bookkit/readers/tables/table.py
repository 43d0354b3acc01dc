"""One table's headings and rows, and which of those rows are results."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from bookkit.errors import InputError
from bookkit.readers.findings import Findings
from bookkit.readers.tables.cells import Line
from bookkit.readers.tables.plan import Plan, make_plan
from bookkit.readers.tables.status import failures

MOST_COLUMNS = 500
_MOST_CELLS = 10_000_000


@dataclass
class Table:
    headings: list[str]
    rows: list[Line] = field(default_factory=list)
    delimiter: str = ","
    place: str = "line"
    title: str = ""
    is_named: bool = False
    """Whether the headings are the reader's own, from `--columns`."""

    @cached_property
    def plan(self) -> Plan:
        return make_plan(self.headings, self.is_named)


def refuse_many_cells(cells: int) -> None:
    if cells > _MOST_CELLS:
        raise InputError(f"more than the limit of {_MOST_CELLS:,} cells. Split it.")


def result_rows(table: Table, findings: Findings) -> Iterator[Line]:
    """The rows whose runs succeeded, each with its name. The others are named as left out."""
    return _with_names(_succeeded(table, findings), table, findings)


def _succeeded(table: Table, findings: Findings) -> Iterator[Line]:
    failed = []
    for column in table.plan.columns("status", "setting", "note", "phase"):
        cells = (row[column.at] for _, row in table.rows if len(row) > column.at)
        if found := failures(column, cells, findings):
            failed.append((column, found))
    if not failed:
        yield from table.rows
        return
    for line, row in table.rows:
        for column, found in failed:
            if len(row) > column.at and row[column.at] in found:
                findings.leave_out(f"{table.place} {line}", f"{column} is {row[column.at][:40]!r}")
                break
        else:
            yield line, row


def _with_names(rows: Iterator[Line], table: Table, findings: Findings) -> Iterator[Line]:
    """A spreadsheet's merged cell, or a data frame's outer index, names only its first row."""
    if table.place != "line" or not any(c.at == 0 for c in table.plan.columns("name")):
        yield from rows
        return
    # A failed row may be the one that holds the name.
    name, above = "", {}
    for line, row in table.rows:
        name = row[0] or name
        if name and not row[0]:
            above[line] = name
    if above:
        findings.note(f"Rows with no name, from line {min(above)}, take the one above them.")
    for line, row in rows:
        yield line, [above[line], *row[1:]] if line in above else row
