"""`bookkit cite`."""

from pathlib import Path

import click

from bookkit.cli.output import note, say
from bookkit.cli.parts import Command, book_option
from bookkit.registry import registry_for
from bookkit.registry.cite import Format, citation, read_edition


@click.command(cls=Command)
@click.argument("claim_id", metavar="ID", help="Such as c01-roofline-001.")
@click.option(
    "--format",
    "form",
    type=click.Choice([form.value for form in Format], case_sensitive=False),
    default=Format.BIBTEX.value,
    show_default=True,
    help="The citation's form.",
)
@book_option
def command(claim_id: str, form: str, book: Path | None) -> None:
    """Verify a claim and print its citation."""
    registry = registry_for(claim_id, note, book)
    claim = registry.verify(claim_id)
    if claim.successor:
        note(f"warning: {claim_id} is superseded by {claim.successor}. Cite that instead.")
    elif not registry.is_published(claim_id):
        note(f"warning: {claim_id} is not yet published, so it and its digest may change.")
    say(citation(claim, read_edition(registry.book_of(claim_id).root), Format(form)))
