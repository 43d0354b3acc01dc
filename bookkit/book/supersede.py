"""Correct published claims: give them successors, and turn all that used them to those."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from bookkit import files
from bookkit.book.prose import pages
from bookkit.book.renaming import rename_in_files, renamed
from bookkit.errors import InputError
from bookkit.formats.timing_file import find_problem
from bookkit.registry import Registry
from bookkit.registry.claim import claim_digest
from bookkit.registry.claim_files import claim_file
from bookkit.registry.evidence import FOLDER, read_evidence
from bookkit.registry.history import recent_versions

_Stored = dict[str, Any]


@dataclass
class Outcome:
    """What `supersede` did. Files are named from the project's root."""

    successors: dict[str, str] = field(default_factory=dict)
    #: The file of each new run, by that of the run which it replaces.
    runs: dict[str, str] = field(default_factory=dict)
    #: Published files that had been changed in place, and now have their published content again.
    restored: list[str] = field(default_factory=list)
    #: The files that name a successor.
    users: list[Path] = field(default_factory=list)
    #: The files that still name an old ID outside a link, as a citation rightly does.
    mentions: list[Path] = field(default_factory=list)


def supersede(root: Path, claim_ids: Sequence[str], run: Path | None = None) -> Outcome:
    """Supersede claims, all that share a replaced run with them, and all that rest on those.

    Each successor keeps the old results, from which `refresh` renews the prose. Nothing is written
    until all is planned, and the same call finishes one that was interrupted.
    """
    plan = _Plan(root)
    for claim_id in claim_ids:
        plan.require_supersedable(claim_id)
    plan.replace_runs(claim_ids, run)
    plan.add_successors(claim_ids)
    plan.write()
    outcome = plan.outcome
    for path, named in rename_in_files(root, plan.pending):
        if not named.isdisjoint(outcome.successors.values()):
            outcome.users.append(path)
        if not named.isdisjoint(outcome.successors):
            outcome.mentions.append(path)
    return outcome


class _Plan:
    def __init__(self, root: Path) -> None:
        self.root, self.outcome = root, Outcome()
        self._registry = Registry(root)
        self._locked = self._registry.locked
        self._stored = {i: self._registry.read(i) for i in self._registry.ids()}
        self._successors = {
            str(claim["supersedes"]): i
            for i, claim in self._stored.items()
            if "supersedes" in claim
        }
        #: Each old ID whose successor is not yet published.
        self.pending = {
            old: new for old, new in self._successors.items() if new not in self._locked
        }
        self._copies: dict[str, bytes] = {}
        self._claims: dict[str, _Stored] = {}
        self._restores: dict[str, bytes] = {}

    def require_supersedable(self, claim_id: str) -> None:
        if claim_id not in self._stored:
            self._registry.verify(claim_id)  # Raises for an ID that no book has.
            raise InputError(
                f"{claim_id} is the packaged book's. Only its own book can correct it."
            )
        if claim_id not in self._locked:
            raise InputError(
                f"{claim_id} is not published, so it needs no successor. Correct "
                f"{claim_file(claim_id)} or its run in place, and run `bookkit refresh`."
            )
        if (later := self._successors.get(claim_id)) in self._locked:
            raise InputError(f"{later} already supersedes {claim_id}. Supersede that instead.")

    def replace_runs(self, claim_ids: Sequence[str], run: Path | None) -> None:
        """Take the new run from `run`, or from a published run's file that it has overwritten."""
        published = {
            entry["file"]: entry.get("sha256")
            for claim_id in claim_ids
            for entry in self._stored[claim_id]["inputs"].values()
            if "file" in entry
        }
        found = {name: read_evidence(self.root, name) for name in published}
        for name, evidence in found.items():
            if evidence.sha256 != published[name] and published[name]:
                self._restore(name, published[name], "Then give the new run as --run FILE.")
                self._add_run(name, self.root / name)
        if run is None or any(files.same_file(run, self.root / name) for name in self._restores):
            return
        if self._restores:
            raise InputError(
                f"{min(self._restores)} holds a new run, and --run names another. Restore that "
                "file, or leave out --run."
            )
        new = files.read_json(run)
        if pages.dig(new, "kind") != "counts" and (problem := find_problem(new)):
            raise InputError(f"{run}: {problem}. Give a run that bookkit wrote.")
        alike = [name for name, old in found.items() if _same_experiment(old.content, new)]
        if len(alike) != 1:
            raise InputError(
                f"{run} must repeat one run of {' and '.join(claim_ids)}, and it repeats "
                f"{len(alike)} (of {', '.join(found) or 'none'}). Name the claim that holds it."
            )
        if files.digest(new) == published[alike[0]]:
            raise InputError(f"{run} is the published run itself. Measure again, into a new file.")
        self._add_run(alike[0], run)

    def _add_run(self, old: str, source: Path) -> None:
        """Keep a run that is under measurements/ already, or else copy it there."""
        digest = files.digest(files.read_json(source))
        for path in sorted((self.root / FOLDER).rglob("*.json")):
            name = path.relative_to(self.root).as_posix()
            with suppress(InputError):
                if name != old and files.digest(files.read_json(path)) == digest:
                    self.outcome.runs[old] = name
                    return
        names = (f"{name}.json" for name in _serials(old.removesuffix(".json")))
        name = next(n for n in names if n not in self._copies and not (self.root / n).exists())
        self.outcome.runs[old], self._copies[name] = name, files.read_bytes(source)

    def add_successors(self, claim_ids: Sequence[str]) -> None:
        found = self.outcome.successors
        live = [i for i in self._stored if self._successors.get(i) not in self._locked]
        waiting = [*claim_ids, *(i for i in live if self._uses(i) & set(self.outcome.runs))]
        for old in waiting:
            if old in self._locked and old not in found:
                taken = {*self._stored, *self._locked, *found.values()}
                found[old] = self.pending.get(old) or next(
                    i for i in _serials(old) if i not in taken
                )
                waiting += [i for i in live if old in self._uses(i)]
        self.pending |= found
        for claim_id, claim in self._stored.items():
            # A published claim's findings may name another's fields, and are free to change.
            turn = self._findings_turned if claim_id in self._locked else self._turned
            if claim_id in live and claim_id not in self.pending and turn(claim) != claim:
                self._claims[claim_id] = turn(claim)
        for old, new in found.items():
            self._add_successor(old, new)

    def _add_successor(self, old: str, new: str) -> None:
        claim = self._turned(self._stored[old]) | {"id": new, "supersedes": old}
        if new not in self._stored:
            self._claims[new] = claim
        if claim_digest(self._stored[old]) == self._locked[old]:
            return
        # The correction was made in place, and moves to the successor.
        if self._stored.get(new, claim) != claim:
            raise InputError(
                f"{claim_file(old)} has been edited, and so has its successor. Restore it from "
                f"version control, and make the correction in {claim_file(new)}."
            )
        self._restore(claim_file(old), self._locked[old], "Then correct the successor.")

    def _uses(self, claim_id: str) -> set[str]:
        """Return the files and the claims on which a claim rests."""
        entries = self._stored[claim_id]["inputs"].values()
        names = (str(entry.get("file") or entry.get("ref")) for entry in entries)
        return {name.removeprefix("claim:").partition("#")[0] for name in names}

    def _turned(self, claim: _Stored) -> _Stored:
        inputs = {name: dict(entry) for name, entry in claim["inputs"].items()}
        for name, entry in inputs.items():
            if "ref" in entry:
                entry["ref"] = renamed(str(entry["ref"]), self.pending)
            elif "file" in entry:
                # A successor may name a run that an earlier call gave it, and this one replaces.
                before = pages.dig(
                    self._stored, claim.get("supersedes", ""), "inputs", name, "file"
                )
                runs = self.outcome.runs
                entry["file"] = runs.get(entry["file"]) or runs.get(before) or entry["file"]
        return self._findings_turned(claim) | {"inputs": inputs}

    def _findings_turned(self, claim: _Stored) -> _Stored:
        if not isinstance(found := claim.get("findings"), dict):
            return claim
        turned = {name: renamed(str(condition), self.pending) for name, condition in found.items()}
        return claim | {"findings": turned}

    def _restore(self, name: str, digest: str, advice: str) -> None:
        for data in recent_versions(self.root, name):
            with suppress(InputError):
                stored = files.parse_json(files.decode(data), name)
                if isinstance(stored, dict) and digest in (
                    files.digest(stored),
                    claim_digest(stored),
                ):
                    self._restores[name] = data
                    return
        raise InputError(
            f"{name} is published and has been changed, and git has no copy of what it held. "
            f"Nothing was written. Move it away, and restore the published file. {advice}"
        )

    def write(self) -> None:
        """A changed file is restored last, when what it held is safe elsewhere."""
        for name, data in self._copies.items():
            files.write_bytes(self.root / name, data)
        for claim_id, claim in self._claims.items():
            files.write_json(self.root / claim_file(claim_id), claim)
        for name, data in self._restores.items():
            files.write_bytes(self.root / name, data)
        self.outcome.restored = list(self._restores)


def _serials(name: str) -> Iterator[str]:
    """Yield the names that follow one such as c03-ridge-001 or measurements/roofs."""
    match = re.fullmatch(r"(.*)-(\d{3})", name)
    stem, last = (match[1], int(match[2])) if match else (name, 1)
    return (f"{stem}-{serial:03}" for serial in count(last + 1))


def _same_experiment(old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    if "counts" in (old["kind"], new["kind"]):
        return all(old.get(key) == new.get(key) for key in ("kind", "command"))
    return bool(old["protocol"] == new["protocol"] or set(old["series"]) == set(new["series"]))
