"""What a new run may replace: only an unpublished run of its own kind, and a profile is kept."""

import itertools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bookkit import files
from bookkit.errors import InputError
from bookkit.formats.timing_file import find_problem
from bookkit.measure.probes import PROFILE_PROTOCOLS


def write_timing_file(path: Path | str, document: Mapping[str, Any]) -> Path | None:
    """Write a timing file in one step, over nothing but an unpublished run of the same protocol.

    A profile that it replaces is kept beside it, and the copy's path is returned.
    """
    path = Path(path)
    if problem := find_problem(document):
        raise InputError(f"{path} was not written: {problem}.")
    require_run_path(path, document["protocol"])
    kept = None
    if document["protocol"] in PROFILE_PROTOCOLS and path.is_file() and path.stat().st_size:
        kept = unused_name(path, str(files.read_json(path).get("date")))
        files.write_bytes(kept, files.read_bytes(path))
    files.write_json(path, document)
    return kept


def unused_name(path: Path, label: str) -> Path:
    """A path beside this one that nothing has yet, such as `roofs.2026-01-31.json`."""
    label = re.sub(r"[^\w-]", "", label)[:32]
    labels = itertools.chain([label], (f"{label}-{number}" for number in itertools.count(2)))
    names = (path.with_name(f"{path.stem}.{each}{path.suffix}") for each in labels)
    return next(name for name in names if not (name.exists() or name.is_symlink()))


def require_run_path(path: Path, protocol: str) -> None:
    """Refuse a place for a timing file that holds anything but a draft of the same protocol."""
    _require_draft(path, f"a run of {protocol!r}", {"kind": "timing", "protocol": protocol})


def require_counts_path(path: Path, command: str) -> None:
    """Refuse a place for a counts file that holds anything but a draft of the same simulation."""
    _require_draft(path, f"the counts of `{command}`", {"kind": "counts", "command": command})


def _require_draft(path: Path, name: str, stated: Mapping[str, Any]) -> None:
    def matches(data: bytes) -> bool:
        document = files.parse_json(files.decode(data), str(path))
        return isinstance(document, dict) and all(document.get(k) == v for k, v in stated.items())

    files.require_replaceable(path, files.FileKind(name, matches))
    if claim_id := published_by(path):
        raise InputError(
            f"{path} is published, so it was left as it is. Save the new run under another "
            f"name, and give it to `bookkit supersede {claim_id} --run FILE`."
        )


def published_by(path: Path) -> str | None:
    """The claim to supersede, if a locked one rests on this file in whichever book holds it."""
    if not path.is_file():
        return None
    for root in path.resolve().parents:
        lock = root / "claims" / "lock.json"
        if not (
            lock.is_file() and path.resolve().is_relative_to((root / "measurements").resolve())
        ):
            continue
        locked = _members(files.read_json(lock), "claims")
        paths = sorted(c for c in lock.parent.rglob("*.json") if c.stem in locked)
        claims = {c.stem: files.read_json(c) for c in paths}
        for claim_id, claim in claims.items():
            for entry in _members(claim, "inputs").values():
                name = entry.get("file") if isinstance(entry, dict) else None
                if isinstance(name, str) and files.same_file(root / name, path):
                    return _latest(claim_id, claims)
    return None


def _latest(claim_id: str, claims: Mapping[str, object]) -> str:
    successors = {str(c.get("supersedes")): i for i, c in claims.items() if isinstance(c, dict)}
    while claim_id in successors:
        claim_id = successors.pop(claim_id)
    return claim_id


def _members(document: object, key: str) -> dict[str, Any]:
    members = document.get(key) if isinstance(document, dict) else None
    return members if isinstance(members, dict) else {}
