"""The files in a book's claims/, as they are stored: read, but neither validated nor recomputed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from bookkit import files
from bookkit.errors import BookkitError, ClaimError, InputError
from bookkit.registry import schema
from bookkit.registry.lock import LOCK_FILE


def claim_file(claim_id: str) -> str:
    return f"claims/{claim_id}.json"


@contextmanager
def blaming(claim_id: str) -> Iterator[None]:
    """Report any failure inside as a fault of the claim."""
    try:
        yield
    except BookkitError as error:
        raise ClaimError(f"{claim_file(claim_id)}: {error}") from error


class ClaimFiles:
    """The claims' files under `root`. The folder is listed once, when first asked for."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def __contains__(self, claim_id: str) -> bool:
        return claim_id in self.paths

    @cached_property
    def paths(self) -> dict[str, Path]:
        """Each file by its ID, sorted."""
        paths = sorted((self._root / "claims").glob("[!.]*.json"))
        return {path.stem: path for path in paths if path.name != Path(LOCK_FILE).name}

    @cached_property
    def successors(self) -> dict[str, str]:
        """For each ID that some claim says it supersedes, the first that does."""
        found: dict[str, str] = {}
        for claim_id, path in self.paths.items():
            # A file that cannot be read is reported under its own name, not under every claim.
            with suppress(BookkitError):
                if '"supersedes"' in files.read_text(path):
                    found.setdefault(str(self.read(claim_id).get("supersedes")), claim_id)
        return found

    def read(self, claim_id: str) -> dict[str, Any]:
        """Return a file's contents, if it has its own ID and a mapping of inputs."""
        name, path = claim_file(claim_id), self.paths[claim_id]
        try:
            stored: dict[str, Any] = files.read_json(path)
        except InputError as error:
            raise ClaimError(str(error).replace(str(path), name, 1)) from None
        schema.require_format(stored, name)
        if stored.get("id") != claim_id:
            twin = str(stored.get("id"))
            cause = f"duplicate ID {twin}" if twin in self else f"its id is {twin!r}"
            raise ClaimError(
                f"{name}: {cause}. Give each claim its own ID and a file of that name."
            )
        inputs = stored.get("inputs")
        if not isinstance(inputs, dict) or not all(isinstance(e, dict) for e in inputs.values()):
            raise ClaimError(f"{name}: inputs must map each name to an object. Correct it.")
        return stored
