"""Validation of a stored claim against the JSON Schema, in words that an author can act on."""

import importlib
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bookkit.errors import ClaimError
from bookkit.files import read_json

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator, ValidationError

FORMAT_VERSION = 1
SCHEMA_PATH = Path(__file__).with_name("claim.schema.json")
_FILLED_BY_REFRESH = ("result", "units", "sha256", "command")


def import_jsonschema() -> None:
    """Import it without the optional grammar of IRIs, which no claim or notebook uses.

    JupyterLab installs that grammar, and jsonschema would spend seconds building it.
    """
    # None makes its import fail at once.
    hidden = sys.modules.setdefault("rfc3987_syntax", None) is None  # type: ignore[arg-type]
    try:
        importlib.import_module("jsonschema")
    finally:
        if hidden:
            sys.modules.pop("rfc3987_syntax", None)


@cache
def _validator() -> "Draft202012Validator":
    import_jsonschema()
    from jsonschema import Draft202012Validator

    return Draft202012Validator(read_json(SCHEMA_PATH))


def require_format(stored: Any, name: str) -> None:
    """Refuse a file that is not a JSON object of a format version that this release reads."""
    if not isinstance(stored, dict):
        raise ClaimError(f"{name}: expected a JSON object. Restore the file.")
    version = stored.get("format_version")
    if type(version) is int and version > FORMAT_VERSION:
        raise ClaimError(
            f"{name}: its format_version is {version}, and this bookkit reads up to "
            f"{FORMAT_VERSION}. Upgrade bookkit."
        )
    if version != FORMAT_VERSION:
        raise ClaimError(f'{name}: format_version is {version!r}. Write "format_version": 1.')


def validate(stored: Any, name: str) -> None:
    """Raise `ClaimError` with every way in which a claim breaks the schema."""
    require_format(stored, name)
    faults = sorted({_describe(error) for error in _validator().iter_errors(stored)})
    if faults:
        raise ClaimError(f"{name}: {' '.join(faults)}")


def _describe(error: "ValidationError") -> str:
    where = ".".join(map(str, error.absolute_path))
    if error.validator == "required":
        key = error.message.split("'")[1]
        computed = key in _FILLED_BY_REFRESH or (key == "value" and "ref" in str(error.instance))
        remedy = "Run `bookkit refresh` to fill it in." if computed else "Add it."
        return f"{f'{where}.' if where else ''}{key} is missing. {remedy}"
    if error.validator == "pattern" and error.validator_value == r"\S":
        return f"{where} is blank. Fill it in."
    if error.validator == "pattern" and where in ("id", "supersedes"):
        return f"{where} is {error.instance!r:.80}. Write an ID like c03-some-words-001."
    return f"{where or 'the claim'}: {error.message[:200]}. Correct it."
