"""`bookkit export`: the registry's numbers, in a form that a paper can include."""

from pathlib import Path

import click

from bookkit import files
from bookkit.cli.output import say
from bookkit.cli.parts import PATH, Command
from bookkit.home import enclosing_book, find_book


@click.command(cls=Command)
@click.option(
    "--format",
    type=click.Choice(["latex"], case_sensitive=False),
    default="latex",
    show_default=True,
    expose_value=False,
    help="The export's form.",
)
@click.option(
    "--output", type=PATH, metavar="FILE", help="By default the project's claims.tex; - prints it."
)
def command(output: Path | None) -> None:
    """Write LaTeX macros, so that a paper takes its numbers from the claims."""
    from bookkit.book.export import MACRO_FILE, export_latex
    from bookkit.book.prose import macros
    from bookkit.registry import Registry

    project = enclosing_book()
    folder = project.root if project else Path.cwd()
    text = export_latex(folder, Registry(find_book().root))
    if output == Path("-"):
        print(text, end="")
        return
    paths = [output] if output else list(macros.files_under(folder))
    for path in paths or [folder / macros.DEFAULT_NAME]:
        files.require_replaceable(path, MACRO_FILE)
        files.write_text(path, text)
        say(str(path))
