"""Boxes and arrows."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

from bookkit.figures.style import INK, MUTED, WIDTH_INCHES, color_of, figure, plain, tint

if TYPE_CHECKING:
    from matplotlib.patches import Patch


class Shape(NamedTuple):
    """A box or a circle, by its centre and size."""

    x: float
    y: float
    width: float
    height: float
    is_circle: bool = False

    def edge_towards(self, other: Shape) -> tuple[float, float]:
        """Return where the line between the two centres leaves this shape."""
        run, rise = other.x - self.x, other.y - self.y
        across, up = 2 * abs(run) / self.width, 2 * abs(rise) / self.height
        reach = (math.hypot(across, up) if self.is_circle else max(across, up)) or 1
        return self.x + run / reach, self.y + rise / reach


class Diagram:
    """A canvas with its origin at the bottom left. A `color` is an index into the palette."""

    def __init__(self, width: float = 10, height: float = 4) -> None:
        self.figure, self.ax = figure(WIDTH_INCHES * height / width)
        self.ax.set(xlim=(0, width), ylim=(0, height), aspect="equal")
        self.ax.set_axis_off()
        self._height = height

    def box(
        self,
        x: float,
        y: float,
        label: str,
        width: float = 2.2,
        height: float = 1,
        color: int | None = None,
    ) -> Shape:
        """Draw a labelled box centred on (x, y)."""
        from matplotlib.patches import FancyBboxPatch

        corner = (x - width / 2, y - height / 2)
        rounding = f"round,pad=0,rounding_size={0.1 * min(width, height, 1):f}"
        self._add(FancyBboxPatch(corner, width, height, boxstyle=rounding), color)
        self.text(x, y, label)
        return Shape(x, y, width, height)

    def node(self, x: float, y: float, label: str, radius: float = 0.4) -> Shape:
        """Draw a labelled circle centred on (x, y)."""
        from matplotlib.patches import Circle

        self._add(Circle((x, y), radius), color=None)
        self.text(x, y, label)
        return Shape(x, y, 2 * radius, 2 * radius, is_circle=True)

    def arrow(
        self,
        start: Shape,
        end: Shape,
        label: str = "",
        both: bool = False,
        color: int | None = None,
    ) -> None:
        """Join two shapes. The label goes above the arrow, or to the right of a steep one."""
        from matplotlib.patches import FancyArrowPatch

        tail, head = start.edge_towards(end), end.edge_towards(start)
        arrow = FancyArrowPatch(tail, head, arrowstyle="<|-|>" if both else "-|>")
        arrow.set(mutation_scale=11, linewidth=1.2, color=INK if color is None else color_of(color))
        self.ax.add_patch(arrow)
        if label:
            steep = abs(head[1] - tail[1]) > abs(head[0] - tail[0])
            self.ax.annotate(
                plain(label),
                ((tail[0] + head[0]) / 2, (tail[1] + head[1]) / 2),
                (7, 0) if steep else (0, 5),
                textcoords="offset points",
                ha="left" if steep else "center",
                va="center" if steep else "bottom",
                color=INK,
                parse_math=False,
                bbox={"facecolor": "white", "edgecolor": "none", "pad": 1},
            )

    def boundary(self, x: float, label: str = "") -> None:
        """Draw a dashed vertical line, with its name at the top."""
        self.ax.axvline(x, color=MUTED, linewidth=1, linestyle=(0, (3, 2)), zorder=0)
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 2}
        self.text(x, self._height, label, va="top", color=MUTED, bbox=backing)

    def text(self, x: float, y: float, label: str, **options: Any) -> None:
        """Write text centred on (x, y). `options` go to `Axes.text`."""
        defaults: dict[str, Any] = {
            "ha": "center",
            "va": "center",
            "color": INK,
            "parse_math": False,
        }
        if label:
            self.ax.text(x, y, plain(label, 80), **(defaults | options))

    def _add(self, patch: Patch, color: int | None) -> None:
        edge = MUTED if color is None else color_of(color)
        patch.set(edgecolor=edge, facecolor=tint(edge), linewidth=1.2, clip_on=False)
        self.ax.add_patch(patch)
