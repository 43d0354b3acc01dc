"""The plots of chapter 3: the levels, one core's bandwidths, and the naive product."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from bookkit.figures.bar_chart import bars
from bookkit.figures.roofline_plot import Point, Roof, roofline
from bookkit.figures.style import MUTED, panels, styled
from bookkit.figures.sweep_plot import Series, sweep
from bookkit.textbook.shared.quartiles import (
    BYTE_RATE,
    FLOP_RATE,
    SECONDS,
    quartile_bar,
    quartile_series,
)
from bookkit.units import display

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Data = Mapping[str, Any]


def with_margins(fig: Figure, left: float = 0.75, bottom: float = 0.55, top: float = 0.1) -> Figure:
    """Fix the margins, in inches: fitting them to the labels takes a third of the drawing time."""
    (width, height), right = fig.get_size_inches(), 0.15
    with styled():
        fig.set_layout_engine(None)
    fig.subplots_adjust(left / width, bottom / height, 1 - right / width, 1 - top / height)
    fig.subplots_adjust(hspace=0.1)
    return fig


def _mark(ax: Axes, x: float, label: str) -> None:
    """Draw a dashed vertical line, named at its top."""
    ax.axvline(x, color=MUTED, linewidth=0.9, linestyle=(0, (3, 2)), zorder=1.8)
    ax.text(x / 1.08, 0.99, label, transform=ax.get_xaxis_transform(), ha="right", va="top")


def working_set_plot(result: Data) -> Figure:
    """Bandwidth above latency against the size of the array."""
    points = list(result["by_kib"].values())
    sizes = [point["array_bytes"] for point in points]
    latencies = [point["latency"] for point in points]
    fig, axes = panels(rows=2, columns=1, height=5.2, sharex=True)
    for ax, curve, y in (
        (axes[0], quartile_series("", sizes, points, BYTE_RATE), ("Stream: bandwidth", "B/s")),
        (axes[1], quartile_series("", sizes, latencies, SECONDS, color=1), ("Chase: latency", "s")),
    ):
        sweep([curve], x=("Working set", "bytes2"), y=y, xscale="log2", ax=ax)
        for level, size in result["advertised_bytes"].items():
            _mark(ax, size, level)
    axes[0].set_xlabel("")
    return with_margins(fig, left=0.85)


def in_flight_plot(result: Data, ordered: Data) -> Figure:
    """Bandwidth against the number of random chases, with Little's law and two ordered walks."""
    points = list(result["by_chains"].values())
    chains = [point["chain_count"] for point in points]
    model = [point["model_bytes_per_second"] for point in points]
    fig = sweep(
        [
            Series("Little's law", chains, model, model=True, color=1),
            quartile_series("random chases", chains, points, BYTE_RATE, color=0),
            quartile_series("", [1], [ordered], BYTE_RATE, color=2),
        ],
        x=("Independent chases on one core", ""),
        y=("Lines fetched", "B/s"),
        xscale="log2",
        levels={"a stream": result["stream_bytes_per_second"]},
    )
    fig.axes[0].text(1.1, ordered[BYTE_RATE[0]], "one chase, in address order", va="center")
    return with_margins(fig)


def variations_plot(result: Data) -> Figure:
    """One core's counted bandwidth: four kernels, and four changes to the plain read."""

    def size(name: str) -> str:
        return display(result[name]["array_bytes"], "B", to="MiB")

    rows = {
        "load": (f"read {size('load')}", 0),
        "copy": ("copy", 1),
        "copy_nt": ("non-temporal copy", 1),
        "update": ("update in place", 1),
        "small_pages": ("read, on small pages", 0),
        "four_streams": ("read, as four streams", 0),
        "eighth": (f"read {size('eighth')}", 0),
        "sixteenth": (f"read {size('sixteenth')}", 0),
    }
    items = [quartile_bar(label, result[name], BYTE_RATE, c) for name, (label, c) in rows.items()]
    return bars(items, axis=("Bytes loaded and stored", "B/s"))


def pitch_plot(timed: Data, simulated: Data, order: int) -> Figure:
    """Simulated misses above the measured rate, against the lines of a column that L2 can hold."""
    layouts = [name for name, point in timed.items() if point["order"] == order]
    layouts.sort(key=lambda name: simulated[name]["held_line_count"])
    held = [simulated[name]["held_line_count"] for name in layouts]
    misses = [simulated[name]["L2_misses"] for name in layouts]
    measured = quartile_series("", held, (timed[name] for name in layouts), FLOP_RATE, color=0)
    fig, axes = panels(rows=2, columns=1, height=5.2, sharex=True)
    for ax, curve, y in (
        (axes[0], Series("", held, misses, color=1), ("", "")),
        (axes[1], measured, ("Measured rate", "FLOP/s")),
    ):
        x = ("Lines that L2 can hold at this pitch", "")
        sweep([curve], x=x, y=y, xscale="log2", yscale="linear", ax=ax)
        _mark(ax, order, "")
    axes[1].text(1.08 * order, 0, "a column's length", va="bottom", color=MUTED)
    axes[0].set(xlabel="", ylabel="Simulated L2 misses\nper multiply-add")
    pitches = axes[0].secondary_xaxis("top")
    pitches.set_xticks(held, [str(timed[name]["pitch_words"]) for name in layouts])
    pitches.minorticks_off()
    pitches.set_xlabel("Pitch (words)")
    return with_margins(fig, left=0.85, top=0.55)


def boundaries_plot(result: Data, timed: Data, peak: float, bandwidths: Data) -> Figure:
    """A slope for each boundary, and each product once under each slope, in that slope's colour."""
    colors = {name: index for index, name in enumerate(bandwidths)}
    rates = {order: timed[f"{order}_{order}"]["achieved_flop_per_second"] for order in result}
    points = [
        Point("", result[order][name]["intensity"], rate, color=color)
        for order, rate in rates.items()
        for name, color in colors.items()
    ]
    roofs = [Roof(name, peak, bandwidths[name], color) for name, color in colors.items()]
    fig = roofline(roofs, points, intensities=(0.01, 500))
    ax = fig.axes[0]
    ax.set_ylim(bottom=min(rates.values()) / 3.5)
    # Where two boundaries carry the same traffic, the first one's marker shows as a ring.
    markers = [line for line in ax.lines if line.get_linestyle() == "None"]
    for index, marker in enumerate(markers):
        marker.set_markersize(12 if index % len(colors) == 0 else 6)
    for order, rate in rates.items():
        span = [result[order][name]["intensity"] for name in colors]
        ax.plot(span, [rate] * len(span), ":", color=MUTED, linewidth=0.9)
        ax.text(12, 1.15 * rate, f"order {order}", ha="center", va="bottom")
        names: dict[float, list[str]] = {}
        for name, intensity in zip(colors, span, strict=True):
            names.setdefault(round(intensity, 2), []).append(name)
        for intensity, together in names.items():
            ax.text(intensity, rate / 1.4, ", ".join(together), ha="left", va="top")
    return with_margins(fig)
