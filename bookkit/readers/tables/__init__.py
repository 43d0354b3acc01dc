"""Tables, as people, spreadsheets and data frames write them."""

import re
from contextlib import suppress

from bookkit import units
from bookkit.errors import InputError
from bookkit.readers.findings import Findings
from bookkit.readers.logs import LONGEST_LINE
from bookkit.readers.record import ROW_LIMIT, NoUnit, Reading, refuse_too_many
from bookkit.readers.source import ENCODING, STRAY_BYTE, Format, Source
from bookkit.readers.tables.cells import parts
from bookkit.readers.tables.header import LINES_SEARCHED, find_delimiter, is_number
from bookkit.readers.tables.headings import classify, unit_in, without_unit
from bookkit.readers.tables.layout import Layout, named_tables
from bookkit.readers.tables.lines import DELIMITERS, is_spaced, split_lines
from bookkit.readers.tables.rows import add_table
from bookkit.readers.tables.settings import tell_apart
from bookkit.readers.tables.table import Table, refuse_many_cells
from bookkit.wording import listed

_CHARACTERS_SEARCHED = 2**18
_FEWEST_IN_A_LINE = 5


def _text(source: Source) -> str:
    """The text, in which a plain list on one line is given a line for each time."""
    text = source.text
    if len(text) > LONGEST_LINE or "\n" in text.strip() or len(source.columns or "-") > 1:
        return text
    cells = re.split(r"[;\s]+|,\s+|,(?=\d+\.)", text.strip())
    # A lone row of sizes and a time has whole numbers beside its fraction.
    is_list = len(cells) >= _FEWEST_IN_A_LINE and len({cell.isdecimal() for cell in cells}) == 1
    return "\n".join(cells) if is_list and all(map(is_number, cells)) else text


def _first_lines(source: Source) -> list[str]:
    return _text(source)[:_CHARACTERS_SEARCHED].split("\n")[:LINES_SEARCHED]


def _recognises(source: Source) -> bool:
    if source.documents:
        return False
    lines = _first_lines(source)
    return bool(source.columns or find_delimiter(lines) or _unheaded(lines))


def _unheaded(lines: list[str]) -> tuple[list[str], list[str]] | None:
    """The line above a block of numbers that no heading explains, and the block's first row."""
    # Last comes a plain list, in which a line is one cell.
    for delimiter, least in (*((each, 2) for each in DELIMITERS), ("\t", 1)):
        with suppress(InputError):
            rows = [cells for _, cells in split_lines(lines, delimiter) if cells[0][:1] != "#"]
            numeric = [2 * sum(map(is_number, cells)) >= len(cells) for cells in rows]
            if True in numeric[:3] and all(numeric[numeric.index(True) : -1]):
                first = numeric.index(True)
                if len(rows[first]) >= least:
                    return rows[first - 1] if first else [], rows[first]
    return None


def _tables(source: Source, findings: Findings) -> list[Table]:
    text, first = _text(source), _first_lines(source)
    delimiter = None if source.columns else find_delimiter(first)
    marks = DELIMITERS[:4] if delimiter is None else [delimiter[0]]
    refuse_many_cells(0 if is_spaced(delimiter or "") else max(map(text.count, marks)))
    lines = text.split("\n")
    if max(map(len, lines)) > LONGEST_LINE:
        raise InputError("a line is longer than the limit of 1 MiB.")
    if len(lines) > ROW_LIMIT:
        refuse_too_many(len(lines) - lines.count("") - (source.columns is None))
    if delimiter is not None:
        return Layout(delimiter, findings).tables(split_lines(lines, delimiter))
    return named_tables(lines, source.columns or _own_heading(first), findings)


def _timed_if_any(tables: list[Table], findings: Findings) -> list[Table]:
    """An MFU is the measurement only in a file that has no time and no rate."""
    timed: list[Table] = []
    of_mfus: list[Table] = []
    for table in tables:
        (of_mfus if table.plan.observed[0].heading.is_mfu else timed).append(table)
    if not timed:
        return of_mfus
    for table in of_mfus:
        for line, _ in table.rows:
            findings.leave_out(f"line {line}", "only an MFU, in a file that has times or rates")
    return timed


def _own_heading(lines: list[str]) -> list[str]:
    """The heading of a plain list whose cells have units. Anything else is a question."""
    above, row = _unheaded(lines) or ([], [])
    if len(row) == 1:
        found = parts(row[0])
        if unit := found and unit_in(found[1]):
            return ["time" if units.compatible(unit, "s") else "rate"]
        raise NoUnit(
            "it is a list of numbers with no unit. Give one: --columns time_ms",
            without_unit(above[:1] or [""], 0),
        )
    raise unit_question(above if len(above) in (len(row), len(row) - 1) else [])


def unit_question(headings: list[str]) -> NoUnit:
    """Ask for the unit of the columns that follow the sizes, and show how to answer."""
    known = [classify(cell).role not in ("setting", "other") for cell in headings]
    first = max((at for at, is_known in enumerate(known) if is_known), default=0) + 1
    unitless = without_unit(headings, len(headings) - 1) if headings else []
    if any(map(STRAY_BYTE.search, headings)):
        return NoUnit(f"the header {ENCODING}", unitless)
    if not headings[first:] or any(classify(cell).role == "other" for cell in headings[first:]):
        return NoUnit(
            "no header names a call's time or rate. Name a column time_ms or GFLOP/s, say; "
            "or name the columns with --columns, as in --columns m,n,k,time_ms,-",
            unitless,
        )
    other = "-" if any(known) else "size"
    example = [cell if known[at] else other for at, cell in enumerate(headings[:first])]
    example += [f"{cell[:30]} (TFLOP/s)" for cell in headings[first:12]]
    return NoUnit(
        f"the file names no unit for {listed(repr(cell[:30]) for cell in headings[first:])}. "
        f"Is it ms, GB/s or TFLOP/s? Say so, as in --columns {','.join(example)!r}",
        unitless,
    )


def read_tables(source: Source, name: str, are_programs: bool = False) -> Reading:
    """Read every table in the text. Titles that tell tables apart become part of the names.

    With `are_programs`, each column of times or rates is known to be one program's, and the
    settings are left to the caller.
    """
    findings = Findings()
    tables = _tables(source, findings)
    if not are_programs and not any(table.title for table in tables[1:]):
        for table in tables:
            table.title = ""
    for table in tables:
        table.is_named |= are_programs
    for table in _timed_if_any(tables, findings):
        refuse_too_many(len(findings.records) + len(table.rows) * len(table.plan.observed))
        add_table(table, findings)
    if not are_programs:
        tell_apart(findings)
    return findings.reading(name)


FORMAT = Format(
    "a table", _recognises, lambda source: read_tables(source, "table"), has_columns=True
)
