"""`bookkit init`: start a paper or a book whose numbers are verified claims."""

import shlex
from pathlib import Path

import click

from bookkit.cli.output import note, say
from bookkit.cli.parts import PATH, Command

_NEXT = """
Next:
  cd {folder}
  pdflatex paper.tex    # the paper, as it stands
  python measure.py     # once you have put your own two functions in it
  bookkit refresh       # recompute the claims, renew the numbers, and check them
  bookkit build         # a site with a page for each claim"""


@click.command(cls=Command)
@click.argument("folder", type=PATH, metavar="DIR", help="A new or empty folder.")
@click.option("--title", help="By default, from the folder's name.")
@click.option("--author", help="As the paper and citations give it.")
def command(folder: Path, title: str | None, author: str | None) -> None:
    """Start a project: a paper whose speed-up, measured now on this machine, is a claim."""
    from bookkit.book.new_project import create_project, requirement

    names, doubts = create_project(folder, title, author)
    for doubt in doubts:
        note(f"warning: the example's {doubt}")
    say(f"Measured an example on this machine, and wrote {folder}:")
    print("\n".join(f"  {name}" for name in names))
    say(_NEXT.format(folder=shlex.quote(str(folder))))
    if requirement() is None:
        note(
            "\nThis bookkit was installed from a local file. For the CI workflow, set the "
            "repository variable BOOKKIT to its git URL, or to a wheel in the repository."
        )
