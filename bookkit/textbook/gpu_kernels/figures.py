"""The figures of chapter 13."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from bookkit.figures import INK, MUTED, Diagram, Series, sweep
from bookkit.textbook.shared import waves

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def blocks_on_sms() -> Figure:
    """Draw a grid of blocks, and the SM on which two of them are resident."""
    d = Diagram(width=10, height=5.8)
    d.text(1.3, 5.5, "The grid", fontweight="bold")
    for index in range(12):
        x, y = 0.5 + 0.8 * (index % 3), 4.6 - 0.8 * (index // 3)
        chosen = {2: 0, 5: 1}.get(index)
        block = d.box(x, y, "", width=0.7, height=0.7, color=chosen)
        if chosen is not None:
            d.arrow(block, block._replace(x=3.95, y=4.6 - 1.1 * chosen), color=chosen)
    d.text(1.3, 1.4, "other blocks wait,", color=MUTED)
    d.text(1.3, 1.0, "or go to other SMs", color=MUTED)
    d.text(6.7, 5.5, "One SM", fontweight="bold")
    processor = d.box(6.7, 3.35, "", width=6.4, height=3.7)
    for color, y in enumerate((4.6, 3.5)):
        for warp in range(4):
            d.box(4.3 + 1.05 * warp, y, "warp", width=0.98, height=0.85, color=color)
        d.box(8.9, y, "shared\nmemory", width=1.6, height=0.85, color=color)
    for partition in range(4):
        d.box(4.3 + 1.05 * partition, 2.3, "lanes", width=0.98, height=0.7, color=2)
    d.box(8.9, 2.3, "L1", width=1.6, height=0.7, color=2)
    d.text(5.9, 1.72, "four partitions, with registers", color=MUTED, fontsize=9)
    d.arrow(processor, d.box(6.7, 0.4, "L2, then global memory", 6.4, 0.7), both=True)
    return d.figure


def sectors_touched() -> Figure:
    """Draw eight threads' loads at three strides, over a row of sectors."""
    d = Diagram(width=10, height=4.9)
    word = 0.3
    for row, (stride, title) in enumerate(
        [(1, "Neighbouring words"), (2, "Every second word"), (4, "Every fourth word")]
    ):
        y, wanted = 3.9 - 1.6 * row, range(0, 8 * stride, stride)
        d.text(0.05, y + 0.7, title, ha="left", fontweight="bold")
        for sector in range(4):
            left = 0.05 + 2.5 * sector
            fetched = any(index // 8 == sector for index in wanted)
            label, color = ("", 0) if fetched else ("not fetched", None)
            d.box(left + 4 * word, y, label, width=8 * word, height=0.65, color=color)
        dots = [0.05 + 2.5 * (index // 8) + word * (index % 8 + 0.5) for index in wanted]
        d.ax.plot(dots, [y] * len(dots), "o", color=INK, markersize=5)
    return d.figure


def wave_steps(rows: int, tile: tuple[int, int], sms: int) -> Figure:
    """The share of the peak that tiles and waves allow, as the result gains columns."""
    columns = range(256, 4800, 8)
    shares = [waves.useful_share(rows, n, tile, sms) for n in columns]
    curve = Series("", list(columns), shares, model=True)
    x, y = ("Columns of the result", ""), ("Share of the peak allowed", "fraction")
    return sweep([curve], x=x, y=y, xscale="linear", yscale="linear")


def sweep_in_waves(result: Mapping[str, Any], labels: Mapping[str, str]) -> Figure:
    """Measured shares of the peak with their quartiles, and the share that each tile allows."""
    points = list(result["by_order"].values())
    orders = [point["order"] for point in points]
    share, low, high = (
        [point["bound_seconds"] / point[f"{name}_seconds"] for point in points]
        for name in ("median", "upper_quartile", "lower_quartile")
    )
    curves = [Series("measured", orders, share, low, high, joined=False)]
    for size, label in labels.items():
        allowed = [point[size]["useful_fraction"] for point in points]
        curves.append(Series(label, orders, allowed, model=True))
    x, y = ("Order", ""), ("Share of the peak", "fraction")
    return sweep(curves, x=x, y=y, xscale="log2", yscale="linear")
