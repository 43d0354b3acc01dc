"""Find a tool's own table among the other lines of a log, however it was saved."""

import csv
import re
from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter

from bookkit import units
from bookkit.errors import InputError
from bookkit.readers.findings import Findings
from bookkit.readers.parameters import plain
from bookkit.readers.record import refuse_too_many
from bookkit.readers.source import Source

_LINE = re.compile(r"^.*", re.MULTILINE)
LONGEST_LINE = 2**20
_HEADERS_TRIED = 100


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers. They are not all held at once."""
    for number, match in enumerate(_LINE.finditer(text), 1):
        if match.end() - match.start() > LONGEST_LINE:
            raise InputError(f"line {number} is longer than the limit of 1 MiB.")
        if line := match[0].strip(" "):
            yield number, line


def split(line: str, delimiter: str) -> list[str]:
    """The cells of one line. A stray quote in a log cannot swallow the lines after it."""
    if delimiter == "|":
        return [cell.strip(" *`") for cell in line.strip().strip("|").split("|")]
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return [line]
    return [cell.strip() for cell in cells]


@dataclass(frozen=True)
class Row:
    """A line of a tool's table. Its cells are found by their headings in `plain` form."""

    line: int
    cells: dict[str, str]
    headings: dict[str, str]
    """Each heading as it is written."""
    delimiter: str

    @property
    def place(self) -> str:
        return f"line {self.line}"

    def latest(self, logged: Sequence[tuple[int, str]]) -> str:
        """Of what numbered lines say, the last before this row; failing that, the first."""
        before = bisect(logged, self.line, key=itemgetter(0))
        return logged[max(before - 1, 0)][1] if logged else ""

    def number(self, key: str) -> float:
        """Tools write decimal points. A spreadsheet's commas show in the row's other numbers."""
        cell = self.cells.get(key, "")
        try:
            return units.parse_number(cell, units.decimal_mark(cell) or self._mark(cell))
        except InputError as error:
            raise InputError(f"{self.place}, under {key!r}: {error}") from None

    def _mark(self, cell: str) -> str:
        if "." not in cell and "," not in cell:
            return "."
        usual = "," if self.delimiter == ";" and "," in cell else "."
        return units.shared_mark(self.cells.values()) or usual

    def count(self, key: str) -> int:
        """A whole number, in which 16.384 can only have grouped thousands."""
        value = self.number(key)
        if not value.is_integer():
            value = units.parse_size(self.cells[key])
        return units.parse_count(value, f"{self.place}: {key}", least=0)


def _by_key(keys: list[str], cells: list[str]) -> dict[str, str]:
    """Of two columns with one heading, the one that this row fills counts."""
    found = dict(zip(keys, cells, strict=False))
    if len(found) < min(len(keys), len(cells)):
        found.update((key, cell) for key, cell in zip(keys, cells, strict=False) if cell)
    return found


@dataclass(frozen=True)
class ToolTable:
    """A table that is known by some of its headings."""

    word: str
    """Lower-case text that the header holds, which is looked for first."""
    headings: Collection[str]
    has_short_rows: bool = False
    """Whether the tool leaves off the cells after the last of these headings."""

    @property
    def _gaps(self) -> int:
        return len(self.headings) - 1

    def header(self, line: str) -> tuple[list[str], str] | None:
        """The headings and the delimiter, if this line is the table's header."""
        if self.word in line.lower():
            for delimiter in ",;\t|":
                cells = split(line, delimiter) if line.count(delimiter) >= self._gaps else []
                if set(map(plain, cells)).issuperset(self.headings):
                    return cells, delimiter
        return None

    def is_in(self, text: str) -> bool:
        """Whether this text, which is in lower case, holds the header."""
        end = 0
        for _ in range(_HEADERS_TRIED):
            if (at := text.find(self.word, end)) < 0:
                break
            start, end = text.rfind("\n", end, at) + 1, text.find("\n", at)
            end = len(text) if end < 0 else end
            if end - start <= LONGEST_LINE and self.header(text[start:end]):
                return True
        return False

    def rows(self, source: Source, findings: Findings) -> Iterator[Row]:
        """Each line under a header that has its width. One with half as many cells is named."""
        keys: list[str] = []
        headings: dict[str, str] = {}
        delimiter, count, least = ",", 0, 0
        for number, line in numbered_lines(source.text):
            if header := self.header(line):
                keys, delimiter = [plain(cell) for cell in header[0]], header[1]
                headings = dict(zip(keys, header[0], strict=True))
                while not keys[-1]:
                    keys.pop()
                least = (
                    max(map(keys.index, self.headings)) + 1 if self.has_short_rows else len(keys)
                )
            elif keys and delimiter in line and line.strip("-:=| \t,;"):
                cells = split(line, delimiter)
                if len(cells) >= least and not any(cells[len(keys) :]):
                    refuse_too_many(count := count + (not self.has_short_rows))
                    yield Row(number, _by_key(keys, cells), headings, delimiter)
                elif 2 * len(cells) >= len(keys):
                    findings.leave_out(f"line {number}", "the cells do not match the header")
