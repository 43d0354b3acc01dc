"""Axes that know their unit, and labelled reference lines."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

import numpy as np

from bookkit.errors import InputError
from bookkit.figures.labels import label_curve
from bookkit.figures.style import MUTED, plain
from bookkit.units import best_unit, convert, format_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Which = Literal["x", "y"]
Scale = Literal["linear", "log", "log2"]

BINARY_BYTES = "bytes2"
_MOST_TICKS = 7
_SPARE_TICKS = 12
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def unit_axis(ax: Axes, which: Which, label: str, unit: str, scale: Scale = "linear") -> None:
    """Set an axis's scale, ticks and label, once its data are plotted.

    The data are in the base unit `unit`; "bytes2" is bytes with ticks in KiB, MiB and GiB.
    """
    from matplotlib import ticker

    from bookkit.figures.ticks import TicksInView

    if scale not in ("linear", "log", "log2"):
        raise InputError(f"Unknown scale {scale!r}. Choose from linear, log, log2.")
    axis = ax.xaxis if which == "x" else ax.yaxis
    if scale != "linear":
        (ax.set_xscale if which == "x" else ax.set_yscale)("log")
    low, high = sorted(map(float, ax.get_xlim() if which == "x" else ax.get_ylim()))
    shown = _common_unit(low, high, unit, scale)

    if scale == "linear" or (high < 4 * low and scale == "log"):
        # Ticks fall on round numbers of the unit shown, which need not be round in the base unit.
        size = convert(1.0, shown or _unit_for(high, unit), _base(unit))
        counted = not unit and all(end >= 1 and end % 1 == 0 for end in axis.get_data_interval())
        locator = ticker.MaxNLocator(_MOST_TICKS - 1, steps=[1, 2, 5, 10], integer=counted)
        first, second = locator.tick_values(low / size, high / size)[:2]
        steps = range(-_SPARE_TICKS, _MOST_TICKS + _SPARE_TICKS)
        ticks = [round(first / (second - first) + i) * (second - first) * size for i in steps]
        ticks = [tick for tick in ticks if tick > 0 or scale == "linear"]
    else:
        ticks = _log_ticks(low, high, 2 if scale == "log2" or unit == BINARY_BYTES else 10, which)
    axis.set_major_locator(TicksInView(ticks))
    axis.set_minor_locator(ticker.NullLocator())
    axis.set_major_formatter(ticker.FuncFormatter(_tick_text(unit, shown)))
    suffix = f" ({shown})" if shown and shown not in ("%", "×") else ""
    axis.set_label_text(plain(label) + suffix, parse_math=False)


def reference_line(ax: Axes, which: Which, value: float, label: str) -> None:
    """Draw a labelled line across the panel, where the coordinate `which` equals `value`."""
    draw = ax.axvline if which == "x" else ax.axhline
    line = draw(value, color=MUTED, linewidth=0.9, linestyle=(0, (3, 2)), zorder=1.8)
    label_curve(ax, line, label)


def require_positive(values: object, what: str) -> None:
    """Refuse values that a logarithmic axis would silently drop."""
    array = np.asarray(values, dtype=float)
    if not (np.isfinite(array) & (array > 0)).all():
        raise InputError(f"{what} must be positive and finite to go on a logarithmic axis.")


def _base(unit: str) -> str:
    return "B" if unit == BINARY_BYTES else unit


def _unit_for(value: float, unit: str) -> str:
    if unit != BINARY_BYTES:
        return best_unit(value, unit)
    fitting = [step for step in ("KiB", "MiB", "GiB", "TiB") if convert(value, "B", step) >= 1]
    return fitting[-1] if fitting else "B"


def _common_unit(low: float, high: float, unit: str, scale: Scale) -> str | None:
    """Return one unit for the whole axis, or None if each tick should carry its own."""
    if scale == "linear" or _unit_for(low, unit) == _unit_for(high, unit):
        return _unit_for(max(high, -low) / 2 if scale == "linear" else high, unit)
    if "/" in unit:
        for candidate in (_unit_for(value, unit) for value in (low, math.sqrt(low * high), high)):
            if convert(low, unit, candidate) > 0.001 and convert(high, unit, candidate) < 10_000:
                return candidate
    return None


def _log_ticks(low: float, high: float, base: int, which: Which) -> list[float]:
    first, last = math.ceil(math.log(low, base) - 1e-9), math.floor(math.log(high, base) + 1e-9)
    stride = max(1, math.ceil((last - first + 1) / (_MOST_TICKS + 2 * (which == "y"))))
    multiples = (1, 2, 5) if base == 10 and high < 250 * low else (1,)
    # Spare ticks at both ends serve a caller who widens the limits afterwards.
    powers = range(first - _SPARE_TICKS, last + _SPARE_TICKS)
    return [m * float(base) ** p for p in powers if p % stride == 0 for m in multiples]


def _tick_text(unit: str, shown: str | None) -> Callable[[float, int], str]:
    def text(value: float, _position: int) -> str:
        value = float(f"{value:.12g}") if unit != BINARY_BYTES else float(value)
        target = _unit_for(value, unit) if shown is None else shown
        number = _tick_number(convert(value, _base(unit), target))
        if target in ("%", "×"):
            return number + target
        return f"{number} {target}" if shown is None else number

    return text


def _tick_number(value: float) -> str:
    if not value or 1e-4 <= abs(value) < 1e6:
        number = format_number(value, 6).replace("-", "−")
        return number.rstrip("0").rstrip(".") if "." in number else number
    if value > 0 and math.log2(value).is_integer():
        return "2" + str(int(math.log2(value))).translate(_SUPERSCRIPTS)
    mantissa, exponent = f"{value:.2e}".split("e")
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return power if float(mantissa) == 1 else f"{float(mantissa):g}×{power}"
