"""The drawings of chapter 3: the levels, requests in flight, and how an address picks a set."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from bookkit.figures.diagram import Diagram
from bookkit.figures.style import MUTED
from bookkit.textbook.memory_hierarchy.figures import with_margins
from bookkit.units import display

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _finished(d: Diagram) -> Figure:
    return with_margins(d.figure, left=0.08, bottom=0.08, top=0.08)


def levels_diagram(capacities: Mapping[str, float]) -> Figure:
    """Two cores with caches of their own, above a shared L3 and main memory."""
    size = {name: display(value, "B", to="KiB" if value < 2**20 else "MiB", digits=2)
            for name, value in capacities.items()}  # fmt: skip
    d = Diagram(width=10, height=7.2)
    for x in (1.9, 4.9):
        above = d.box(x, 6.7, "Core", width=1.5, height=0.75, color=1)
        for y, name, width in ((5.2, "L1", 2.1), (3.7, "L2", 2.6)):
            cache = d.box(x, y, f"{name}: {size[name]}", width=width, height=0.75, color=0)
            d.arrow(above, cache, both=True)
            above = cache
        d.arrow(above, above._replace(y=2.2), both=True)
    shared = d.box(3.4, 2.2, f"L3: {size['L3']}, shared", width=5.8, height=0.75, color=0)
    memory = d.box(3.4, 0.6, "Main memory (DRAM), shared", width=6.6, height=0.95)
    d.arrow(shared, memory, both=True)
    crossing = ("every load and store", "what L1 misses", "what L2 misses", "what L3 misses")
    for index, label in enumerate(crossing):
        y = 5.95 - 1.5 * index
        d.ax.plot([0.1, 6.7], [y, y], color=MUTED, linewidth=1, linestyle=(0, (3, 2)), zorder=0)
        d.text(6.9, y, label, ha="left")
    d.text(6.9, 6.7, "What crosses", ha="left", weight="bold")
    return _finished(d)


def in_flight_diagram() -> Figure:
    """The loads of one chase, and of three, along a line of time."""
    d = Diagram(width=10, height=4)
    steps = 4
    width = 7.2 / steps
    for top, count, title in ((3.6, 1, "One chase"), (2.6, 3, "Three chases")):
        d.text(0.1, top, title, ha="left", weight="bold")
        for chase in range(count):
            for step in range(steps):
                x = 2.5 + (step + 0.5) * width + 0.1 * chase
                d.box(x, top - 0.6 * chase, "one line", width=width, height=0.48, color=chase)
    style = {"arrowstyle": "->", "color": MUTED}
    d.ax.annotate("", (9.9, 0.8), (2.5, 0.8), arrowprops=style)
    d.text(6, 0.45, "time: each box lasts one latency", color=MUTED)
    return _finished(d)


def address_diagram(sets: int, line_bytes: int, pitches: Mapping[str, int]) -> Figure:
    """The tag, index and offset of some words of one column, at each pitch in bytes."""
    set_bits, offset_bits = sets.bit_length() - 1, line_bytes.bit_length() - 1
    fields = (
        ("tag", 2.5, 1.4, 4),
        ("index", 4.85, 3.1, set_bits),
        ("offset", 7.5, 2.0, offset_bits),
    )
    rows = (0, 1, 2, 16)
    d = Diagram(width=10, height=0.9 + 2.7 * len(pitches))
    y = 0.5 + 2.7 * len(pitches)
    for color, (name, x, width, bits) in enumerate(fields):
        label = f"{name}: {bits} bits" if color else name
        d.box(x, y, label, width=width, height=0.6, color=color)
    for title, pitch in pitches.items():
        y -= 0.7
        d.text(0.1, y, title, ha="left", weight="bold")
        for row in rows:
            y -= 0.5
            line, offset = divmod(row * pitch, line_bytes)
            tag, index = divmod(line, sets)
            d.text(0.3, y, f"row {row}", ha="left")
            for value, (name, x, width, bits) in zip((tag, index, offset), fields, strict=True):
                if name == "index":
                    d.box(x, y, "", width=width, height=0.44, color=1)
                d.text(x, y, f"{value:0{bits}b}", family="monospace")
            d.text(8.7, y, f"set {index}", ha="left")
    return _finished(d)


def sets_diagram() -> Figure:
    """Where the lines of one column land in a toy cache, without and with a line of padding."""
    sets, ways, rows = 8, 2, 8
    d = Diagram(width=10, height=6.1)
    for top, stride in ((5.8, sets), (2.6, sets + 1)):
        d.text(0.1, top, f"Rows {stride} lines apart", ha="left", weight="bold")
        landed: list[list[str]] = [[] for _ in range(sets)]
        for row in range(rows):
            landed[row * stride % sets].append(f"row {row}")
        for index, lines in enumerate(landed):
            x = (index + 0.5) * 10 / sets
            d.text(x, top - 0.55, f"set {index}", color=MUTED)
            kept = lines[-ways:]
            for way in range(ways):
                label, color = (kept[way], 0) if way < len(kept) else ("", None)
                d.box(x, top - 1.1 - 0.6 * way, label, width=9 / sets, height=0.52, color=color)
        lost = rows - sum(min(ways, len(lines)) for lines in landed)
        verdict = f"{lost} of {rows} lines are evicted" if lost else f"all {rows} lines stay"
        d.text(9.9, top, verdict, ha="right")
    return _finished(d)
