"""The tables and the picture that `bookkit measure` shows."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rich import box
from rich.table import Column, Table

from bookkit.cli.output import err, out, printable
from bookkit.home import Book
from bookkit.measure.profile import Profile
from bookkit.measure.run import load_protocol, protocol_names
from bookkit.measure.stability import instabilities
from bookkit.models.statistics import summarize
from bookkit.units import display
from bookkit.wording import counted, listed

Document = Mapping[str, Any]
_NAMES_IN_WARNING = 4
_HOW_TO_READ = (
    "A roof is the fastest sample of the fastest kernel, so most loops get less. A level's size is "
    "the total over the threads, and is read from the timings: a cache still helps a working set "
    "somewhat larger than itself."
)


def print_protocols(book: Book | None) -> None:
    """Every protocol, with the first line of its docstring."""
    table = Table(Column("protocol", no_wrap=True), "measures", box=None, pad_edge=False)
    for name in protocol_names(book):
        table.add_row(name, (load_protocol(name, book).__doc__ or "").partition("\n")[0])
    out.print(table)


def print_comparison(own: Document, pinned: Document | None) -> None:
    """The reader's run, beside the book's wherever both did the same work."""
    _print_machine("Yours", own)
    if pinned:
        _print_machine("The book's", pinned)
    out.print(_series_table(own, pinned))
    if pinned and own["command"] != pinned["command"]:
        out.print("Only series that do the same work as the book's are compared; --quick has few.")
    _warn_of_instability(own)


def print_profile(document: Document, pinned: Document | None = None) -> None:
    """Peaks, levels and fixed costs for each thread count, beside the book's if given."""
    profile = Profile.from_document(document)
    _print_machine("Measured", document)
    if "accelerator" in profile.machine:
        _print_gpu_series(document)
    theirs = Profile.from_document(pinned) if pinned else None
    if pinned:
        _print_machine("The book's", pinned)
    for threads in profile.thread_counts:
        out.print(_roofs_table(profile, threads, theirs))
    if "accelerator" not in profile.machine:
        out.print(_HOW_TO_READ)
    if profile.numpy_call_seconds:
        out.print(f"The smallest NumPy operation takes {display(profile.numpy_call_seconds, 's')}.")
    if profile.advertised_caches:
        sizes = (f"{name} {_size(size)}" for name, size in profile.advertised_caches.items())
        out.print(f"The system advertises {', '.join(sizes)}.")
    for warning in profile.warnings:
        err.print(f"warning: {warning}")


def draw_profile(document: Document, path: Path) -> None:
    """Save the hierarchical roofline of all threads."""
    from bookkit.figures import save
    from bookkit.figures.hierarchy import hierarchical_roofline

    profile = Profile.from_document(document)
    peaks = {precision.upper(): profile.peak(precision) for precision in profile.precisions}
    save(hierarchical_roofline(peaks, profile.levels()), path)


def _roofs_table(profile: Profile, threads: int, theirs: Profile | None) -> Table:
    title = "device" if "accelerator" in profile.machine else counted(threads, "thread")
    # The book's roof takes the place of the ridge, so that a row fits in 80 columns.
    last = "book's roof" if theirs else "FP32 ridge"
    table = _table(title, "roof", "reads only", "holds", "latency", last)
    at_least = "≥ " if profile.lower_estimate else ""
    rows = _roof_rows(profile, threads)
    their_rows = (
        _roof_rows(theirs, theirs.thread_counts[0 if threads == 1 else -1]) if theirs else {}
    )
    for name, (roof, *details, ridge) in rows.items():
        beside = their_rows.get(name, [""])[0] if theirs else ridge
        table.add_row(name, at_least + roof, *details, beside)
    fixed_cost = "empty call" if threads == 1 else "fork, join"
    table.add_row(fixed_cost, "", "", "", display(profile.call_seconds(threads), "s"))
    return table


def _roof_rows(profile: Profile, threads: int) -> dict[str, list[str]]:
    rows = {
        f"{name.upper()} peak": [display(profile.peak(name, threads), "FLOP/s"), "", "", "", ""]
        for name in profile.precisions
    }
    for level in profile.levels(threads):
        rows[level.name] = [
            display(level.bandwidth, "B/s"),
            display(level.read_bandwidth, "B/s") if level.read_bandwidth else "",
            _size(level.capacity_bytes) if level.capacity_bytes else "",
            display(level.latency_seconds, "s") if level.latency_seconds else "",
            display(profile.peak("fp32", threads) / level.bandwidth, "FLOP/B"),
        ]
    return rows


def _print_gpu_series(document: Document) -> None:
    """Median rates by size, and what a launch costs."""
    products: dict[str, dict[str, str]] = {}
    copies: dict[str, dict[str, str]] = {}
    seconds = {}
    for series in document["series"].values():
        about, median = series["parameters"], summarize(series["samples"]).median
        if about["role"] == "peak":
            row = products.setdefault(str(about["order"]), {})
            row[about["precision"].upper()] = _rate(series, median)
        elif "working_set_bytes" in about:
            row = copies.setdefault(_size(about["working_set_bytes"]), {})
            cache = "cold" if about["role"] == "cold" else "warm"
            row[f"{about['kernel']}, {cache}"] = _rate(series, median)
        else:
            seconds[about["role"]] = display(median, "s")
    out.print(_grid("product of order", products))
    out.print(_grid("read and written", copies))
    out.print(f"A launch takes {seconds['call']} queued, and {seconds['round_trip']} with a wait.")


def _grid(corner: str, rows: Mapping[str, Mapping[str, str]]) -> Table:
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    table = _table(corner, *columns)
    for name, row in rows.items():
        table.add_row(name, *(row.get(column, "") for column in columns))
    return table


def _series_table(own: Document, pinned: Document | None) -> Table:
    headings = [
        "median",
        "spread",
        "rate",
        *(["book's median", "yours ÷ book's"] if pinned else []),
    ]
    table = _table("series", *headings)
    for name, series in own["series"].items():
        times = summarize(series["samples"])
        row = [display(times.median, "s"), f"{times.spread:.1%}", _rate(series, times.median)]
        theirs = pinned["series"].get(name) if pinned else None
        if theirs and _same_work(series, theirs):
            their_median = summarize(theirs["samples"]).median
            row += [display(their_median, "s"), display(times.median / their_median, "ratio")]
        table.add_row(name, *row)
    return table


def _table(first: str, *numeric: str) -> Table:
    columns = (Column(heading, justify="right") for heading in numeric)
    return Table(Column(first, overflow="fold"), *columns, box=box.SIMPLE_HEAD, pad_edge=False)


def _print_machine(label: str, document: Document) -> None:
    contract = document["measurement_contract"]
    out.print(printable(f"{label}: {contract['device']}"))
    out.print(printable(f"  {contract['stack']}"), style="dim")


def _size(size: float) -> str:
    return display(size, "B", to="MiB" if size >= 2**20 else "KiB")


def _rate(series: Document, seconds: float) -> str:
    """The arithmetic rate, or the bandwidth of a kernel that does under one FLOP for each byte."""
    flop, moved = (series["parameters"].get(amount, 0) for amount in ("flop", "bytes"))
    if flop > moved:
        return display(flop / seconds, "FLOP/s")
    return display(moved / seconds, "B/s") if moved else ""


def _same_work(own: Document, theirs: Document) -> bool:
    """A series of the same name may have run with more threads, but not at another size."""
    first, second = own["parameters"], theirs.get("parameters", {})
    return all(first.get(key) == second.get(key) for key in ("flop", "bytes", "order"))


def _warn_of_instability(document: Document) -> None:
    """One warning for the run. The timer's own remedies are for those who can change the code."""
    series = document["series"]
    names = [
        name
        for name, one in series.items()
        if instabilities(one["samples"], one["inner_loops"], one.get("taken_share"))
    ]
    if not names:
        return
    err.print(
        f"warning: {len(names)} of {len(series)} series were widely spread, drifted, waited for a "
        f"CPU or were too short to time ({listed(names, _NAMES_IN_WARNING)}). Close other "
        "programs and measure again; on a shared virtual machine, try later."
    )
