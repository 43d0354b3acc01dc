"""Citations of a claim, as BibTeX, CSL-JSON or Markdown."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from urllib.parse import quote

from bookkit.errors import InputError
from bookkit.home import CONFIG_FILE, Book
from bookkit.registry import Claim
from bookkit.tex import escape_to_ascii as tex

# For a document that loads neither url nor hyperref. It reads % and # (37 and 35) as plain signs.
_PLAIN_URL = (
    r'@preamble{"\providecommand{\bookkiturl}[1]{\texttt{\detokenize{#1}}\endgroup}'
    r'\providecommand{\url}{\begingroup\catcode37=12\relax\catcode35=12\relax\bookkiturl}"}'
)


class Format(StrEnum):
    """The forms that a citation can take."""

    BIBTEX = "bibtex"
    CSL_JSON = "csl-json"
    MARKDOWN = "markdown"


@dataclass(frozen=True)
class Edition:
    """The book as a citation names it. `address` is empty until the site has one."""

    title: str
    author: str
    year: str
    address: str
    version: str = ""

    @property
    def version_phrase(self) -> str:
        return f", version {self.version}" if self.version else ""


def read_edition(root: Path) -> Edition:
    """Read what a citation needs from a book's `_config.yml`."""
    found = Book(root).settings
    if not (found.title and found.author and found.year):
        raise InputError(
            f"{root / CONFIG_FILE}: a citation needs a title, an author and a copyright year. "
            "Add them."
        )
    return Edition(found.title, found.author, found.year, found.address, found.version)


class _Address(str):
    """A part of a note that each form must leave unescaped, or it would lead nowhere."""


_Note = list[str]


def _note(claim: Claim, edition: Edition) -> _Note:
    pinned = f"{claim['id']}@{claim.short_digest}"
    parts = [f"{claim['kind'].capitalize()} {pinned}"]
    credit = "Figures published in" if claim["kind"] == "artifact" else "Sources"
    for index, source in enumerate(claim.get("sources", ())):
        parts.append(("; " if index else f". {credit}: ") + _one_line(source["title"]))
        if source.get("url"):
            parts += [" (", _Address(quote(source["url"], safe="%/:?#@!$&'()*+,;=[]")), ")"]
    if claim.successor:
        parts.append(f". Superseded by {claim.successor}")
    if not edition.address:
        parts.append(f". To open it, run bookkit show {pinned} in a copy of the book")
    return parts


def _written(note: _Note, text: Callable[[str], str], address: str) -> str:
    return "".join(address % part if isinstance(part, _Address) else text(part) for part in note)


def citation(claim: Claim, edition: Edition, form: Format = Format.BIBTEX, url: str = "") -> str:
    """Cite a claim by its ID and digest, crediting whoever first published its figures.

    `url` is the claim's page, for a book that states no address.
    """
    title = f"Claim {claim['id']}: {_one_line(claim['statement']).removesuffix('.')}"
    if edition.address:
        url = quote(f"{edition.address.rstrip('/')}/claims/{claim['id']}.html", safe=":/%")
    writer = {Format.BIBTEX: _bibtex, Format.CSL_JSON: _csl_json, Format.MARKDOWN: _markdown}[form]
    return writer(claim["id"], title, _note(claim, edition), url, edition)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _bibtex(key: str, title: str, note: _Note, url: str, edition: Edition) -> str:
    # Inner braces keep a collective name whole, and a title's capitals.
    fields = {
        "author": f"{{{tex(edition.author)}}}",
        "title": f"{{{tex(title)}}}",
        "howpublished": rf"In \emph{{{tex(edition.title)}}}{tex(edition.version_phrase)}",
        "year": edition.year,
        "note": _written(note, tex, r"\url{%s}"),
        "url": url,
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    needs_url = any(isinstance(part, _Address) for part in note)
    return f"@misc{{{key},\n{lines}}}" + (f"\n{_PLAIN_URL}" if needs_url else "")


def _csl_json(key: str, title: str, note: _Note, url: str, edition: Edition) -> str:
    item = {
        "id": key,
        "type": "entry",
        "title": title,
        "container-title": edition.title,
        "author": [{"literal": edition.author}],
        "issued": {"date-parts": [[int(edition.year)]]},
        "version": edition.version,
        "note": "".join(note),
        "URL": url,
    }
    stated = {key: value for key, value in item.items() if value}
    return json.dumps([stated], indent=2, ensure_ascii=False)


def _markdown(key: str, title: str, note: _Note, url: str, edition: Edition) -> str:
    def text(plain: str) -> str:
        return re.sub(r"([\\`*_\[\]<>&$~|])", r"\\\1", plain)

    linked = f"[{text(title)}]({url})" if url else text(title)
    book = f"*{text(edition.title)}*{text(edition.version_phrase)}"
    rest = _written(note, text, "<%s>")
    return f"{text(edition.author)} ({edition.year}). {linked}. In {book}. {rest}."
