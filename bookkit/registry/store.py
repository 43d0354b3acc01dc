"""The registry of one book: its claims, how they rest on each other, and their lock."""

import difflib
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bookkit.errors import ClaimError, InputError, UnknownClaimError
from bookkit.home import Book
from bookkit.registry import schema, tree
from bookkit.registry.claim import Claim, claim_digest
from bookkit.registry.claim_files import ClaimFiles, blaming, claim_file
from bookkit.registry.counts import impossible_counts
from bookkit.registry.evidence import Evidence, read_evidence
from bookkit.registry.lock import LOCK_FILE, append_to_lock, breaches, read_lock
from bookkit.registry.recompute import (
    Reference,
    Sources,
    Stored,
    recompute,
    references,
    without_new_results,
)
from bookkit.registry.table import Functions

if TYPE_CHECKING:
    from bookkit.devices import Device

_DIFFERENCES_SHOWN = 3


class Problem(NamedTuple):
    """A fault in the registry. `file` is relative to the book's root."""

    file: str
    claim_id: str | None
    message: str


class Registry:
    """The claims under `root`, with those of the packaged book behind them.

    Each is read and verified once, when first asked for, by the book that it belongs to.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.book = Book(root)
        self._files = ClaimFiles(root)
        self._verified: dict[str, Claim | ClaimError] = {}
        self._evidence: dict[str, Evidence] = {}
        self._path: list[str] = []

    @cached_property
    def library(self) -> "Registry | None":
        """The packaged book's registry, unless this is it."""
        return Registry(book.root) if (book := self.book.library) else None

    @cached_property
    def _functions(self) -> Functions:
        return Functions(self.book)

    @cached_property
    def locked(self) -> Mapping[str, str]:
        """The digest of each published ID."""
        return read_lock(self.root)

    def ids(self) -> list[str]:
        """Return the book's own IDs, sorted."""
        return list(self._files.paths)

    def owner(self, claim_id: str) -> "Registry":
        """Return the registry that an ID belongs to: this one, or the library."""
        if claim_id in self._files or not (self.library and claim_id in self.library._files):
            return self
        # A published claim that has gone missing is a fault, which the library must not cover.
        was_own = (self.root / LOCK_FILE).is_file() and claim_id in self.locked
        return self if was_own else self.library

    def book_of(self, claim_id: str) -> Book:
        return self.owner(claim_id).book

    def is_published(self, claim_id: str) -> bool:
        return claim_id in self.owner(claim_id).locked

    def device(self, device_id: str) -> "Device":
        """Return one of the book's own devices, or the catalogue's."""
        from bookkit.devices import load_device

        return load_device(device_id, self.book.device_folders)

    def read(self, claim_id: str) -> dict[str, Any]:
        """Return a claim as stored, which may still lack what `refresh` fills in."""
        owner = self.owner(claim_id)
        if claim_id not in owner._files:
            raise owner._unknown(claim_id)
        return owner._files.read(claim_id)

    def load(self, claim_id: str) -> dict[str, Any]:
        """Return a claim as stored, valid against the schema but not recomputed."""
        stored = self.read(claim_id)
        schema.validate(stored, claim_file(claim_id))
        return stored

    def verify(self, claim_id: str) -> Claim:
        """Return a claim once it, and all that it rests on, follow from their inputs."""
        if (owner := self.owner(claim_id)) is not self:
            return owner.verify(claim_id)
        if claim_id in self._path:
            cycle = " → ".join([*self._path[self._path.index(claim_id) :], claim_id])
            raise ClaimError(
                f"claims rest on each other in a cycle: {cycle}. Remove one reference."
            )
        if claim_id not in self._verified:
            self._path.append(claim_id)
            try:
                self._verified[claim_id] = self._check(claim_id)
            except ClaimError as error:
                self._verified[claim_id] = error
            finally:
                self._path.pop()
        outcome = self._verified[claim_id]
        if isinstance(outcome, ClaimError):
            raise outcome
        return outcome

    def digest(self, claim_id: str) -> str:
        return self.verify(claim_id).digest

    def dependencies(self, claim_id: str) -> list[str]:
        """Return the claims to which a claim's inputs refer."""
        found = references(self.verify(claim_id))
        return list(dict.fromkeys(ref.target for ref in found if ref.scheme == "claim"))

    def related(self, ids: Iterable[str]) -> set[str]:
        """Return some claims with all that they rest on, supersede or are superseded by."""
        waiting, found = list(ids), set()
        while waiting:
            if (claim_id := waiting.pop()) not in found:
                found.add(claim_id)
                claim = self.verify(claim_id)
                waiting += self.dependencies(claim_id)
                waiting += filter(None, (claim.successor, claim.get("supersedes")))
        return found

    def successor(self, claim_id: str) -> str | None:
        """Return the ID that supersedes a published one."""
        owner = self.owner(claim_id)
        return owner._files.successors.get(claim_id) if claim_id in owner.locked else None

    def problems(self, ids: Iterable[str] | None = None) -> list[Problem]:
        """Return every fault in the given claims, or in all of them and the lock."""
        try:
            published = self.locked
        except ClaimError as error:
            return [Problem(LOCK_FILE, None, str(error))]
        found = []
        for claim_id in {**self._files.paths, **published} if ids is None else ids:
            try:
                self.verify(claim_id)
            except ClaimError as error:
                found.append(Problem(claim_file(claim_id), claim_id, str(error)))
        return found

    def lock(self) -> list[str]:
        """Publish every unlocked claim, if the whole registry verifies. Return the new IDs."""
        self._require_sound()
        new = {i: self.digest(i) for i in self.ids() if i not in self.locked}
        if found := [each.message for each in breaches(self.root, self.ids()) if each.is_new]:
            raise ClaimError("\n".join(f"{LOCK_FILE}: {message}" for message in found))
        if new:
            append_to_lock(self.root, new)
            self.locked = read_lock(self.root)
        return list(new)

    def _require_sound(self, ids: Iterable[str] | None = None) -> None:
        if problems := self.problems(ids):
            raise ClaimError("\n".join(problem.message for problem in problems))

    def _unknown(self, claim_id: str) -> ClaimError:
        if claim_id in self.locked:
            return ClaimError(
                f"{claim_file(claim_id)} is missing, and a published ID must always resolve. "
                "Restore it from version control."
            )
        known = {*self.ids(), *(self.library.ids() if self.library else ())}
        close = difflib.get_close_matches(str(claim_id), known, n=3, cutoff=0.7)
        remedy = f"Did you mean {' or '.join(close)}?" if close else "`bookkit show` lists them."
        return UnknownClaimError(f"No claim in claims/ has the ID {claim_id!r}. {remedy}")

    def _check(self, claim_id: str) -> Claim:
        stored, successor = self.load(claim_id), self.successor(claim_id)
        with blaming(claim_id):
            self._check_history(stored)
            evidence = self._read_evidence(stored)
            self._check_hashes(stored, evidence)
            fresh = stored if successor else self._recompute(stored, evidence)
        if claim_id in self.locked and not successor:
            fresh = without_new_results(fresh, stored)
        if found := list(tree.differences(stored, fresh)):
            raise ClaimError(self._describe_drift(claim_id, found))
        return self._claim(stored, evidence, successor)

    def _recompute(self, stored: Stored, evidence: Mapping[str, Evidence]) -> dict[str, Any]:
        fresh = recompute(stored, evidence, Sources(self._live, self.device, self._functions))
        if stored["id"] not in self.locked and (cause := next(impossible_counts(fresh), None)):
            raise InputError(cause)
        return fresh

    def _claim(
        self, stored: Stored, evidence: Mapping[str, Evidence], successor: str | None = None
    ) -> Claim:
        data = {key: item.content for key, item in evidence.items()}
        # What a superseded claim rests on may have changed or gone, so it is not followed.
        rests_on = [] if successor else references(stored)
        return Claim(stored, data, self._devices(stored, rests_on), successor)

    def _check_history(self, stored: Stored) -> None:
        claim_id, old = stored["id"], stored.get("supersedes")
        published = self.locked.get(claim_id)
        if published is not None and (digest := claim_digest(stored)) != published:
            raise InputError(
                f"this published ID has new content (digest {digest[:12]}, locked as "
                f"{published[:12]}). Restore the file, or {self._remedy(claim_id)}."
            )
        if old is None:
            return
        if str(old) not in self.locked or old == claim_id:
            raise InputError(
                f"it supersedes {old}, which is not another published claim. "
                "Correct an unpublished claim in place, or mend the ID."
            )
        if (first := self._files.successors[old]) != claim_id:
            raise InputError(f"{first} already supersedes {old}. Supersede {first} instead.")

    def _read_evidence(self, stored: Stored) -> dict[str, Evidence]:
        names = {
            key: str(entry["file"]) for key, entry in stored["inputs"].items() if "file" in entry
        }
        for name in names.values():
            if name not in self._evidence:
                self._evidence[name] = read_evidence(self.root, name)
        return {key: self._evidence[name] for key, name in names.items()}

    def _check_hashes(self, stored: Stored, evidence: Mapping[str, Evidence]) -> None:
        for key, found in evidence.items():
            if found.sha256 != (entry := stored["inputs"][key])["sha256"]:
                raise InputError(
                    f"{entry['file']} has been altered (SHA-256 {found.sha256[:12]}, stored "
                    f"{entry['sha256'][:12]}). Restore it from version control. If it is a new "
                    f"run, {self._remedy(stored['id'])}."
                )

    def _live(self, claim_id: str) -> Claim:
        claim = self.verify(claim_id)
        if claim.successor:
            raise InputError(
                f"it rests on {claim_id}, which is superseded. Refer to {claim.successor}, "
                "in a new claim if this one is published."
            )
        return claim

    def _devices(self, stored: Stored, rests_on: Iterable[Reference]) -> tuple[str, ...]:
        if "measurement_contract" in stored:
            return (str(stored["measurement_contract"]["device"] or "device not stated"),)
        names: list[str] = []
        for scheme, target, _ in rests_on:
            names += (
                self.verify(target).devices if scheme == "claim" else [self.device(target).name]
            )
        return tuple(dict.fromkeys(names))

    def _remedy(self, claim_id: str) -> str:
        command = f"supersede {claim_id}" if claim_id in self.locked else "refresh"
        return f"run `bookkit {command}`"

    def _describe_drift(self, claim_id: str, found: list[tuple[str, Any, Any]]) -> str:
        shown = [
            f"{path} is stored as {stored!r:.80} but recomputes to {fresh!r:.80}"
            for path, stored, fresh in found[:_DIFFERENCES_SHOWN]
        ]
        if len(found) > len(shown):
            shown.append(f"{len(found) - len(shown)} more fields differ")
        return (
            f"{claim_file(claim_id)}: {'; '.join(shown)}. "
            f"Undo the change or, if it is intended, {self._remedy(claim_id)}."
        )
