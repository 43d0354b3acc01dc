"""The figures of chapter 5."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from bookkit.figures.style import panels
from bookkit.figures.sweep_plot import Series, sweep
from bookkit.textbook.shared.amortising import achieved_rate
from bookkit.textbook.shared.products import square_flop
from bookkit.textbook.shared.quartiles import SECONDS, SPEEDUP, column, quartile_series

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Fields = Mapping[str, Any]


def sweep_against_model(result: Fields) -> Figure:
    """A published sweep's times, with the roofline bound and the fitted model."""
    points = list(result["by_side"].values())
    work = column(points, "work_flop")
    curves = [
        Series("measured", work, column(points, "seconds"), joined=False, color=0),
        Series("with a fixed cost", work, column(points, "model_seconds"), model=True, color=1),
        Series("roofline bound", work, column(points, "bound_seconds"), model=True, color=2),
    ]
    return sweep(curves, x=("Work", "FLOP"), y=("Time", "s"))


def four_clocks(result: Fields) -> Figure:
    """A GPU product's time on the host and on the device, and what a program pays for it."""
    points = list(result["by_order"].values())
    orders = column(points, "order")

    def measured(label: str, way: str, **style: Any) -> Series:
        return quartile_series(label, orders, column(points, way), SECONDS, **style)

    host, device = measured("host", "host", color=0), measured("device", "device", color=2)
    paid = [
        measured("waited for", "waited", joined=False, color=3),
        measured("queued", "queued", joined=False, color=1),
        Series("sum", orders, np.add(host.y, device.y), model=True, color=3),
        Series("maximum", orders, np.maximum(host.y, device.y), model=True, color=1),
    ]
    figure, (upper, lower) = panels(rows=2, height=5.2, sharex=True)
    sweep([host, device], x=("", ""), y=("Time of each side", "s"), xscale="log2", ax=upper)
    sweep(paid, x=("Order", ""), y=("Time of a call", "s"), xscale="log2", ax=lower)
    return figure


def rate_by_order(result: Fields) -> Figure:
    """Square products' rates with their quartiles, the fitted model, and the peak."""
    points, fit = list(result["by_order"].values()), result["fit"]
    orders, work = column(points, "order"), np.array(column(points, "work_flop"))
    statistics = ("median", "upper_quartile", "lower_quartile")
    rate, low, high = (work / column(points, f"{name}_seconds") for name in statistics)
    smooth = np.geomspace(orders[0], orders[-1], 100)
    plateau = fit["plateau_flop_per_second"]
    model = [achieved_rate(square_flop(order), fit["fixed_seconds"], plateau) for order in smooth]
    curves = [
        Series("NumPy", orders, rate, low, high, joined=False),
        Series("fit", smooth, model, model=True),
    ]
    peak = result["peak_flop_per_second"]
    figure = sweep(
        curves,
        x=("Order", ""),
        y=("Rate", "FLOP/s"),
        xscale="log2",
        yscale="linear",
        levels={"peak": peak},
    )
    figure.axes[0].set_ylim(-0.03 * peak, 1.12 * peak)
    return figure


def team_speedup(result: Fields) -> Figure:
    """Two threads' speedup over one, against the one-thread time."""
    points = list(result["by_repeats"].values())
    alone = column(points, "alone_seconds")

    def measured(worker: str, shift: float, color: int) -> Series:
        runs = [point[worker] for point in points]
        at = shift * np.array(alone)  # Side by side, so that neither bar hides the other.
        return quartile_series(f"worker {worker}", at, runs, SPEEDUP, color=color)

    curves = [
        measured("awake", 0.985, 0),
        measured("asleep", 1.015, 1),
        Series("predicted", alone, column(points, "predicted_speedup"), model=True, color=2),
    ]
    x, y = ("Time on one thread", "s"), ("Speedup on two threads", "ratio")
    return sweep(curves, x=x, y=y, yscale="linear", levels={"no gain": 1})


def time_by_batch(result: Fields, labels: Mapping[str, str]) -> Figure:
    """The time for each product against the size of the batch, for each way that `labels` names."""
    curves = []
    for way, label in labels.items():
        points = list(result[way].values())
        curves.append(quartile_series(label, column(points, "batch_count"), points, SECONDS))
    x, y = ("Products in the batch", ""), ("Time for each product", "s")
    return sweep(curves, x=x, y=y, xscale="log2")
