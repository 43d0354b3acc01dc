"""The lock: the digest of each published claim. Entries are appended and never changed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from bookkit import files
from bookkit.errors import ClaimError, InputError
from bookkit.registry.history import git, version_at
from bookkit.registry.schema import require_format

LOCK_FILE = "claims/lock.json"
_SEAL_LENGTH = 8
_ENTRY = re.compile(r'"([^"\s]+)"\s*:\s*"([0-9a-f]{64})"')


class Breach(NamedTuple):
    """A published entry that is gone or changed. An old one is known only to git's history."""

    message: str
    is_new: bool


def read_lock(root: Path) -> dict[str, str]:
    """Return the digest of each published ID."""
    if not (root / LOCK_FILE).exists():
        raise ClaimError(f"{LOCK_FILE} is missing. Restore it from version control.")
    try:
        stored = files.read_json(root / LOCK_FILE)
    except InputError as error:
        raise ClaimError(str(error)) from None
    require_format(stored, LOCK_FILE)
    entries = stored.get("claims")
    if not isinstance(entries, dict) or not all(
        re.fullmatch("[0-9a-f]{64}", str(digest)) for digest in entries.values()
    ):
        raise ClaimError(
            f'{LOCK_FILE}: "claims" must map each ID to a SHA-256 digest. '
            "Restore it from version control."
        )
    return entries


def append_to_lock(root: Path, digests: Mapping[str, str]) -> None:
    """Publish IDs, and seal every entry. One that is already in the lock keeps its entry."""
    entries, stored = read_lock(root), files.read_json(root / LOCK_FILE)
    for claim_id, digest in digests.items():
        entries.setdefault(claim_id, digest)
    seals = sorted({*_seals(stored), *(_seal(*entry) for entry in entries.items())})
    files.write_json(root / LOCK_FILE, stored | {"claims": entries, "seals": seals})


def breaches(root: Path, ids: Iterable[str] = ()) -> Iterator[Breach]:
    """Yield each entry that the seals or git remember, and the lock has lost or changed.

    `ids` are the book's claims, which give a broken seal its name.
    """
    entries, stored = read_lock(root), files.read_json(root / LOCK_FILE)
    broken = set(_seals(stored)) - {_seal(*entry) for entry in entries.items()}
    first, committed = _history(root, str(stored.get("since", "")))
    names = {_seal(name, "")[:_SEAL_LENGTH]: name for name in (*ids, *entries, *first)}
    found = {names.get(seal[:_SEAL_LENGTH], f"the claim sealed as {seal}"): True for seal in broken}
    for claim_id, digest in first.items():
        if entries.get(claim_id) != digest:
            found.setdefault(claim_id, entries.get(claim_id) != committed.get(claim_id))
    for name, is_new in sorted(found.items()):
        was = f" as {first[name][:12]}" if name in first else ""
        fate = "now has another digest" if name in entries else "has been deleted"
        message = (
            f"The entry of {name}, published{was}, {fate}. Restore the entry and the claim from "
            "version control, and correct the claim with `bookkit supersede`."
        )
        yield Breach(message, is_new)


def _seal(claim_id: str, digest: str) -> str:
    return files.digest(claim_id)[:_SEAL_LENGTH] + digest[:_SEAL_LENGTH]


def _seals(stored: Mapping[str, Any]) -> list[str]:
    if not isinstance(seals := stored.get("seals", []), list):
        raise ClaimError(f'{LOCK_FILE}: "seals" must be a list. Restore it from version control.')
    return [str(seal) for seal in seals]


def _history(root: Path, since: str) -> tuple[dict[str, str], dict[str, str]]:
    """Return the digest with which each ID was first committed, and those of the last commit."""
    if since and not re.fullmatch("[0-9a-f]{7,64}", since):
        raise ClaimError(f'{LOCK_FILE}: "since" must be the hash of a commit. Correct it.')
    first = _entries_in(version_at(root, since, LOCK_FILE)) if since else {}
    plain = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-show-signature", "--text")
    span = f"{since}..HEAD" if since else "HEAD"
    log = git(root, "log", "--reverse", "--first-parent", "-m", "-p", *plain, span, "--", LOCK_FILE)
    for added in re.findall(rb"^\+.*", log, re.M):
        first = _entries_in(added) | first
    return first, _entries_in(version_at(root, "HEAD", LOCK_FILE)) if first else {}


def _entries_in(data: bytes) -> dict[str, str]:
    return dict(_ENTRY.findall(data.decode(errors="replace")))
