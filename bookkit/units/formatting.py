"""Quantities as a reader sees them."""

import math
from decimal import ROUND_HALF_UP, Decimal

from bookkit.units.dimensions import SYMBOLS, base_unit, convert

_DECIMAL = ("", "k", "M", "G", "T", "P", "E")
_LADDERS = {
    "s": ("ps", "ns", "µs", "ms", "s"),
    **{
        base: tuple(prefix + base for prefix in _DECIMAL)
        for base in ("B", "B/s", "FLOP", "FLOP/s", "OP/s", "Hz")
    },
}


def best_unit(value: float, unit: str) -> str:
    """Return the unit in which `value` reads best. A binary unit stays as it is."""
    base = base_unit(unit)
    if base not in _LADDERS or "iB" in unit or not value:
        return {"fraction": "%", "ratio": "×"}.get(base, unit)
    fitting = [step for step in _LADDERS[base] if abs(convert(value, unit, step)) >= 1]
    return fitting[-1] if fitting else _LADDERS[base][0]


def format_number(value: float, digits: int = 3) -> str:
    """Round half up to `digits` significant digits, but never into the whole-number part."""
    if not math.isfinite(value) or not value:
        return f"{value:g}"
    # Twelve digits first, so that the last bits of a float cannot decide the rounding.
    exact = Decimal(f"{value:.12g}") if isinstance(value, float) else Decimal(int(value))
    if not -5 <= exact.adjusted() < 13:
        return f"{value:.{digits - 1}e}"
    places = 0 if exact == exact.to_integral_value() else max(digits - 1 - exact.adjusted(), 0)
    rounded = exact.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    return f"{rounded:,f}" if abs(rounded) >= 10_000 else f"{rounded:f}"


def display(value: float, unit: str, to: str | None = None, digits: int = 3) -> str:
    """Format a quantity for a reader, in the unit `to` or else in the one that reads best."""
    target = best_unit(value, unit) if to is None else to
    number = format_number(convert(value, unit, target), digits)
    if target in SYMBOLS:
        return number + target
    return number if target in ("", "count", "fraction", "ratio") else f"{number} {target}"
