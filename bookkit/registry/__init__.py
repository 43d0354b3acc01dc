"""The claims: load, validate, recompute, refresh and lock them."""

from collections.abc import Callable
from pathlib import Path

from bookkit.book_code import packages
from bookkit.errors import InputError
from bookkit.home import enclosing_book, find_book, packaged_book
from bookkit.registry.claim import Claim, Field
from bookkit.registry.draft import Draft
from bookkit.registry.store import Problem, Registry
from bookkit.registry.table import claim_function

__all__ = [
    "Claim",
    "Draft",
    "Field",
    "Problem",
    "Registry",
    "claim_function",
    "registry_for",
    "verify_claim",
]


def verify_claim(claim_id: str) -> Claim:
    """Return a claim as a read-only mapping, once it and all that it rests on are recomputed.

    Raises `ClaimError`, naming the claim, the field, both values and the remedy.
    """
    return Registry(find_book().root).verify(claim_id)


def registry_for(
    claim_id: str, warn: Callable[[str], object], folder: Path | None = None
) -> Registry:
    """Return the registry for an ID that someone typed: that of `folder`, if one was named.

    An ID of the packaged book never runs the code of the folder that one happens to be in.
    """
    if folder is not None:
        if not folder.is_dir() or (book := enclosing_book(folder)) is None:
            raise InputError(f"{folder} is not in a book. Name the folder that holds claims/.")
        return Registry(book.root)
    here, packaged = Registry(find_book().root), Registry(packaged_book().root)
    if claim_id not in packaged.ids():
        return here
    if claim_id not in here.ids():
        return packaged
    if set(here.book.settings.code) <= set(packaged.book.settings.code) and all(
        package.installed_as for package in packages(here.book)
    ):
        return here
    warn(
        f"warning: this is the packaged book's {claim_id}. {here.root} has a claim of that ID "
        "too: add --book with that folder to verify it, which runs the folder's code."
    )
    return packaged
