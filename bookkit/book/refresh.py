"""Recompute unlocked claims, and renew the numbers that showed their previous values."""

import difflib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bookkit.book.export import renew_macro_files
from bookkit.book.prose import documents, latex, outputs, pages
from bookkit.book.prose.check import check_files, check_project, claims_of
from bookkit.book.prose.links import Target, find_links, parse_target
from bookkit.book.prose.matching import mismatch
from bookkit.book.prose.report import Binding, Place
from bookkit.book.prose.rewrite import rewritten
from bookkit.errors import BookkitError
from bookkit.files import read_text, write_text
from bookkit.registry import Draft, Field, Registry

_LINES_SHOWN = 12
_Edit = tuple[Binding, str]
_Previous = dict[Target, list[Field]]


@dataclass(frozen=True)
class ChangedSentence:
    """A sentence before and after its numbers were renewed."""

    place: Place
    before: str
    after: str


def refresh_numbers(
    root: Path,
    chapters: Sequence[str] = (),
    tell: Callable[[ChangedSentence], object] = lambda sentence: None,
) -> list[str]:
    """Return the claims that changed, and `tell` each sentence that changes with them.

    The claims are written last. Until then their files hold the previous values, so the next
    refresh finishes one that was interrupted. For the same reason numbers are renewed in every
    file, whatever `chapters` says.
    """
    stored = Registry(root)
    ids = claims_of(stored, pages.chapter_numbers(root, chapters))
    draft = Draft(root, ids)
    previous: _Previous = defaultdict(list)
    for target, field in _previous_values(stored, draft, ids):
        previous[target].append(field)
    if previous:
        for sentence in _renew_files(root, draft, previous):
            tell(sentence)
    renew_macro_files(root, draft)
    draft.save()
    return [change.claim_id for change in draft.changes]


def printed_by_cell(path: Path) -> dict[int, str]:
    """Return the text that each cell of a notebook has printed, by the cell's number."""
    cells = enumerate(pages.read_cells(path), 1)
    return {number: outputs.printed_text(cell.stored.get("outputs", ())) for number, cell in cells}


def changed_outputs(
    before: dict[int, str], after: dict[int, str]
) -> Iterator[tuple[int, list[str]]]:
    """Yield each cell that had printed something else, with the lines that went and came."""
    for number, new in after.items():
        if (old := before.get(number)) and old != new:
            lines = list(difflib.unified_diff(old.split("\n"), new.split("\n"), lineterm="", n=0))
            changed = [f"{line[0]} {line[1:]}" for line in lines[2:] if line[0] in "+-"]
            yield number, changed[:_LINES_SHOWN] + ["…"] * (len(changed) > _LINES_SHOWN)


def _previous_values(
    stored: Registry, draft: Draft, ids: Sequence[str]
) -> Iterator[tuple[Target, Field]]:
    for change in draft.changes:
        for path, field in change.before.items():
            yield Target("claim", change.claim_id, path), field
        # The catalogue keeps no history, but a claim stores the value of each fact that it uses.
        with suppress(BookkitError):  # A new claim has no values yet.
            for entry in stored.load(change.claim_id)["inputs"].values():
                target = parse_target(entry.get("ref", ""))
                if target and target.scheme == "device":
                    yield target, Field(entry["value"], entry.get("unit", ""))
    # An edited literal leaves no trace in its own file, but does in the claim that it supersedes.
    for claim_id in ids:
        if claim_id not in stored.locked and (old := draft.verify(claim_id).get("supersedes")):
            with suppress(BookkitError):
                for path, field in draft.verify(old).fields().items():
                    yield Target("claim", claim_id, path), field


def _renew_files(root: Path, draft: Registry, previous: _Previous) -> Iterator[ChangedSentence]:
    by_file: dict[str, list[Binding]] = defaultdict(list)
    printed = {target: fields[0] for target, fields in previous.items()}
    for binding in check_project(root, registry=draft, printed=printed).bindings:
        by_file[binding.place.file].append(binding)
    for file, before in by_file.items():
        edits = [(binding, text) for binding in before if (text := _renewed(binding, previous))]
        if edits:
            _apply(root / file, edits)
        elif not any(binding.link.form == "macro" for binding in before):
            continue
        after = check_files(root, [root / file], registry=draft).bindings
        places: dict[tuple[str, str], Place] = {}
        for old, new in zip(before, (b for b in after if b.place.file == file), strict=False):
            if old.text != new.text:
                places.setdefault((old.sentence, new.sentence), old.place)
        yield from (ChangedSentence(place, *pair) for pair, place in places.items())


def _renewed(binding: Binding, previous: _Previous) -> str | None:
    target, text, borrowed = binding.link.target, binding.text, binding.borrowed_unit
    if binding.link.form == "macro" or not mismatch(text, borrowed, binding.value, binding.unit):
        return None
    bare = Target(target.scheme, target.id, (target.field or "").removeprefix("inputs."))
    olds = previous.get(target) or previous.get(bare, [])
    followed = any(old.unit is not None and not mismatch(text, borrowed, *old) for old in olds)
    return rewritten(binding) if followed else None


def _apply(path: Path, edits: list[_Edit]) -> None:
    # From the end, so that the offsets of the links still to come stay true.
    edits = sorted(edits, key=lambda edit: -edit[0].link.start)
    if path.suffix != ".ipynb":
        documents.rewrite(path, _replaced(read_text(path), edits))
        return
    # As plain JSON, so that a notebook that Jupyter would refuse cannot stop the pages after it.
    notebook = pages.read_notebook(path)
    cells = dict(enumerate(notebook["cells"], 1))
    for edit in edits:
        cell, part = cells.get(edit[0].place.cell or 0), edit[0].part
        if cell and part == "source":
            cell["source"] = _replaced(pages.cell_source(cell), [edit]).splitlines(True)
        elif cell:
            *parents, key = pages.FIGURE_TEXTS[part]
            holder = pages.dig(cell, "metadata", *parents)
            if isinstance(pages.dig(holder, key), str):
                holder[key] = _replaced(holder[key], [edit])
    write_text(path, json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n")


def _replaced(source: str, edits: list[_Edit]) -> str:
    # An editor may have saved the file since it was read.
    present = set((latex.find_links if edits[0][0].link.form == "latex" else find_links)(source))
    for binding, text in edits:
        if (link := binding.link) in present:
            source = source[: link.text_start] + text + source[link.text_start + len(link.text) :]
    return source
