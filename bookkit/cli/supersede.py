"""`bookkit supersede`: correct a published claim."""

from pathlib import Path

import click

from bookkit.cli.output import say
from bookkit.cli.parts import PATH, Command
from bookkit.cli.refresh import renew, run_notebooks
from bookkit.errors import ClaimError
from bookkit.home import book_to_change


@click.command(cls=Command)
@click.argument("claim_ids", nargs=-1, required=True, metavar="ID...", help="Published claims.")
@click.option(
    "--run", type=PATH, metavar="FILE", help="A new run, in place of the claim's published one."
)
def command(claim_ids: tuple[str, ...], run: Path | None) -> None:
    """Give a published claim a successor, and move all that used it to the new ID."""
    from bookkit.book.prose import documents, pages
    from bookkit.book.prose.check import check_project
    from bookkit.book.supersede import supersede
    from bookkit.cli.check_report import conclude, print_sentences

    root = book_to_change("supersede a claim").root
    outcome = supersede(root, claim_ids, run)
    for old, new in (outcome.runs | outcome.successors).items():
        say(f"{new} supersedes {old}")
    for name in outcome.restored:
        say(f"Restored {name} as it was published")
    try:
        renew(root)
    except ClaimError as error:
        raise ClaimError(
            f"{error}\nThe successors are written. Mend that, and run `bookkit refresh`."
        ) from None
    status = run_notebooks(root, sorted(set(outcome.users) & set(pages.page_paths(root))))

    report, successors = check_project(root), outcome.successors.values()
    uses = [binding for binding in report.bindings if binding.link.target.id in successors]
    print("\nReread the sentences that use it:\n" if uses else "\nNo sentence uses it.")
    print_sentences(uses)
    with_sentences = {root / binding.place.file for binding in uses}
    for heading, paths in (
        ("Also turned to the new ID", [p for p in outcome.users if p not in with_sentences]),
        ("Left with the old ID, outside a link", outcome.mentions),
    ):
        if paths:
            say(f"{heading}: {', '.join(documents.name_of(p, root) for p in paths)}")
    first = outcome.successors[claim_ids[0]]
    print(
        f"To correct it further, edit claims/{first}.json and run `bookkit refresh`. "
        "Then publish with `bookkit lock`."
    )
    conclude(report, status)
