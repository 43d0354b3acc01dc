"""The roofline: ceilings as lines, kernels as points under them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bookkit.errors import InputError
from bookkit.figures.axes import require_positive, unit_axis
from bookkit.figures.labels import label_curve, label_point
from bookkit.figures.style import INK, MUTED, figure, series_style
from bookkit.units import display

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_LABELLED_POINTS = 12
MOST_POINTS_WITH_SPREAD = 1000
LARGEST_AREA, SMALLEST_AREA = 420.0, 7.0
"""In square points."""


@dataclass(frozen=True)
class Roof:
    """The ceiling min(peak, bandwidth × intensity). `color` is an index into the palette."""

    label: str
    peak: float
    bandwidth: float
    color: int | None = None

    @property
    def ridge(self) -> float:
        """The intensity at which the slope meets the flat."""
        return self.peak / self.bandwidth


@dataclass(frozen=True)
class Point:
    """A kernel's rate, with its spread. The points of one `group` share a marker and a label."""

    label: str
    intensity: float
    rate: float
    low: float | None = None
    high: float | None = None
    group: str | None = None
    color: int | None = None
    size: float | None = None
    """Sets its area, against the others'. Groups then go in a legend, and points keep labels."""


def roofline(
    roofs: Sequence[Roof],
    points: Sequence[Point] = (),
    *,
    mark_ridges: bool = False,
    intensities: tuple[float, float] | None = None,
) -> Figure:
    """Draw roofs and points on logarithmic axes. `intensities` overrides the range shown."""
    if not roofs:
        raise InputError("A roofline needs a roof: give a peak and a bandwidth.")
    require_positive([(roof.peak, roof.bandwidth) for roof in roofs], "A roof's peak and bandwidth")
    require_positive([(p.intensity, p.rate) for p in points], "A point's intensity and rate")
    fig, ax = figure(height=3.6)

    ridges = [roof.ridge for roof in roofs]
    left, right = intensities or (
        min([min(ridges) / 30, *(point.intensity / 2.5 for point in points)]),
        max([max(ridges) * 70, *(point.intensity * 2.5 for point in points)]),
    )
    rates = [rate for point in points for rate in (point.rate, point.low, point.high) if rate]
    bottom = min([min(r.peak, r.bandwidth * left) for r in roofs] + [rate / 2 for rate in rates])
    top = max([roof.peak for roof in roofs] + rates)
    ax.set(xscale="log", yscale="log", xlim=(left, right))
    ax.set_ylim(bottom, top * max((top / bottom) ** 0.13, 1.5))

    _draw_roofs(ax, roofs, left, right, muted=bool(points))
    for roof in roofs if mark_ridges else ():
        (stem,) = ax.plot([roof.ridge] * 2, [roof.peak, bottom], ":", color=MUTED, linewidth=0.9)
        label_curve(ax, stem, f"I* = {display(roof.ridge, '')}")
    if any(point.size for point in points):
        _draw_sized_points(ax, points)
    else:
        _draw_points(ax, points)
    unit_axis(ax, "x", "Intensity", "FLOP/B", "log")
    unit_axis(ax, "y", "Rate", "FLOP/s", "log")
    return fig


def _draw_roofs(ax: Axes, roofs: Sequence[Roof], left: float, right: float, muted: bool) -> None:
    peaks = Counter(roof.peak for roof in roofs)
    bandwidths = Counter(roof.bandwidth for roof in roofs)
    draws_flat: dict[float, int] = {}
    draws_slope: dict[float, int] = {}
    # A part that several roofs share is drawn once, by the roof on which it is longest.
    for index, roof in sorted(enumerate(roofs), key=lambda item: item[1].ridge):
        draws_flat.setdefault(roof.peak, index)
        draws_slope[roof.bandwidth] = index
    for index, roof in enumerate(roofs):
        style = series_style(index)
        if roof.color is not None:
            style["color"] = series_style(roof.color)["color"]
        elif muted:
            style["color"] = INK
        shared = {"color": INK, "linewidth": style["linewidth"]}
        name_on_slope = peaks[roof.peak] > 1 and bandwidths[roof.bandwidth] == 1
        name = f"{roof.label}: " if roof.label else ""
        if draws_slope[roof.bandwidth] == index:
            (slope,) = ax.plot(
                [left, roof.ridge],
                [left * roof.bandwidth, roof.peak],
                **(style if bandwidths[roof.bandwidth] == 1 else shared),
            )
            label_curve(ax, slope, name * name_on_slope + display(roof.bandwidth, "B/s"), True)
        if draws_flat[roof.peak] == index:
            (flat,) = ax.plot(
                [roof.ridge, right], [roof.peak] * 2, **(shared if name_on_slope else style)
            )
            label_curve(ax, flat, name * (not name_on_slope) + display(roof.peak, "FLOP/s"))


def _draw_points(ax: Axes, points: Sequence[Point]) -> None:
    groups: dict[str | int, list[Point]] = {}
    for index, point in enumerate(points):
        groups.setdefault(index if point.group is None else point.group, []).append(point)
    if len(groups) > MOST_LABELLED_POINTS:
        groups = {f"{len(points):,} results": list(points)}
    for index, (name, members) in enumerate(groups.items()):
        first = members[0]
        style = series_style(index if first.color is None else first.color, markers=True)
        style.update(markersize=6.5 if len(members) < 20 else 4, linestyle="none", zorder=4)
        (markers,) = ax.plot([p.intensity for p in members], [p.rate for p in members], **style)
        spread = [(p.intensity, p.low, p.high) for p in members if p.low and p.high]
        if 0 < len(spread) <= MOST_POINTS_WITH_SPREAD:
            ax.vlines(*zip(*spread, strict=True), color=style["color"], linewidth=1.3, zorder=3)
        if isinstance(name, str):
            label_curve(ax, markers, name)
        else:
            label_point(ax, first.intensity, first.rate, first.label, style["color"])


def _draw_sized_points(ax: Axes, points: Sequence[Point]) -> None:
    scale = LARGEST_AREA / max(point.size or 0 for point in points)
    groups = list(dict.fromkeys(point.group for point in points))
    in_legend = {}
    # The largest go first, so that they hide no small one.
    for point in sorted(points, key=lambda point: -(point.size or 0)):
        style = series_style(groups.index(point.group), markers=True)
        diameter = max(scale * (point.size or 0), SMALLEST_AREA) ** 0.5
        style.update(marker="o", markersize=diameter, linestyle="none", alpha=0.7, zorder=4)
        (in_legend[point.group],) = ax.plot([point.intensity], [point.rate], **style)
        if point.label:
            label_point(ax, point.intensity, point.rate, point.label, style["color"])
    if named := [group for group in groups if group]:
        markers = [in_legend[group] for group in named]
        legend = ax.legend(markers, named, loc="lower right", frameon=False, fontsize="small")
        for marker in legend.get_lines():
            marker.set_markersize(7)
