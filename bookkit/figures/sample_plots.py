"""Raw samples: side by side with their quartiles, or as a histogram."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bookkit.errors import InputError
from bookkit.figures.axes import reference_line, unit_axis
from bookkit.figures.bar_chart import name_rows, rows_height
from bookkit.figures.style import INK, color_of, figure, tint

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_GOLDEN_RATIO = (1 + 5**0.5) / 2


def distributions(samples: Mapping[str, ArrayLike], *, axis: tuple[str, str]) -> Figure:
    """Draw every sample, a row for each name, under a box of the quartiles and the median."""
    if not samples:
        raise InputError("There are no samples to draw. Give at least one set.")
    fig, ax = figure(rows_height(len(samples)) + 0.2 * len(samples))
    for row, (name, given) in enumerate(samples.items()):
        values = _samples(given, name)
        # Multiples of the golden ratio spread the dots evenly, and alike on every run.
        rows = row + 0.5 * (np.arange(len(values)) * _GOLDEN_RATIO % 1 - 0.5)
        size = 3.5 if len(values) < 200 else 2
        ax.plot(values, rows, "o", color=color_of(row), ms=size, alpha=0.6, markeredgewidth=0)
        first, median, third = np.percentile(values, [25, 50, 75])
        ax.barh(row, third - first, 0.66, first, fill=False, edgecolor=INK, lw=0.8, zorder=3)
        ax.vlines(median, row - 0.33, row + 0.33, color=INK, linewidth=2, zorder=3)
    ax.use_sticky_edges = False
    name_rows(ax, list(samples))
    ax.grid(False, axis="y")
    unit_axis(ax, "x", *axis)
    return fig


def histogram(
    samples: ArrayLike,
    *,
    axis: tuple[str, str],
    bins: int = 40,
    marks: Mapping[str, float] | None = None,
) -> Figure:
    """Draw a histogram, with a tick under it for each sample so that a lone outlier shows."""
    values = _samples(samples, "samples")
    fig, ax = figure(2.9)
    # The padding keeps round-numbered samples off the edges, where the last bit would pick the bin.
    low, high = values.min(), values.max()
    padding = (high - low or abs(high) or 1) / bins / np.pi
    edges = np.linspace(low - padding, high + padding * np.e / 2, bins + 1)
    counts = np.histogram(values, edges)[0]
    ax.stairs(counts, edges, fill=True, color=tint(color_of(0), 0.55))
    ax.plot(values, np.full(len(values), -0.04 * counts.max()), "|", color=INK, ms=5, mew=0.5)
    ax.set_ylim(-0.08 * counts.max(), 1.25 * counts.max())
    for name, value in (marks or {}).items():
        reference_line(ax, "x", value, name)
    unit_axis(ax, "x", *axis)
    unit_axis(ax, "y", "Samples", "")
    return fig


def _samples(given: ArrayLike, name: str) -> NDArray[np.float64]:
    values = np.asarray(given, dtype=float).ravel()
    if not len(values) or not np.isfinite(values).all():
        raise InputError(f"{name!r} must hold at least one sample, and only finite ones.")
    return values
