"""Curves and bars from a claim's rows, each a median between its quartiles."""

from collections.abc import Iterable, Mapping
from typing import Any

from numpy.typing import ArrayLike

from bookkit.figures.bar_chart import Bar
from bookkit.figures.sweep_plot import Series

Row = Mapping[str, Any]
Names = tuple[str, str, str]
"""The fields that hold the median, the lower quartile and the upper quartile."""

SECONDS: Names = ("median_seconds", "lower_quartile_seconds", "upper_quartile_seconds")
FLOP_RATE: Names = (
    "achieved_flop_per_second",
    "lower_quartile_flop_per_second",
    "upper_quartile_flop_per_second",
)
BYTE_RATE: Names = (
    "achieved_bytes_per_second",
    "lower_quartile_bytes_per_second",
    "upper_quartile_bytes_per_second",
)
SPEEDUP: Names = ("speedup", "lower_quartile_speedup", "upper_quartile_speedup")


def column(rows: Iterable[Row], name: str) -> list[Any]:
    return [row[name] for row in rows]


def quartile_series(
    label: str, x: ArrayLike, rows: Iterable[Row], names: Names, **style: Any
) -> Series:
    """A curve with a point for each row. `style` goes to `Series`."""
    median, low, high = zip(*([row[name] for name in names] for row in rows), strict=True)
    return Series(label, x, median, low, high, **style)


def quartile_bar(label: str, row: Row, names: Names, color: int) -> Bar:
    """A bar for one row."""
    median, low, high = (row[name] for name in names)
    return Bar(label, median, low, high, color)
