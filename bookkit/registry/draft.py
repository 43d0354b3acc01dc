"""A registry as it would be after a refresh, before anything is written."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from bookkit import files
from bookkit.registry import schema, tree
from bookkit.registry.claim import Claim, Field
from bookkit.registry.claim_files import blaming, claim_file
from bookkit.registry.recompute import Stored
from bookkit.registry.store import Registry


class Change(NamedTuple):
    """A claim that recomputes to something new, with the fields that its file holds."""

    claim_id: str
    before: dict[str, Field]


class Draft(Registry):
    """The claims under `root`, with the unpublished ones among `ids`, or all such, recomputed.

    If any of those cannot be, it raises `ClaimError`.
    """

    def __init__(self, root: Path, ids: Iterable[str] | None = None) -> None:
        super().__init__(root)
        self._chosen = [i for i in (self.ids() if ids is None else ids) if not self.is_published(i)]
        self._require_sound(self._chosen)
        pairs = ((self.read(claim_id), self.verify(claim_id)) for claim_id in self._chosen)
        self.changes = [
            Change(claim["id"], _stored_fields(stored))
            for stored, claim in pairs
            if any(tree.differences(stored, claim.stored()))
        ]

    def save(self) -> None:
        """Write the claims that changed."""
        for claim_id, _ in self.changes:
            files.write_json(self.root / claim_file(claim_id), self.verify(claim_id).stored())

    def _check(self, claim_id: str) -> Claim:
        if claim_id not in self._chosen:
            return super()._check(claim_id)
        stored = self.read(claim_id)
        with blaming(claim_id):
            self._check_history(stored)
            evidence = self._read_evidence(stored)
            fresh = self._recompute(stored, evidence)
        schema.validate(fresh, claim_file(claim_id))
        return self._claim(fresh, evidence)


def _stored_fields(stored: Stored) -> dict[str, Field]:
    """Return the fields of a claim as it was. A new one may hold placeholders, such as null."""
    try:
        return Claim(stored).fields()
    except (TypeError, AttributeError, ValueError):
        return {}
