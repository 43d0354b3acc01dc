"""How a comparison writes names, ratios and times."""

from collections.abc import Iterable

from bookkit.compare.benchmark import ANY_RATE, Benchmark
from bookkit.units import display, format_number
from bookkit.wording import listed


def quoted(names: Iterable[str], most: int = 8) -> str:
    return listed((f"'{name[:120]}'" for name in names if name), most)


def ratio_text(ratio: float) -> str:
    return f"{ratio:.3f}" if 0.1 <= ratio < 10 else f"{ratio:.3g}"


def interval_text(interval: tuple[float, float] | None) -> str:
    return "none" if interval is None else " to ".join(map(ratio_text, interval))


def percent(fraction: float) -> str:
    return f"{float(f'{100 * fraction:.3g}'):g}%"


def time_text(one: Benchmark) -> str:
    """A side's median, in the kind of unit that its file used."""
    if not one.unit:
        return format_number(one.time, 4)
    if one.unit == ANY_RATE:
        return f"{format_number(1 / one.time, 4)}/s"
    return display(one.time if one.unit == "s" else 1 / one.time, one.unit, digits=4)
