"""The hierarchical roofline: one slope for each level of memory."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from bookkit.errors import InputError
from bookkit.figures.labels import label_curve
from bookkit.figures.roofline_plot import Roof, roofline
from bookkit.figures.style import MUTED
from bookkit.models.levels import Level
from bookkit.units import display

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def hierarchical_roofline(peaks: Mapping[str, float], levels: Sequence[Level]) -> Figure:
    """Draw each level's slope up to the highest of the named peaks, and the lower peaks across."""
    if not peaks or not levels:
        raise InputError("A hierarchical roofline needs at least one peak and one memory level.")
    highest, *lower = sorted(peaks, key=peaks.__getitem__, reverse=True)
    if len(levels) == 1:
        return roofline([Roof(name, peak, levels[0].bandwidth) for name, peak in peaks.items()])
    roofs = [Roof(level.name, peaks[highest], level.bandwidth, i) for i, level in enumerate(levels)]
    fig = roofline(roofs)
    ax = fig.axes[0]
    for label in ax.texts:
        if label.get_text() == display(peaks[highest], "FLOP/s"):
            label.set_text(f"{highest}: {label.get_text()}")
    fastest = max(level.bandwidth for level in levels)
    for name in lower:
        span = [peaks[name] / fastest, ax.get_xlim()[1]]
        (flat,) = ax.plot(span, [peaks[name]] * 2, color=MUTED, linewidth=1.2)
        label_curve(ax, flat, f"{name}: {display(peaks[name], 'FLOP/s')}")
    return fig
