"""`bookkit compare`: is the change real, and how much is left to gain?"""

from functools import partial
from pathlib import Path
from typing import Any

import click

from bookkit.cli.judge_options import with_options
from bookkit.cli.output import note, print_json, text_width
from bookkit.cli.parts import PATH, Command, PanelOption
from bookkit.cli.progress import reading_progress
from bookkit.compare import compare
from bookkit.errors import InputError
from bookkit.judge.layout import WIDTH
from bookkit.judge.options import KERNEL, MODEL, ROOFS, WORK

_sides = partial(click.option, cls=PanelOption, panel="The two sides")
_gate = partial(click.option, cls=PanelOption, panel="The gate")
_answer = partial(click.option, cls=PanelOption, panel="The answer")


@click.command(cls=Command)
@click.argument(
    "before",
    type=PATH,
    help="Any file that `judge` reads, a list of times, or a folder with a file for each run.",
)
@click.argument(
    "after", required=False, type=PATH, help="Likewise. Leave it out if BEFORE holds both."
)
@_sides(
    "--paired/--unpaired",
    default=None,
    help="The sides took turns: pair their runs, or samples, in order. Default: as the files say.",
)
@_sides("--match", metavar="TEXT", help="Only benchmarks whose names hold this.")
@_sides("--rename", multiple=True, metavar="OLD=NEW", help="Replace text in BEFORE's names.")
@_sides("--columns", metavar="name,time_ms,-", help="Names for a table's columns; - skips one.")
@_gate("--max-slowdown", metavar="5%", help="Exit 1 if a slowdown beyond this is established.")
@_gate("--allow-missing", is_flag=True, help="Pass though AFTER lacks a benchmark.")
@_answer(
    "--margin",
    default="2%",
    metavar="2%",
    help="A ratio whose interval is within this of 1 is 'same'. Default: 2%.",
)
@_answer("--json", "as_json", is_flag=True, help="Print JSON.")
@_answer("--markdown", is_flag=True, help="Print a table for a pull request.")
@_answer("--plot", type=PATH, metavar="FILE", help="Draw samples and intervals: .png, .svg, .pdf.")
@with_options(ROOFS, WORK, KERNEL, MODEL)
def command(
    before: Path,
    after: Path | None,
    as_json: bool,
    markdown: bool,
    plot: Path | None,
    **options: Any,
) -> None:
    """Say whether a change in time is real: a ratio, its interval and a verdict for each benchmark.

    \b
    Example:
      bookkit compare before.json after.json --max-slowdown 5%
    """
    if as_json and markdown:
        raise InputError("Give either --json or --markdown.")
    if plot is not None:
        from bookkit.figures import require_plot_path, save

        require_plot_path(plot, (before, after))
    with reading_progress() as progress:
        report = compare(before, after, progress=progress, **options)
    if plot is not None:
        save(report.plot(), plot)
        note(f"Wrote {plot}")
    if as_json:
        print_json(report.to_json())
    elif markdown:
        print(report.markdown())
    else:
        print(report.text(text_width(WIDTH)))
    if report.gate is not None:
        report.require()
