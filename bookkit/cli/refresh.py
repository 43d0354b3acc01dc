"""`bookkit refresh`: bring claims, bound numbers and stored outputs up to date."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from bookkit.cli.output import note, say
from bookkit.cli.parts import Command, chapter_option
from bookkit.errors import BookkitError
from bookkit.home import book_to_change


@click.command(cls=Command)
@chapter_option("Only this chapter, its exercises and claims.")
def command(chapters: tuple[str, ...]) -> None:
    """Recompute unlocked claims, renew bound numbers and macros, and run the notebooks."""
    from bookkit.book.prose import pages
    from bookkit.book.prose.check import check_project
    from bookkit.cli.check_report import conclude

    book = book_to_change("refresh the book")
    numbers = pages.chapter_numbers(book.root, chapters)
    renew(book.root, numbers)
    status = run_notebooks(book.root, pages.page_paths(book.root, numbers))
    conclude(check_project(book.root, numbers), status)


def renew(root: Path, chapters: Sequence[str] = ()) -> None:
    """Recompute the claims, and print each sentence as it changes."""
    from bookkit.book.refresh import ChangedSentence, refresh_numbers

    def tell(sentence: ChangedSentence) -> None:
        say(f"{sentence.place}\n  - {sentence.before}\n  + {sentence.after}")

    for claim_id in refresh_numbers(root, chapters, tell):
        print(f"Recomputed {claim_id}")


def run_notebooks(root: Path, paths: Iterable[Path]) -> int:
    """Run the notebooks among `paths`, store their outputs, and return an exit status."""
    status = 0
    for path in (path for path in paths if path.suffix == ".ipynb"):
        from bookkit.book.execute import execute_notebook
        from bookkit.book.refresh import changed_outputs, printed_by_cell

        name = path.relative_to(root).as_posix()
        note(f"Running {name}")
        try:
            before = printed_by_cell(path)
            if execute_notebook(path):
                say(f"Stored new outputs in {name}")
                for cell, lines in changed_outputs(before, printed_by_cell(path)):
                    heading = f"{name}, cell {cell} prints something new. Reread the prose by it."
                    say("\n  ".join([heading, *lines]))
        except BookkitError as error:
            note(f"error: {str(error).replace(str(path), name)}")
            status = max(status, error.exit_status)
    return status
