"""How the text names a source, on the site and in a reader's notebook alike."""

import re
from pathlib import Path
from typing import Any

from bookkit.errors import InputError
from bookkit.files import read_text

_THREAD = re.compile(r"https://github\.com/([^/]+/[^/]+)/(?:issues|pull|discussions)/(\d+)")


def read_entries(path: Path) -> Any:
    """Return a BibTeX file's entries by key."""
    from pybtex.database import parse_string
    from pybtex.exceptions import PybtexError

    try:
        return parse_string(read_text(path), "bibtex").entries
    except PybtexError as error:
        raise InputError(f"{path} is not valid BibTeX: {error}") from error


def from_latex(text: str) -> str:
    """Return a BibTeX field as plain text."""
    from pybtex.backends.plaintext import Backend
    from pybtex.richtext import Text

    return str(Text.from_latex(text).render(Backend()))


def authors(entry: Any) -> str:
    """Return the authors' surnames, or the title if there is no author."""
    people = entry.persons.get("author", [])
    names = [from_latex(" ".join(p.prelast_names + p.last_names)) for p in people]
    listed = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
    return listed or from_latex(entry.fields.get("title", entry.key))


def label(entry: Any) -> str:
    """Return the name under which the list of references holds an entry."""
    return undated_name(entry) or f"{authors(entry)}, {entry.fields['year']}"


def undated_name(entry: Any) -> str | None:
    """Return what stands in place of author and year, or None if the entry has a year."""
    fields = entry.fields
    if "year" in fields:
        return None
    if thread := _THREAD.match(fields.get("url", "")):
        return f"{thread[1]}#{thread[2]}"
    return from_latex(fields.get("shorthand") or fields.get("title", entry.key))
