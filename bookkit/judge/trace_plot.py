"""Draw a trace's operators under their roofs, each with an area in proportion to its time."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bookkit import figures
from bookkit.judge.layout import visible
from bookkit.judge.operator_result import OperatorResult
from bookkit.judge.wording import share_text
from bookkit.readers.pytorch_trace.timeline import Timeline

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_POINTS = 300
MOST_NAMED = 4
MOST_BARS = 12
LEAST_SHARE = 3e-3
"""Of the largest point. Anything smaller would only stretch the axes."""


def plot_trace(timeline: Timeline, results: Sequence[OperatorResult]) -> "Figure":
    """Where nothing has a place on a roofline, the times are drawn as bars."""
    by_time = sorted((r for r in results if r.total_seconds), key=lambda r: -r.total_seconds)
    placed = [r for r in by_time if r.verdict and r.intensity and r.ridge][:MOST_POINTS]
    if not placed:
        bars = [figures.Bar(_label(r, 36), r.total_seconds) for r in by_time[:MOST_BARS]]
        return figures.bars(bars, axis=("Time of all calls", "s"))
    placed = [r for r in placed if r.total_seconds >= LEAST_SHARE * placed[0].total_seconds]
    points = [
        figures.Point(
            _label(result, 40) if rank < MOST_NAMED else "",
            result.intensity or 0,
            result.achieved_flop_per_second or 0,
            group=result.record.group,
            size=result.total_seconds,
        )
        for rank, result in enumerate(placed)
    ]
    figure = figures.roofline(_roofs(placed), points)
    figure.set_size_inches(8, 5.2)
    drawn = sum(r.total_seconds for r in placed) / sum(r.total_seconds for r in by_time)
    busy = timeline.busy_seconds / timeline.span_seconds
    title = f"Area is time. Drawn: {share_text(drawn)} of it. Busy: {share_text(busy)} of the span"
    figure.axes[0].set_title(title, loc="left", fontsize="medium")
    return figure


def _label(result: OperatorResult, width: int) -> str:
    return visible(result.short_name(width))


def _roofs(results: Sequence[OperatorResult]) -> list[figures.Roof]:
    """Main memory's slope under each peak, and that of the fastest measured cache in use."""
    names = {r.roofs.peak.value: r.work.precision for r in results if r.roofs.peak}
    slopes = {r.roofs.bandwidth.value for r in results if r.roofs.bandwidth}
    roofs = [
        figures.Roof(names[peak] or "", peak, slope)
        for peak in sorted(names, reverse=True)
        for slope in slopes
    ]
    if levels := [result.level for result in results if result.level]:
        fastest = max(levels, key=lambda level: level.bandwidth.value)
        roofs = [replace(roof, label="main memory") for roof in roofs[:1]] + roofs[1:]
        roofs.append(figures.Roof(fastest.name, roofs[0].peak, fastest.bandwidth.value))
    return roofs
