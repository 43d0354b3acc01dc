"""Take the solutions out of a staged book, before any of it is executed or read by Sphinx."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from bookkit.book.myst import directives, footnotes
from bookkit.book.prose.code_cells import CLAIM_ID
from bookkit.book.prose.pages import cell_source, page_paths, read_cells, read_notebook
from bookkit.files import read_text, write_json, write_text
from bookkit.registry import Registry

_FOOTNOTE_USE = re.compile(r"\[\^([^\]\s]+)\](?!:)")


def remove_solutions(staged: Path) -> set[str]:
    """Cut every solution from the pages, and return the claims that must go unpublished too."""
    open_text, all_text = "", ""
    for page in page_paths(staged):
        all_text += _text(page)
        _cut_page(page)
        if page.parent.name != "exercises":
            left = _text(page)
            open_text += _without(left, _lines_of(left, "exercise", _Gate()))
    return _answer_claims(Registry(staged), open_text, all_text)


def _answer_claims(registry: Registry, open_text: str, all_text: str) -> set[str]:
    """A claim that gives an exercise its figures also holds its answers, as do its relatives."""
    own = set(registry.ids())
    taught = registry.related(own.intersection(CLAIM_ID.findall(open_text)))
    set_as_work = {claim for claim in own if "-exercise" in claim or claim in all_text} - taught
    return {claim for claim in own - taught if registry.related([claim]) & set_as_work}


def _text(page: Path) -> str:
    cells = read_cells(page)
    return "\n\n".join(f"{cell.source}\n\n{cell.figure_text('caption')}" for cell in cells)


class _Gate:
    """Whether the text so far is between a `-start` and an `-end`, which may be cells apart."""

    is_open = False


def _lines_of(text: str, kind: str, gate: _Gate) -> set[int]:
    """Return the numbers of the lines that belong to a directive, in one piece or gated."""
    found: set[int] = set()
    opened = 0
    for name, lines in directives(text):
        if name == kind:
            found.update(lines)
        elif name == f"{kind}-start":
            gate.is_open, opened = True, lines.start
        elif name == f"{kind}-end":
            gate.is_open = False
            found.update(range(opened, lines.stop))
    return found.union(range(opened, text.count("\n") + 1)) if gate.is_open else found


def _without(text: str, lines: set[int]) -> str:
    return "\n".join("" if n in lines else line for n, line in enumerate(text.split("\n")))


def _without_loose_footnotes(texts: Sequence[str]) -> Iterator[str]:
    """A solution's footnote may be written anywhere on its page."""
    used = set(_FOOTNOTE_USE.findall("\n".join(texts)))
    for text in texts:
        loose = (lines for label, lines in footnotes(text).items() if label not in used)
        yield _without(text, set().union(*loose))


def _cut_page(page: Path) -> None:
    gate = _Gate()
    if page.suffix == ".md":
        text = re.sub("\r\n?", "\n", read_text(page))
        (text,) = _without_loose_footnotes([_without(text, _lines_of(text, "solution", gate))])
        write_text(page, text)
        return
    notebook, kept = read_notebook(page), []
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            text = cell_source(cell)
            kept.append(cell | {"source": _without(text, _lines_of(text, "solution", gate))})
        elif not gate.is_open:
            kept.append(cell)
    prose = [cell for cell in kept if cell["cell_type"] == "markdown"]
    for cell, text in zip(
        prose, _without_loose_footnotes([c["source"] for c in prose]), strict=True
    ):
        cell["source"] = text
    write_json(page, notebook | {"cells": kept})
