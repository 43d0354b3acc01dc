"""Numbers in the cells of a table, whichever way its author writes them."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property

from bookkit import units
from bookkit.errors import InputError
from bookkit.readers.record import OF_PEAK, NoUnit
from bookkit.readers.source import ENCODING, STRAY_BYTE
from bookkit.readers.tables.headings import unit_in
from bookkit.readers.tables.plan import Column

Line = tuple[int, list[str]]
"""A line's number and its cells."""

_LONGEST = 100
_SPREAD = re.compile(r"\s*(?:±|\+/?-|\\xb1)\s*[\d.,]+(?:[eE][-+]?\d+)?\s*(%?)")
_ALIKE = str.maketrans("23456789", "1" * 8)


def parts(cell: str) -> tuple[str, str] | None:
    """A cell's number and unit, without the spread of "1.5 ± 0.1 ms" or "1.5 ms ± 9 µs"."""
    if len(cell) > _LONGEST:
        return None
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell)
    found = units.split(cell)
    if found and (spread := _SPREAD.search(found[1])):
        return found[0], found[1][: spread.start()] or found[1][spread.end() :]
    return found


class Numbers:
    """Reads the numbers of one table. What 1.024 means is decided once, from all of them."""

    def __init__(
        self,
        rows: Sequence[Line],
        measures: Sequence[Column],
        sizes: Sequence[Column],
        delimiter: str,
    ) -> None:
        self._rows, self._measures, self._sizes, self._delimiter = rows, measures, sizes, delimiter
        self._ways: dict[int, list[str]] = {}
        self._marks: dict[tuple[int, str], str] = {}

    def _texts(self, column: Column) -> list[str]:
        """The ways in which the column's numbers are written. Long tables have only a few."""
        if column.at not in self._ways:
            at = column.at
            cells = "\n".join([row[at] for _, row in self._rows if len(row) > at])
            ways = set(cells.translate(_ALIKE).split("\n")) if "." in cells or "," in cells else ()
            self._ways[at] = [found[0] for found in map(parts, ways) if found]
        return self._ways[column.at]

    @cached_property
    def _decimals(self) -> dict[int, set[str]]:
        """For each column, the decimal marks that its cells show beyond doubt."""
        return {
            column.at: {mark for text in self._texts(column) if (mark := units.decimal_mark(text))}
            for column in (*self._measures, *self._sizes)
        }

    @cached_property
    def _groupers(self) -> set[str]:
        """The marks that separate thousands for certain: a size of 1.024 is no fraction."""
        found = set()
        for column in (*self._measures, *self._sizes):
            for text in self._texts(column):
                if sign := units.doubtful_mark(text):
                    if column in self._sizes and not text.endswith("000"):
                        found.add(sign)
                elif (mark := units.decimal_mark(text)) and units.OTHER_MARK[mark] in text:
                    found.add(units.OTHER_MARK[mark])
        return found

    def _mark(self, column: Column, sign: str) -> str:
        """The decimal mark by which to read 1.024 or 1,024 in this column. "" is a question."""
        if (column.at, sign) not in self._marks:
            self._marks[column.at, sign] = self._decide(column, sign)
        return self._marks[column.at, sign]

    def _decide(self, column: Column, sign: str) -> str:
        own = self._decimals[column.at]
        shown = {units.OTHER_MARK[mark] for mark in self._groupers}.union(*self._decimals.values())
        is_size = column in self._sizes
        if own == {sign} and not is_size:
            return sign
        if own == {","} and not self._groupers and not is_size:
            # Among decimal commas, a lone 2.125 is as likely to be a slip of the hand.
            return ""
        if len(shown) == 1:
            mark = next(iter(shown))
            is_unlikely = mark == "," and sign == "." and self._delimiter == "," and not is_size
            return "" if is_unlikely else mark
        if shown:
            return "." if own == {"."} else ""
        usual = "," if self._delimiter == ";" else "."
        if not is_size or any(sign in text for c in self._measures for text in self._texts(c)):
            return sign if sign == usual else ""
        # Only sizes have this sign, and all end in 000. Nobody times the orders 1 and 2.
        return units.OTHER_MARK[sign] if sign == "," or usual == "," else ""

    def _number(self, text: str, column: Column) -> float:
        sign = units.doubtful_mark(text)
        return units.parse_number(text, sign and self._mark(column, sign))

    def bare_reader(self, column: Column) -> Callable[[str], float]:
        """A short cut to `quantity` for long tables. All but a bare number gives zero."""
        unit = column.heading.unit
        digits, exponent = f"{units.to_base(1.0, unit).value if unit else 0:e}".split("e")
        if float(digits) != 1:
            return lambda cell: 0.0
        # Scaled as text, so that 0.5 ms and 500 µs are the very same float.
        scale = f"e{exponent}" if int(exponent) else ""

        def read(cell: str) -> float:
            if (sign := cell[-4:-3]) in (".", ",") and self._mark(column, sign) != sign:
                return 0.0
            try:
                return float(cell.replace(",", ".") + scale)
            except ValueError:
                return 0.0

        return read

    def size(self, cell: str, column: Column) -> str:
        """A size as plain digits, if it is one number. Other text is left for the judge."""
        found = parts(cell)
        if found is None or found[1]:
            return cell
        try:
            value = self._number(found[0], column)
        except InputError:
            if units.doubtful_mark(found[0]):
                raise
            return cell
        return str(int(value)) if value.is_integer() else str(value)

    def quantity(self, cell: str, column: Column, stated: str = "") -> units.Quantity:
        """Read a cell into its base unit. `stated` is the row's cell in a column of units."""
        what = column.heading.role
        if (found := parts(cell)) is None:
            cause = f"{cell[:40]!r} is not a finite number" if cell else "is empty"
            raise InputError(f"the {what} {cause}.")
        if column.heading.is_mfu:
            return _mfu(units.positive(self._number(found[0], column), "the MFU"), found[1], column)
        unit = _one_unit(column, cell, found[1], stated)
        value = self._number(found[0], column)
        if value == 0 and what == "flop":
            return units.Quantity(0.0, units.base_unit(unit))
        result = units.to_base(units.positive(value, f"the {what}"), unit)
        units.positive(result.value, f"the {what}")
        return result


def _mfu(value: float, unit: str, column: Column) -> units.Quantity:
    if unit == "%" or (not unit and re.search("(?i)%|pct|percent", column.heading.text)):
        return units.Quantity(value / 100, OF_PEAK)
    if unit or value > 1:
        raise InputError(
            "an MFU is a fraction up to 1, or has a % in its cell or heading. If these are "
            "percentages, name the column mfu% with --columns."
        )
    return units.Quantity(value, OF_PEAK)


def stated_mfu(cell: str, column: Column) -> float | None:
    """An MFU that only checks the measurement, and so is passed over where it cannot be read."""
    number, unit = parts(cell) or ("", "")
    with suppress(InputError):
        value = units.positive(units.parse_number(number.replace(",", "."), "."), "the MFU")
        return _mfu(value, unit or "%" * (value > 1), column).value
    return None


def _one_unit(column: Column, cell: str, own: str, stated: str) -> str:
    """The unit on which the heading, the cell and a column of units agree."""
    what, heading = column.heading.role, column.heading
    said = {f"the heading {column}": heading.unit} if heading.unit else {}
    for where, text in ((f"the cell {cell[:40]!r}", own), (f"the unit {stated[:20]!r}", stated)):
        if text:
            unit = units.normalise(text, "FLOP") if what == "flop" else unit_in(text)
            if unit is None or not units.is_unit(unit):
                cause = ENCODING if STRAY_BYTE.search(text) else "is not in a known unit."
                raise InputError(f"{where} {cause}")
            said[where] = unit
    if len(set(said.values())) > 1:
        (first, one), *others = said.items()
        second, other = next(item for item in others if item[1] != one)
        raise InputError(f"{first} says {one}, and {second} says {other}. Remove the wrong one.")
    if said or what in ("flop", "bytes"):
        return next(iter(said.values()), "FLOP" if what == "flop" else "B")
    if STRAY_BYTE.search(heading.text):
        raise InputError(f"the heading {column} {ENCODING}")
    if "bps" in heading.words or any(word[1:] == "bps" for word in heading.words):
        raise InputError(f"{column} could be bits or bytes. Write GB/s or Gbit/s in the heading.")
    choices, example = (
        ("ns, us, ms or s", "time_ms") if what == "time" else ("FLOP/s, B/s or tok/s", "GFLOP/s")
    )
    raise NoUnit(
        f"the {what} {cell[:40]!r} has no unit. Put one ({choices}) in the cell or in the "
        f"column's name, as in {example}; or name the columns with --columns."
    )
