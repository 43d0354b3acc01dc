"""Chapter 15's figures: what a step reads, and steps against their bounds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from bookkit.figures import MUTED, Diagram, Series, panels, sweep
from bookkit.textbook.shared.quartiles import SECONDS, Row, column, quartile_series

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def two_phases() -> Figure:
    """Draw a prefill and a batched decoding step, each with what it reads from memory."""
    canvas = Diagram(10, 6.4)
    for middle, title in ((2.3, "Prefill: one prompt"), (7.5, "Decoding: three sequences")):
        canvas.text(middle, 6.15, title, fontweight="bold")
    canvas.text(2.3, 5.55, "all its tokens at once", color=MUTED)
    canvas.text(7.5, 5.55, "the newest token of each", color=MUTED)
    canvas.boundary(4.8)

    weights = canvas.box(2.3, 3.2, "weights, read once", 4.2, color=0)
    cache = canvas.box(2.3, 1.1, "its KV cache, written", 4.2, color=1)
    for place, word in enumerate(("Is", "this", "number", "right")):
        token = canvas.box(0.65 + 1.1 * place, 4.85, "", 1.0, 0.6)
        canvas.text(token.x, token.y, word, fontsize=8)
        top = weights._replace(x=token.x)
        canvas.arrow(token, top)
        canvas.arrow(top, cache._replace(x=token.x))

    weights = canvas.box(7.5, 3.2, "weights, read once", 4.6, color=0)
    for place, (word, length) in enumerate((("It", 1.0), ("roof", 1.7), ("so", 1.3))):
        token = canvas.box(5.9 + 1.6 * place, 4.85, "", 1.0, 0.6)
        canvas.text(token.x, token.y, word, fontsize=8)
        top = weights._replace(x=token.x)
        cache = canvas.box(token.x, 1.75 - length / 2, "cache,\nread", 1.35, length, color=1)
        canvas.arrow(token, top)
        canvas.arrow(cache, top)
    return canvas.figure


def _timed(label: str, rows: Mapping[str, Row], color: int) -> Series:
    batches = column(rows.values(), "batch")
    return quartile_series(label, batches, rows.values(), SECONDS, color=color)


def step_times(result: Mapping[str, Any]) -> Figure:
    """Draw the measured steps and their bounds, a panel for each context."""
    fig, axes = panels(rows=1, columns=2, height=3.6, sharey=True)
    controls = {"short": ("products", "products\nalone"), "long": ("in_place", "in place")}
    for ax, (name, (control, label)) in zip(axes, controls.items(), strict=True):
        rows = result[name]
        batches, bounds = column(rows.values(), "batch"), column(rows.values(), "bound_seconds")
        curves = [
            _timed("step", rows, 0),
            _timed(label, result[control], 1 if name == "long" else 2),
            Series("bound", batches, bounds, model=True, color=4),
        ]
        sweep(curves, x=("Batch", ""), y=("Time of a step", "s"), ax=ax)
        ax.set_title(f"Context {rows['1']['context']}", loc="left", fontsize=10)
    axes[0].set_ylabel("Time of a step")
    axes[1].set_ylabel("")
    return fig


def batched_experts(result: Mapping[str, Any]) -> Figure:
    """Draw the published rates of a dense model and of a mixture, under what traffic allows."""
    dense, mixture = (result[name]["by_size"].values() for name in ("dense", "mixture"))
    batches = column(dense, "batch")
    bound, estimate = (column(mixture, f"{way}_tokens_per_second") for way in ("bound", "random"))
    curves = [
        Series("bound", batches, bound, model=True, color=4),
        Series("estimate", batches, estimate, model=True, color=4),
        Series("mixture", batches, column(mixture, "tokens_per_second"), color=1),
        Series("dense", batches, column(dense, "tokens_per_second"), color=0),
    ]
    return sweep(curves, x=("Batch", ""), y=("Total rate", "token/s"))
