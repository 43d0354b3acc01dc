"""Hold each pinned run to the code that made it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from bookkit.book.prose.report import Finding
from bookkit.errors import InputError
from bookkit.home import Book
from bookkit.measure.pinned import NOTES_FILE, Notes, Origins, read_notes
from bookkit.registry import Claim

UNRECORDED = "unrecorded-code"
_PARTS_SHOWN = 4


def timing_runs(claim: Claim) -> dict[str, str]:
    """Return the file of raw samples that a claim rests on, if any, by its input's name."""
    if claim["kind"] != "measurement":
        return {}
    named = {key: entry["file"] for key, entry in claim["inputs"].items() if "file" in entry}
    return {key: file for key, file in named.items() if claim.data(key)["kind"] == "timing"}


def code_findings(book: Book, claims: Iterable[Claim]) -> Iterator[Finding]:
    """Report the claims' runs whose code has changed, or is not on record."""
    try:
        notes = read_notes(book.root)
    except InputError as error:
        message = str(error).removeprefix(f"{NOTES_FILE}: ")
        yield Finding(NOTES_FILE, None, None, "unreadable-page", message)
        return
    seen: set[str] = set()
    find_origins = cache(lambda: Origins(book))
    for claim in claims:
        inputs = claim["inputs"].values()
        if all(entry["file"] in seen for entry in inputs if "file" in entry):
            continue
        for key, file in timing_runs(claim).items():
            seen.add(file)
            try:
                found = _problem(find_origins(), file, claim.data(key), notes.get(file, Notes()))
            except InputError as error:
                found = "changed-code", str(error)
            if found:
                yield Finding(file, None, None, *found)


def _problem(
    origins: Origins, file: str, run: Mapping[str, Any], notes: Notes
) -> tuple[str, str] | None:
    recorded, origin = str(run.get("code") or notes.made_with), origins.find(run)
    now = origins.fingerprint(origin) if origin else None
    entry = f"in {NOTES_FILE}, under `{file.removeprefix('measurements/')}:`,"
    digest = now.digest if now else "none"
    if notes.waived_for == digest or (now and now.matches(recorded)):
        return None
    if not recorded:
        advice = (
            f"The run does not record its code. If {origin} is as it was then, write {entry} "
            f"`made_with: {now}`."
        )
        return (UNRECORDED, advice) if now else None
    if now is None:
        cause = f"The code behind `{run['command']}` is gone. Restore it"
    else:
        parts = now.new_since(recorded)
        more = f" and {len(parts) - _PARTS_SHOWN} more" if parts[_PARTS_SHOWN:] else ""
        where = f" ({', '.join(parts[:_PARTS_SHOWN])}{more})" if parts else ""
        again = ", and again since its waiver" if notes.waived_for else ""
        cause = (
            f"The code of {origin} has changed since this run{where}{again}. Undo that, or "
            f"measure again with `{run['command']}`"
        )
    return "changed-code", (
        f"{cause}. If the run cannot be repeated here, write {entry} `waived_for: {digest}` and "
        "`reason:` with why it still stands."
    )
