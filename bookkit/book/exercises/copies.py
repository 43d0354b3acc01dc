"""The reader's copy of an exercise notebook: no solutions, and plain Markdown."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bookkit.book.exercises.plain import PlainMarkdown
from bookkit.book.exercises.progress import Progress
from bookkit.book.exercises.references import References
from bookkit.book.exercises.versions import (
    CHECK_CELL,
    CHECKER_CALL,
    chapter_and_version,
    present_version,
)
from bookkit.book.myst import blocks
from bookkit.book.prose.pages import read_notebook
from bookkit.errors import InputError
from bookkit.files import digest, read_json, write_json
from bookkit.home import Book

_HOW_TO_ANSWER = """\
**How to answer.** Run the first code cell once. In each exercise, replace every `...`, run that \
cell (Shift+Enter), and then run the `check` cell below it. Write a quantity to three digits, in \
any unit that fits: in quotes, `"2.54 ms"`, or as a calculation and its unit, `3 / 8, "GB/s"`. \
Save as you go (Ctrl+S, or ⌘S). The last code cell shows your progress."""


USUAL_FOLDER = "my-exercises"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def exercise_notebooks(root: Path) -> list[Path]:
    """Return the exercise notebooks of the book at `root`, in chapter order."""
    return sorted((root / "chapters" / "exercises").glob("[0-9][0-9]-*.ipynb"))


def _cells_without_solutions(
    cells: list[dict[str, Any]], markdown: PlainMarkdown
) -> Iterator[tuple[str, str]]:
    in_solution = False
    for cell in cells:
        source = "".join(cell["source"]).strip()
        if cell["cell_type"] == "code" and (not in_solution or CHECK_CELL.fullmatch(source)):
            yield "code", source
        if cell["cell_type"] != "markdown":
            continue
        parts = []
        for block in blocks(source):
            if block.name in {"solution-start", "solution-end"}:
                if in_solution == (block.name == "solution-start"):
                    raise InputError("each {solution-start} needs its own {solution-end}")
                in_solution = not in_solution
            elif not in_solution:
                parts.append(markdown.convert(block))
        if text := "\n\n".join(part for part in parts if part.strip()):
            yield "markdown", text
    if in_solution:
        raise InputError("the last {solution-start} has no {solution-end}")


def _cell(index: int, kind: str, source: str) -> dict[str, Any]:
    cell: dict[str, Any] = {"cell_type": kind, "id": f"cell-{index}", "metadata": {}}
    if kind == "code":
        # With this tag, Run All carries on past an error in the reader's code.
        cell |= {"metadata": {"tags": ["raises-exception"]}, "execution_count": None, "outputs": []}
    return cell | {"source": source.splitlines(keepends=True)}


def _with_progress(cells: list[tuple[str, str]], path: Path) -> list[tuple[str, str]]:
    """Name the version of the questions, and add a last cell that also runs after a restart."""
    last = "check()"
    if found := chapter_and_version(source for kind, source in cells if kind == "code"):
        chapter = found[0]
        version = present_version(chapter, Book(path.resolve().parents[2]))
        call = f'checker("{chapter}", globals(), version={version})'
        cells = [(k, CHECKER_CALL.sub(call, text) if k == "code" else text) for k, text in cells]
        last = f"from bookkit.book.exercises import checker\n\ncheck = {call}\ncheck()"
    return [*cells, ("markdown", "## Your progress"), ("code", last)]


def readers_copy(path: Path, references: References) -> dict[str, Any]:
    """Return the notebook at `path` as a reader gets it."""
    notebook = read_notebook(path)
    try:
        texts = ("".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == "markdown")
        markdown = PlainMarkdown(references, int(path.name[:2]), texts)
        cells = list(_cells_without_solutions(notebook["cells"], markdown))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    cells.insert(1, ("markdown", _HOW_TO_ANSWER))
    cells = _with_progress(cells, path)
    if markdown.cited:
        sources = "\n".join(f"- {references.source(key)}" for key in markdown.cited)
        cells.append(("markdown", f"## Sources\n\n{sources}"))
    edition = digest([list(cell) for cell in cells])[:8]
    return {
        "cells": [_cell(index, kind, source) for index, (kind, source) in enumerate(cells)],
        "metadata": {"kernelspec": _KERNEL, "bookkit": {"edition": edition}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


@dataclass(frozen=True)
class Delivery:
    """Where a reader's notebook of the present edition is, and what stood in its way."""

    path: Path
    is_new: bool
    beside: Path | None


def _edition_of(path: Path) -> object:
    try:
        return read_json(path)["metadata"]["bookkit"]["edition"]
    except (InputError, KeyError, TypeError):
        return None


def _deliver(notebook: dict[str, Any], usual: Path) -> Delivery:
    edition = notebook["metadata"]["bookkit"]["edition"]
    path, attempt = usual, 1
    while path.exists() or path.is_symlink():
        if _edition_of(path) == edition:
            return Delivery(path, is_new=False, beside=None)
        attempt += 1
        path = usual.with_stem(f"{usual.stem}-edition-{attempt}")
    write_json(path, notebook)
    shown = chapter_and_version("".join(cell["source"]) for cell in notebook["cells"])
    if shown and path == usual:
        Progress(path.parent, *shown).forget()
    return Delivery(path, is_new=True, beside=None if path == usual else usual)


def readers_folder(named: Path | None) -> Path:
    """Return the folder for the notebooks. Inside the reader's own, no second set is started."""
    here, usual = Path.cwd(), Path(USUAL_FOLDER)
    if named is not None and not (named == usual and here.name == USUAL_FOLDER):
        return named
    if _holds_copies(here) and not usual.is_dir():
        return Path()
    inside = (folder for folder in (here, *here.parents) if folder.name == USUAL_FOLDER)
    return Path(os.path.relpath(next(inside, usual)))


def _holds_copies(folder: Path) -> bool:
    return any(map(_edition_of, folder.glob("[0-9][0-9]-*.ipynb")))


def write_copies(root: Path, folder: Path) -> list[Delivery]:
    """Give `folder` the present edition of every exercise notebook, and change no file in it."""
    sources = exercise_notebooks(root)
    if not sources:
        raise InputError(f"The book at {root} has no notebooks in chapters/exercises.")
    if folder.resolve().is_relative_to((root / "chapters").resolve()):
        raise InputError(f"{folder} is among the book's own chapters. Choose another folder.")
    references = References(root)
    copies = {source.name: readers_copy(source, references) for source in sources}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return [_deliver(notebook, folder / name) for name, notebook in copies.items()]
    except FileExistsError as error:
        raise InputError(f"{folder} is a file. Name a folder for the notebooks.") from error
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror}. Choose another.") from error
