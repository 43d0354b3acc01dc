"""`bookkit lab`: the reader's own copy of the exercises, opened in JupyterLab."""

import os
import sys
from pathlib import Path

import click

from bookkit.cli.output import err, say
from bookkit.cli.parts import PATH, Command
from bookkit.home import find_book


@click.command(cls=Command)
@click.argument(
    "folder",
    type=PATH,
    required=False,
    metavar="[DIR]",
    help="Where your notebooks are kept. By default my-exercises, or the one that you are in.",
)
@click.option(
    "--open/--no-open", "open_lab", default=True, help="Start JupyterLab after writing them."
)
@click.option(
    "--jupyter",
    multiple=True,
    metavar="OPTION",
    help="Pass an option on, as in --jupyter=--port=9000.",
)
def command(folder: Path | None, open_lab: bool, jupyter: tuple[str, ...]) -> None:
    """Write your own copy of the exercises, and open it in JupyterLab. Never overwrites a file."""
    from bookkit.book.exercises.copies import readers_folder, write_copies

    folder = readers_folder(folder)
    shelves = find_book().shelves
    book = next((b for b in shelves if (b.root / "chapters/exercises").is_dir()), shelves[-1])
    deliveries = write_copies(book.root, folder)
    for delivery in deliveries:
        line = f"{'wrote' if delivery.is_new else 'kept '} {delivery.path}"
        if delivery.beside:
            line += f" (the book's version differs from {delivery.beside.name}, which is untouched)"
        say(line)
    if not open_lab:
        return
    err.print(
        "Starting JupyterLab. Save your notebook there before you press Ctrl+C here to stop it."
    )
    first_page = f"--LabApp.default_url=/lab/tree/{deliveries[0].path.name}"
    # JupyterLab takes over the process, so that it alone answers Ctrl+C.
    os.chdir(folder)
    # Without -P, a reader's own random.py or statistics.py there would replace Python's.
    os.execv(sys.executable, [sys.executable, "-P", "-m", "jupyterlab", first_page, *jupyter])
