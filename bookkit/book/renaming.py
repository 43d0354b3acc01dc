"""Put the IDs of successors in place of those that they supersede, throughout a project."""

import re
from collections.abc import Mapping
from pathlib import Path

from bookkit import files
from bookkit.book.prose import documents, latex, macros, pages
from bookkit.book.prose.code_cells import CLAIM_ID
from bookkit.book.prose.links import find_links
from bookkit.book_code import packages
from bookkit.errors import InputError
from bookkit.home import Book

_MAY_MENTION = (*documents.SUFFIXES, ".py", ".bib", ".yml", ".yaml")
_ID = re.compile(rf"{CLAIM_ID.pattern}(?![@-])")


def renamed(text: str, successors: Mapping[str, str]) -> str:
    """Replace old IDs, but not in ID@DIGEST, which cites that very claim."""
    return _ID.sub(lambda match: successors.get(match[0], match[0]), text)


def rename_in_files(root: Path, successors: Mapping[str, str]) -> list[tuple[Path, set[str]]]:
    """Rename throughout the pages and the book's code, and elsewhere only in links.

    Return each file with the IDs that it then names.
    """
    named = []
    own = set(pages.page_paths(root))
    code = [package.folder for package in packages(Book(root))]
    for path in documents.survey(root, _MAY_MENTION).documents:
        try:
            text = files.read_text(path)
        except InputError:
            continue  # The check reports it, if it binds a number.
        if path in own or (path.suffix == ".py" and any(map(path.is_relative_to, code))):
            turned = renamed(text, successors)
        elif macros.is_macro_file(text):
            continue
        else:
            turned = _links_renamed(path, text, successors)
        if turned != text:
            documents.rewrite(path, turned)
        named.append((path, set(_ID.findall(turned))))
    return named


def _links_renamed(path: Path, text: str, successors: Mapping[str, str]) -> str:
    if not documents.is_document(path):
        return text
    for link in reversed((latex.find_links if documents.is_latex(path) else find_links)(text)):
        turned = renamed(text[link.start : link.end], successors)
        text = text[: link.start] + turned + text[link.end :]
    return text
