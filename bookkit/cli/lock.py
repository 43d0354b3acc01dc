"""`bookkit lock`: publish the unlocked claims."""

import click

from bookkit.book.exercises.versions import publish_versions
from bookkit.book.prose.check import check_book
from bookkit.cli.output import out
from bookkit.cli.parts import Command
from bookkit.errors import CheckError
from bookkit.home import find_book
from bookkit.registry import Registry


@click.command(cls=Command)
def command() -> None:
    """Publish the unlocked claims. A published ID can be superseded, but never changed."""
    book = find_book()
    book.require_writable("lock claims")
    registry = Registry(book.root)
    # The prose check also reads each claim's statement, which could not be mended afterwards.
    findings = check_book(book.root, registry=registry).findings
    held = ("claims/", "measurements/", "references.bib")
    faults = [str(f) for f in findings if f.file.startswith(held)]
    if faults:
        raise CheckError("\n".join(["Nothing was published.", *faults]))
    published = registry.lock()
    for claim_id in published:
        out.print(claim_id)
    for chapter, version in publish_versions(book).items():
        out.print(f"Exercises of chapter {chapter}, version {version}")
    out.print(f"Claims newly published: {len(published)}.")
