"""Quantities: parse, convert and display.

Three units stand for plain numbers: "" is a count, "fraction" may be shown with %, and "ratio"
may be shown with ×. None converts to another.
"""

from bookkit.units.dimensions import (
    RATES,
    Quantity,
    base_unit,
    compatible,
    convert,
    converter,
    is_unit,
    to_base,
)
from bookkit.units.formatting import best_unit, display, format_number
from bookkit.units.numerals import (
    COUNT_SUFFIXES,
    LARGEST,
    OTHER_MARK,
    SMALLEST,
    decimal_mark,
    doubtful_mark,
    parse_count,
    parse_number,
    parse_size,
    positive,
    shared_mark,
    split,
)
from bookkit.units.spelling import normalise, parse, parse_rate

__all__ = [
    "COUNT_SUFFIXES",
    "LARGEST",
    "OTHER_MARK",
    "RATES",
    "SMALLEST",
    "Quantity",
    "base_unit",
    "best_unit",
    "compatible",
    "convert",
    "converter",
    "decimal_mark",
    "display",
    "doubtful_mark",
    "format_number",
    "is_unit",
    "normalise",
    "parse",
    "parse_count",
    "parse_number",
    "parse_rate",
    "parse_size",
    "positive",
    "shared_mark",
    "split",
    "to_base",
]
