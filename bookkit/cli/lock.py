"""`bookkit lock`: publish the unlocked claims."""

import click

from bookkit.book.exercises.versions import publish_versions
from bookkit.book.prose.check import check_project
from bookkit.cli.output import out
from bookkit.cli.parts import Command
from bookkit.errors import CheckError
from bookkit.home import book_to_change
from bookkit.registry import Registry


@click.command(cls=Command)
def command() -> None:
    """Publish the unlocked claims. A published ID can be superseded, but never changed."""
    book = book_to_change("lock claims")
    registry = Registry(book.root)
    # A fault in a sentence may be its claim's, which could not be mended afterwards.
    if faults := check_project(book.root, registry=registry).findings:
        raise CheckError("\n".join(["Nothing was published.", *map(str, faults)]))
    published = registry.lock()
    for claim_id in published:
        out.print(claim_id)
    for chapter, version in publish_versions(book).items():
        out.print(f"Exercises of chapter {chapter}, version {version}")
    out.print(f"Claims newly published: {len(published)}.")
