"""`bookkit build`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeElapsedColumn

from bookkit.cli.output import err, note, say
from bookkit.cli.parts import PATH, Command, chapter_option
from bookkit.errors import CheckError, InputError
from bookkit.home import find_book

if TYPE_CHECKING:
    from bookkit.book.build import Report


@contextmanager
def _progress() -> Iterator["Report"]:
    """Show a bar for each stage on a terminal, and a line for each in a log."""
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    tasks: dict[str, TaskID] = {}
    with Progress(*columns, console=err, disable=not err.is_terminal) as bars:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
                if bars.disable:
                    err.print(f"{stage}...")
            bars.update(tasks[stage], completed=done, total=total)

        yield report


@click.command(cls=Command)
@click.option(
    "--output",
    type=PATH,
    metavar="DIR",
    help="Where the site goes; by default the book's _build/html, or _build/preview.",
)
@click.option("--pdf", is_flag=True, help="Also typeset a PDF; needs XeLaTeX.")
@chapter_option("Preview only this chapter, its exercises and claims.")
@click.option(
    "--no-solutions",
    is_flag=True,
    help="Leave out the exercises' solutions, and the claims that hold their answers.",
)
def command(output: Path | None, pdf: bool, chapters: tuple[str, ...], no_solutions: bool) -> None:
    """Check the book, execute its notebooks and write the site."""
    from bookkit.book.build import build

    book = find_book()
    if output is None:
        if not book.writable:
            raise InputError("The installed book is read-only. Say where to build: --output DIR.")
        output = book.root / "_build" / ("preview" if chapters else "html")
    with _progress() as report:
        result = build(
            book.root, output.expanduser().resolve(), chapters, pdf, report, not no_solutions
        )
    for line in (*result.outside_preview, *result.findings):
        note(str(line))
    for path in filter(None, (result.index, result.pdf)):
        say(str(path))
    if result.findings:
        raise CheckError("The preview is written, but the findings above would stop the book.")
