"""`bookkit judge`: a verdict on the reader's own number."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from bookkit.cli.judge_options import with_options
from bookkit.cli.output import note, print_json, text_width
from bookkit.cli.parts import PATH, Command, PanelOption
from bookkit.cli.progress import reading_progress
from bookkit.judge import Report, judge
from bookkit.judge.arguments import share
from bookkit.judge.layout import WIDTH
from bookkit.judge.options import PANELS, SEEN

_INDENTED_RESULTS = 100
_seen = partial(click.option, cls=PanelOption, panel=SEEN)
_answer = partial(click.option, cls=PanelOption, panel="The answer")


@click.command(cls=Command)
@click.argument(
    "file",
    required=False,
    type=PATH,
    help="A table, a benchmark tool's output, or a PyTorch profiler's trace (up to 16 GiB).",
)
@with_options(*PANELS)
@_seen("--match", metavar="TEXT", help="Only benchmarks whose names hold this.")
@_seen("--columns", metavar="m,n,k,time,-", help="Names for a table's columns; - skips one.")
@_answer("--json", "as_json", is_flag=True, help="Print JSON.")
@_answer("--plot", type=PATH, metavar="FILE", help="Draw the roofs: .png, .svg or .pdf.")
@_answer(
    "--min-fraction",
    metavar="0.6",
    help="Exit 1 if a result reaches less than this share of its bound, or beats the bound.",
)
def command(
    file: Path | None,
    match: str | None,
    columns: str | None,
    as_json: bool,
    plot: Path | None,
    min_fraction: str | None,
    **options: Any,
) -> None:
    """Judge a time, a rate or a file against the machine's roofs, and say what explains the gap.

    With no measurement, give the bound.

    \b
    Example:
      bookkit judge --device h100-sxm --kernel gemm --shape 4096 --dtype bf16 --time 200us
    """
    least = None if min_fraction is None else share(min_fraction, "--min-fraction")
    if plot is not None:
        from bookkit.figures import require_plot_path, save

        named = (options[name] for name in ("device", "model"))
        require_plot_path(plot, [file, *(Path(name) for name in named if name)])
    with reading_progress() as progress:
        report = judge(file, match=match, columns=columns, progress=progress, **options)
    if plot is not None:
        save(report.plot(), plot)
        note(f"Wrote {plot}")
    if as_json:
        _print_report_as_json(report)
    else:
        print(report.text(text_width(WIDTH)))
    if least is not None:
        report.require(least)


def _print_report_as_json(report: Report) -> None:
    if len(report.results) <= _INDENTED_RESULTS:
        print_json(report.to_json())
        return
    # One result to a line, so that memory does not grow with the report.
    separator = '{"results": [\n'
    for result in report.results_as_json():
        sys.stdout.write(separator + json.dumps(result, allow_nan=False))
        separator = ",\n"
    rest = json.dumps(report.summary_as_json(), allow_nan=False)
    print("\n]}" if rest == "{}" else f"\n], {rest[1:]}")
