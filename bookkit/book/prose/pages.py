"""Find the book's pages and read them as cells."""

import glob
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from bookkit.errors import InputError
from bookkit.files import read_json, read_text

SUFFIXES = (".ipynb", ".md")
# Where a code cell's metadata keeps the words that go with its figure.
FIGURE_TEXTS = {"alt": ("mystnb", "image", "alt"), "caption": ("mystnb", "figure", "caption")}


@dataclass(frozen=True)
class Cell:
    """A notebook's cell, or the whole of a Markdown file."""

    number: int | None
    kind: str
    source: str
    stored: Mapping[str, Any] = field(default_factory=dict)

    def figure_text(self, part: str) -> str:
        """Return the cell's "alt" text or its "caption", or an empty string."""
        text = dig(self.stored, "metadata", *FIGURE_TEXTS[part])
        return "" if text is None else str(text)


def dig(value: Any, *keys: str) -> Any:
    """Follow keys through nested mappings, or return None."""
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def joined(text: Any) -> str:
    """Return text that a notebook may store as a list of lines."""
    return "".join(map(str, text)) if isinstance(text, list) else str(text)


def chapter_numbers(root: Path, chapters: Sequence[str]) -> tuple[str, ...]:
    """Return "1" and "01" alike as "01", refusing a chapter that has no page and no claim."""
    numbers = tuple(chapter.zfill(2) for chapter in chapters)
    for chapter, number in zip(chapters, numbers, strict=True):
        if not re.fullmatch("[0-9]{2}", number):
            raise InputError(f"{chapter!r} is not a chapter's number. Give one such as 01.")
        if not page_paths(root, [number]) and not any(root.glob(f"claims/c{number}-*.json")):
            raise InputError(
                f"Chapter {number} has no page in chapters/ and no claim. Check the number."
            )
    return numbers


def numbers_by_name(root: Path) -> dict[str, int]:
    """Map each chapter's file name and label to its number, whether or not it is written yet."""
    listed = [Path(entry) for key, entry in contents_entries(root) if key == "file"]
    numbers = {}
    for path in [*listed, *(root / "chapters").glob("*")]:
        if match := re.fullmatch(r"(\d\d)-(.+)", path.stem):
            for name in (path.stem, f"ch-{match[2]}", f"exercises-{match[2]}"):
                numbers[name] = int(match[1])
    return numbers


def page_paths(root: Path, chapters: Sequence[str] = ()) -> list[Path]:
    """Return every page under chapters/ or in the table of contents, or only some chapters'."""
    if not (root / "_toc.yml").exists():  # A project with no site: its files are not pages.
        return []
    paths = {
        path
        for path in (root / "chapters").rglob("*")
        if path.suffix in SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(root).parts)
    }
    for key, entry in contents_entries(root):
        if key in ("root", "file", "glob") and not Path(entry).is_absolute():
            found = (name for end in ("", *SUFFIXES) for name in _matches(root, entry + end))
            paths.update(path for path in found if path.suffix in SUFFIXES)
    prefixes = tuple(f"{number}-" for number in chapters) or ""
    return sorted(path for path in paths if path.name.startswith(prefixes) and not path.is_dir())


def _matches(root: Path, pattern: str) -> Iterator[Path]:
    # Path.glob would raise on an entry such as "." or "a**".
    return (root / name for name in glob.glob(pattern, root_dir=root, recursive=True))  # noqa: PTH207


def contents_entries(root: Path) -> list[tuple[str, str]]:
    """Return each key of _toc.yml with its text. The build reports a malformed file."""
    try:
        return list(_entries(yaml.safe_load(read_text(root / "_toc.yml"))))
    except (InputError, yaml.YAMLError):
        return []


def _entries(node: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(node, dict):
        for name, child in node.items():
            yield from _entries(child, name)
    elif isinstance(node, list):
        for child in node:
            yield from _entries(child, key)
    else:
        yield key, str(node)


def read_notebook(path: Path) -> dict[str, Any]:
    """Parse a notebook, refusing one that lacks the shape that the check relies on."""
    notebook = read_json(path)
    cells = dig(notebook, "cells")
    if not isinstance(cells, list) or not all(map(_is_cell, cells)):
        raise InputError(f"{path}: not a notebook in format 4. Restore it, or save it in Jupyter.")
    return dict(notebook)


def _is_cell(cell: Any) -> bool:
    return (
        dig(cell, "cell_type") in ("markdown", "code", "raw")
        and isinstance(cell.get("source"), str | list)
        and isinstance(cell.get("outputs", []), list)
        and isinstance(dig(cell, "metadata", "tags") or [], list)
    )


def read_cells(path: Path) -> list[Cell]:
    """Read a page."""
    if path.suffix == ".md":
        return [Cell(None, "markdown", read_text(path))]
    return [
        Cell(number, cell["cell_type"], cell_source(cell), cell)
        for number, cell in enumerate(read_notebook(path)["cells"], 1)
    ]


def cell_source(cell: Mapping[str, Any]) -> str:
    """Return a stored cell's source with Unix line ends."""
    return re.sub("\r\n?", "\n", joined(cell["source"]))
