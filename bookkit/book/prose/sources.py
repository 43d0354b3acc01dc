"""Look up what links point to: claims' fields and the catalogue's facts."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from bookkit.book.prose.links import Target
from bookkit.book.prose.report import Problem
from bookkit.devices import Device, device_ids, load_device
from bookkit.errors import BookkitError, ClaimError, InputError, UnknownClaimError
from bookkit.home import Book
from bookkit.registry import Claim, Field, Registry
from bookkit.registry.evaluation import Outcome
from bookkit.registry.findings import evaluate_finding


def devices_of(book: Book) -> Mapping[str, Device]:
    """Return every device that a book may name, by ID."""
    return _load_all(book.device_folders) if book.device_folders else _catalogue()


@cache
def _catalogue() -> Mapping[str, Device]:
    return _load_all(())


def _load_all(own: Sequence[Path]) -> Mapping[str, Device]:
    return {device_id: load_device(device_id, own) for device_id in device_ids(own)}


class Sources:
    """The registry and the catalogue. It notes each claim that the pages use."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.used: dict[str, None] = {}
        self._ids = set(registry.ids())
        self._claims: dict[str, Claim | None] = {}
        self._devices: dict[str, Device] = {}
        self._findings: dict[Target, Outcome | Problem | None] = {}

    def look_up(self, target: Target) -> Field | Problem | None:
        """Return a field, the fault in its address, or None if there is nothing to compare."""
        try:
            if target.scheme == "device":
                return self._fact(target)
            return self._field(target)
        except (UnknownClaimError, InputError) as error:
            known = target.id in self._ids or target.id in self.used or target.id in self._devices
            return Problem("unknown-field" if known else f"unknown-{target.scheme}", str(error))

    def finding(self, target: Target) -> Outcome | Problem | None:
        """Return a finding, evaluated; or its fault; or None if its claim does not verify."""
        if target not in self._findings:
            self._findings[target] = self._finding(target.id, target.finding or "")
        return self._findings[target]

    def _finding(self, claim_id: str, name: str) -> Outcome | Problem | None:
        if isinstance(problem := self.look_up(Target("claim", claim_id)), Problem):
            return problem
        if (claim := self.claim(claim_id)) is None:
            return None
        if name not in claim.findings:
            close = difflib.get_close_matches(name, claim.findings, n=3)
            remedy = f'Add "findings": {{"{name}": "CONDITION"}} to claims/{claim_id}.json.'
            remedy = f"Did you mean {' or '.join(close)}?" if close else remedy
            return Problem("unknown-finding", f'{claim_id} has no finding "{name}". {remedy}')
        try:
            return evaluate_finding(self.registry, claim_id, name)
        except InputError as error:
            return Problem("bad-finding", str(error))

    def fields(self) -> Iterator[tuple[Target, Field]]:
        """Yield every field that a page may bind."""
        for claim_id in self.registry.ids():
            yield from self.fields_of(Target("claim", claim_id))
        self._devices |= devices_of(self.registry.book)
        for device_id in self._devices:
            yield from self.fields_of(Target("device", device_id))

    def fields_of(self, source: Target) -> Iterator[tuple[Target, Field]]:
        """Yield the fields of a claim or a device: none, if it is unknown, faulty or superseded."""
        if source.scheme == "device":
            if not isinstance(self.look_up(source), Problem):
                for name, fact in self._devices[source.id].facts.items():
                    yield Target("device", source.id, name), Field(fact.value, fact.unit)
        elif (claim := self.claim(source.id)) and not claim.successor:
            for path, field in claim.fields().items():
                yield Target("claim", source.id, path), field

    def is_unsound(self, target: Target) -> bool:
        """Say whether a target is a claim that exists and does not verify."""
        is_faulty = target.scheme == "claim" and self.claim(target.id) is None
        return is_faulty and self.look_up(Target("claim", target.id)) is None

    def _fact(self, target: Target) -> Field | None:
        if target.id not in self._devices:
            self._devices[target.id] = self.registry.device(target.id)
        if target.field is None:
            return None
        fact = self._devices[target.id].fact(target.field)
        return Field(fact.value, fact.unit)

    def _field(self, target: Target) -> Field | Problem | None:
        if target.id not in self._ids and target.id not in self.used:
            try:
                self.registry.load(target.id)
            except ClaimError as error:
                return Problem("unknown-claim", str(error))
        self.used[target.id] = None
        claim = self.claim(target.id)
        if claim and claim.successor:
            return Problem(
                "superseded-claim",
                f"{target.id} is superseded. Use {claim.successor}, and reread the sentence.",
            )
        return claim.field(target.field) if claim and target.field is not None else None

    def claim(self, claim_id: str) -> Claim | None:
        """Return None for a faulty claim: that is reported once, under the claim's own file."""
        if claim_id not in self._claims:
            self._claims[claim_id] = None
            with suppress(BookkitError):
                self._claims[claim_id] = self.registry.verify(claim_id)
        return self._claims[claim_id]
