"""Labels that sit beside their curve or point, wherever the finished picture has room."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bookkit.figures.style import INK, LABEL_POINTS, plain, text_color

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D
    from matplotlib.text import Annotation

Array = NDArray[np.float64]

_ATTRIBUTE = "bookkit_target"
_DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (-1, 1), (1, -1), (1, 1), (-1, -1))
_GAPS_POINTS = (4, 14, 28)
_LEADER_BEYOND_POINTS = 10


@dataclass(frozen=True)
class Target:
    """What a label names: a line, or else a point in data coordinates."""

    line: Line2D | None = None
    point: tuple[float, float] | None = None
    slanted: bool = False


class _Spot(NamedTuple):
    anchor: Array
    centre: Array
    angle: float
    gap: float
    reluctance: float


def label_curve(ax: Axes, line: Line2D, text: str, slanted: bool = False) -> None:
    """Name a line in its own colour. A `slanted` label runs along it, and needs it straight."""
    _add(ax, text, line.get_color(), Target(line=line, slanted=slanted))


def label_point(ax: Axes, x: float, y: float, text: str, color: str = INK) -> None:
    """Name a point."""
    _add(ax, text, color, Target(point=(x, y)))


def target_of(artist: Artist) -> Target | None:
    """Return what an artist names, if it is a label that places itself."""
    return getattr(artist, _ATTRIBUTE, None)


def _add(ax: Axes, text: str, color: Any, target: Target) -> None:
    from matplotlib.patheffects import withStroke

    if not text:
        return
    label = ax.annotate(
        plain(text, 44),
        (0.5, 0.5),
        (0, 0),
        xycoords="axes fraction",
        textcoords="offset points",
        ha="center",
        va="center",
        rotation_mode="anchor",
        color=text_color(color),
        fontsize=LABEL_POINTS,
        parse_math=False,
        in_layout=False,
        zorder=5,
        path_effects=[withStroke(linewidth=2, foreground="white")],
        arrowprops={"arrowstyle": "-", "color": color, "lw": 0.6, "shrinkA": 0, "shrinkB": 3},
    )
    setattr(label, _ATTRIBUTE, target)


def place_labels(fig: Figure) -> bool:
    """Draw the figure without its labels, then put each where it covers the least ink.

    Return whether there were any, and so whether the figure has been laid out.
    """
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.text import Annotation

    labels = [label for label in fig.findobj(Annotation) if target_of(label)]
    if not labels:
        return False
    for label in labels:
        label.set_visible(False)
    canvas = FigureCanvasAgg(fig)
    canvas.draw()  # type: ignore[no-untyped-call]
    pixels = np.asarray(canvas.buffer_rgba())[::-1]  # type: ignore[no-untyped-call]
    darkness = 1 - np.minimum(np.minimum(pixels[..., 0], pixels[..., 1]), pixels[..., 2]) / 255
    # Grid lines and pale fills may be written over.
    ink = np.where(darkness > 0.25, 1.0, darkness / 50)
    # A point's label has fewer places to go than a curve's, so it chooses first.
    for label in sorted(labels, key=lambda label: getattr(label, _ATTRIBUTE).point is None):
        _place(label, ink, fig.dpi / 72)
    return True


def _place(label: Annotation, ink: Array, point: float) -> None:
    from matplotlib.text import Text

    ax: Any = label.axes
    target: Target = getattr(label, _ATTRIBUTE)
    path = _trace(target.line) if target.line else ax.transData.transform([target.point])
    path = _inside(path, ax)
    if not len(path):
        return
    label.set(visible=True, rotation=0)
    half = np.array(Text.get_window_extent(label).size) / 2
    others = [_inside(_trace(line), ax) for line in ax.lines if line is not target.line]
    rivals = np.concatenate([np.empty((0, 2)), *others])
    # Where a rival runs through the labelled thing itself, it is no cause of confusion.
    rivals = rivals[:: len(rivals) // 2000 + 1]
    rivals = rivals[np.abs(rivals[:, None] - path[None]).max(axis=2).min(axis=1) > 3 * point]
    box = _box(half + 1.5 * point, step=point)

    def cost(spot: _Spot) -> float:
        covered = spot.centre + box @ _rotation(spot.angle)
        outside = 1 - len(_inside(covered, ax)) / len(covered)
        clearance = np.abs((rivals - spot.centre) @ _rotation(-spot.angle)) - half
        crowded = (clearance.max(axis=1) < 8 * point).any()
        blot = ink[_pixels(covered, ink)].sum()
        return float(blot + 600 * outside + 3 * crowded + spot.reluctance)

    best, *rest = _spots(path, half, target, point)
    least = cost(best)
    for spot in rest:
        # A spot costs at least its reluctance, so most need no look at the ink.
        if spot.reluctance < least and (own := cost(spot)) < least:
            best, least = spot, own
    label.xy = tuple(ax.transAxes.inverted().transform(best.anchor))
    label.set(position=tuple((best.centre - best.anchor) / point), rotation=best.angle)
    if label.arrow_patch is not None:
        label.arrow_patch.set_visible(best.gap > _LEADER_BEYOND_POINTS)
    ink[_pixels(best.centre + _box(half + point, step=0.7) @ _rotation(best.angle), ink)] = 1


def _spots(path: Array, half: Array, target: Target, point: float) -> Iterator[_Spot]:
    """Yield the places a label could take, preferring a curve's end or a slope's middle."""
    shares = np.linspace(0, 1, min(len(path), 17))
    for share in shares:
        anchor = path[round(share * (len(path) - 1))]
        if target.slanted:
            run, rise = path[-1] - path[0]
            angle = math.degrees(math.atan2(rise, run))
            for side in (1, -1):
                offset = np.array([0, side * (half[1] + 3 * point)]) @ _rotation(angle)
                yield _Spot(anchor, anchor + offset, angle, 3, 2 * abs(share - 0.5) + (side < 0))
        for gap in _GAPS_POINTS if share * 4 % 1 == 0 else _GAPS_POINTS[:1]:
            for rank, direction in enumerate(_DIRECTIONS):
                step = np.array(direction)
                centre = anchor + step * (half + gap * point / math.hypot(*direction))
                centre += step * 1.5 * point * (target.point is not None)
                reluctance = 2 * (1 - share) + 0.1 * rank + 0.5 * gap + 4 * target.slanted
                # Straight after a curve's end, a label cannot be taken for a neighbour's.
                reluctance -= 4 * (share == 1 and direction == (1, 0) and not target.slanted)
                yield _Spot(anchor, centre, 0, gap, reluctance)


def _trace(line: Line2D) -> Array:
    """Return pixels spread along a line, or its markers if it is only markers."""
    corners = line.get_transform().transform(np.asarray(line.get_xydata(), dtype=float))
    corners = corners[np.isfinite(corners).all(axis=1)]
    if len(corners) < 2 or line.get_linestyle() == "None":
        return np.asarray(corners[:: len(corners) // 400 + 1])
    distance = np.concatenate([[0], np.hypot(*np.diff(corners, axis=0).T).cumsum()])
    stops = np.linspace(0, distance[-1], 160)
    return np.column_stack([np.interp(stops, distance, corners[:, i]) for i in (0, 1)])


def _inside(pixels: Array, ax: Axes) -> Array:
    low, high = ax.bbox.padded(1).get_points()
    keep = ((pixels >= low) & (pixels <= high)).all(axis=1)
    return np.asarray(pixels[keep])


def _box(half: Array, step: float) -> Array:
    across, up = np.meshgrid(np.arange(-half[0], half[0], step), np.arange(-half[1], half[1], step))
    return np.column_stack([across.ravel(), up.ravel()])


def _rotation(degrees: float) -> Array:
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cosine, sine], [-sine, cosine]])


def _pixels(places: Array, image: Array) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    columns, rows = places.astype(np.intp).T
    return rows.clip(0, image.shape[0] - 1), columns.clip(0, image.shape[1] - 1)
