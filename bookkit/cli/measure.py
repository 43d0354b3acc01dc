"""`bookkit measure`: this machine's roofs, or a repeat of one of the book's protocols."""

from pathlib import Path
from typing import Any

import click

from bookkit.cli.output import err, note, printable, say
from bookkit.cli.parts import PATH, Command
from bookkit.errors import InputError
from bookkit.files import require_writable, same_file
from bookkit.home import Book, enclosing_book


@click.command(cls=Command)
@click.option("--quick", is_flag=True, help="Fewer sizes and samples: a first look.")
@click.option("--gpu", is_flag=True, help="Measure a GPU through PyTorch.")
@click.option("--protocol", metavar="NAME", help="Repeat this measurement of the book's.")
@click.option("--list", "list_protocols", is_flag=True, help="List the names for --protocol.")
@click.option(
    "--output", type=PATH, metavar="FILE", help="Save the run here, and not in your data folder."
)
@click.option(
    "--plot", type=PATH, metavar="FILE", help="Draw the roofline here (.svg, .png or .pdf)."
)
def command(
    quick: bool,
    gpu: bool,
    protocol: str | None,
    list_protocols: bool,
    output: Path | None,
    plot: Path | None,
) -> None:
    """Measure this machine's roofs, or repeat one of the book's measurements."""
    from bookkit.cli import measure_report as report
    from bookkit.measure import storage
    from bookkit.measure.keeping import save_run
    from bookkit.measure.probes import PROFILE_PROTOCOLS
    from bookkit.measure.run import load_protocol
    from bookkit.measure.saving import require_run_path

    if list_protocols:
        report.print_protocols(enclosing_book())
        return
    if gpu and protocol is not None:
        raise InputError("--gpu and --protocol each choose what to measure. Give one of them.")
    name = protocol if protocol is not None else "gpu" if gpu else "roofs"
    # Only a protocol that is asked for by name may come from the book around this folder.
    book = enclosing_book() if protocol is not None else None
    load_protocol(name, book)
    is_profile = name in PROFILE_PROTOCOLS
    _check_plot(plot, output, is_profile)
    if output is None:
        require_writable(storage.own_run_path(name))
    else:
        require_run_path(output, name)

    document = _run(name, quick, book)
    pinned = _read_pinned(name, book) if protocol is not None else None
    try:
        saved = save_run(document, output)
    finally:
        # A run that the disk has no room for is at least shown.
        (report.print_profile if is_profile else report.print_comparison)(document, pinned)
    for remark in saved.notes:
        note(remark)
    say(f"Saved: {saved.path}")
    if is_profile:
        # Beside a file that the reader named there may be a picture of theirs with the same stem.
        picture = plot or (storage.own_run_path(name) if output else saved.path).with_suffix(".svg")
        report.draw_profile(document, picture)
        say(f"Roofline: {picture}")


def _check_plot(plot: Path | None, output: Path | None, is_profile: bool) -> None:
    from bookkit.figures import require_plot_path

    if plot is None:
        return
    if not is_profile:
        raise InputError("--plot draws a machine's roofs. Leave it out with this protocol.")
    if output is not None and same_file(plot, output):
        raise InputError("--plot and --output name the same file. Give each its own.")
    require_plot_path(plot)


def _run(name: str, quick: bool, book: Book | None) -> dict[str, Any]:
    from bookkit.measure import run_protocol

    try:
        if not err.is_terminal:
            return run_protocol(
                name, quick=quick, book=book, progress=lambda step: err.print(f"timing {step}")
            )
        # A spinner would need a thread of its own, which would disturb the timing.
        from rich.live import Live

        with Live(console=err, auto_refresh=False, transient=True) as live:
            return run_protocol(
                name,
                quick=quick,
                book=book,
                progress=lambda step: live.update(f"Timing {step}", refresh=True),
            )
    except KeyboardInterrupt:
        err.print("Interrupted. Nothing was saved, and any earlier run is untouched.")
        raise click.exceptions.Exit(130) from None


def _read_pinned(name: str, book: Book | None) -> dict[str, Any] | None:
    from bookkit.measure import read_timing_file
    from bookkit.measure.storage import pinned_run_path

    path = pinned_run_path(name, book)
    try:
        return read_timing_file(path) if path else None
    except InputError as error:
        err.print(f"warning: the book's run cannot be shown. {printable(str(error))}")
        return None
