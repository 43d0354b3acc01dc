"""Plant seeded random mistakes in a copy of the real chapters, and count those that `check` finds.

    python benchmarks/planted.py [--count 300] [--seed 0] [--chapter NN] [--missed] [KIND...]

A kind of mistake is a row of KINDS: a function that yields every way to spoil a text.
"""

import argparse
import copy
import json
import random
import re
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import false_formulas

from bookkit.book.prose import pages
from bookkit.book.prose.check import check_files
from bookkit.book.prose.links import find_links
from bookkit.registry import Registry

ROOT = Path(__file__).resolve().parents[1]


class Mistake(NamedTuple):
    """Text to put in place of `text[start:end]`."""

    start: int
    end: int
    text: str


class Kind(NamedTuple):
    mistakes: Callable[[str, random.Random], Iterator[tuple[int, int, str]]]
    target: float | None


class Planted(NamedTuple):
    page: str
    cell: int
    part: str
    mistake: Mistake


# The script's own list, so that a word which the check does not know counts as a miss.
_PAIRS = (
    "faster/slower sooner/later higher/lower above/below larger/smaller longer/shorter more/less "
    "more/fewer rises/falls grows/shrinks better/worse cheaper/dearer wider/narrower "
    "as_fast/as_slow as_long/as_short as_large/as_small"
)
_OPPOSITES = {
    word: other
    for pair in reversed(_PAIRS.replace("_", "\0").split())
    for words in [pair.replace("\0", " ").split("/")]
    for word, other in (words, words[::-1])
}
# Reversing these gives nonsense, and not a false statement.
_DIRECTION = re.compile(
    rf"(?<![\w-])(?<!no )(?<!once )(?:{'|'.join(_OPPOSITES)})(?![\w-])(?! bounds?\b| quartile)"
)
_NOT_PROSE = re.compile(r"\]\([^()]*\)|\$\$.*?\$\$|\$[^$]*\$|`[^`]*`|<[^<>\s]*>", re.DOTALL)
_SENTENCE_END = re.compile(r"[.!?][*\"”)]*\s+(?![a-z])|\n")
_PREFIXES = {"GB": "MB", "TB": "GB", "MiB": "KiB", "KiB": "MiB", "ms": "µs", "µs": "ms", "ns": "µs"}


def numbers(text: str, chance: random.Random) -> Iterator[Mistake]:
    """Change one digit of a bound number, or its unit's prefix."""
    for link in find_links(text):
        if link.target.field is None:
            continue
        ways = [
            (digit, chance.choice([d for d in "123456789" if d != digit[0]]))
            for digit in re.finditer("[0-9]", link.text)
        ]
        units = re.finditer(rf"\b(?:{'|'.join(_PREFIXES)})\b", link.text)
        ways += [(unit, _PREFIXES[unit[0]]) for unit in units]
        if ways:
            old, new = chance.choice(ways)
            yield Mistake(link.text_start + old.start(), link.text_start + old.end(), new)


def every_direction(text: str, chance: random.Random) -> Iterator[Mistake]:
    """Reverse any comparative, whatever its sentence is about."""
    prose = _NOT_PROSE.sub(lambda match: "\0" * len(match[0]), text)
    for word in _DIRECTION.finditer(prose):
        yield Mistake(*word.span(), _OPPOSITES[word[0]])


def directions(text: str, chance: random.Random) -> Iterator[Mistake]:
    """Reverse a comparative in a sentence that quotes a claim, unless it is marked `claim:none`."""
    links = find_links(text)
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text) + 1]
    for mistake in every_direction(text, chance):
        start = max(end for end in ends if end <= mistake.start)
        stop = min(end for end in ends if end > mistake.start)
        beside = [link for link in links if start <= link.start < stop]
        is_marked = any(x.target.is_none and x.start < mistake.start < x.end for x in beside)
        if not is_marked and any(link.target.field or link.target.finding for link in beside):
            yield mistake


KINDS = {
    "numbers": Kind(numbers, 0.99),
    "directions": Kind(directions, 0.8),
    "every-direction": Kind(every_direction, None),
    "displayed-formulas": Kind(false_formulas.displayed, 0.9),
    "marked-inline": Kind(false_formulas.marked_inline, 0.9),
    "inline-statements": Kind(false_formulas.inline_statements, None),
    "every-inline": Kind(false_formulas.every_inline, None),
}


class Copy:
    """A copy of the book, in whose pages mistakes are planted."""

    def __init__(self, root: Path, chapters: list[str]) -> None:
        for folder in ("chapters", "claims", "measurements"):
            shutil.copytree(ROOT / folder, root / folder)
        for name in ("_config.yml", "_toc.yml"):
            shutil.copy(ROOT / name, root / name)
        self._root, self._registry = root, Registry(root)
        paths = [path for path in pages.page_paths(root, chapters) if path.suffix == ".ipynb"]
        self._notebooks = {p.relative_to(root).as_posix(): pages.read_notebook(p) for p in paths}
        self._before = self._faults(list(self._notebooks))

    def candidates(self, kind: Kind, chance: random.Random) -> Iterator[Planted]:
        for page, notebook in self._notebooks.items():
            for number, cell in enumerate(notebook["cells"], 1):
                part = "source" if cell["cell_type"] == "markdown" else "caption"
                for mistake in kind.mistakes(_text(cell, part), chance):
                    yield Planted(page, number, part, Mistake(*mistake))

    def missed(self, planted: list[Planted]) -> Iterator[Planted]:
        """Plant one mistake in a cell at a time. It is caught if its cell has a new fault."""
        waiting: dict[tuple[str, int], list[Planted]] = defaultdict(list)
        for each in planted:
            waiting[each.page, each.cell].append(each)
        while batch := [queue.pop() for queue in waiting.values() if queue]:
            spoiled = {
                page: copy.deepcopy(self._notebooks[page]) for page in {p.page for p in batch}
            }
            for each in batch:
                _spoil(spoiled[each.page]["cells"][each.cell - 1], each)
            for page, notebook in spoiled.items():
                (self._root / page).write_text(json.dumps(notebook), encoding="utf-8")
            caught = {(page, cell) for page, cell, _ in self._faults(list(spoiled)) - self._before}
            yield from (each for each in batch if (each.page, each.cell) not in caught)

    def describe(self, planted: Planted) -> str:
        text = _text(self._notebooks[planted.page]["cells"][planted.cell - 1], planted.part)
        start, end, new = planted.mistake
        before, after = (re.sub(r"\]\([^()]*\)", "]", part) for part in (text[:start], text[end:]))
        shown = f"{before[-50:]}«{text[start:end]} → {new}»{after[:30]}"
        return f"{planted.page}, cell {planted.cell}: {' '.join(shown.split())}"

    def _faults(self, names: list[str]) -> Counter[tuple[str, int | None, str]]:
        """Warnings count, since they are faults in a book that turns its checks on."""
        report = check_files(self._root, [self._root / name for name in names], self._registry)
        return Counter((f.file, f.cell, f.code) for f in (*report.findings, *report.warnings))


def _text(cell: dict[str, Any], part: str) -> str:
    if part == "source":
        return pages.cell_source(cell)
    return str(pages.dig(cell, "metadata", *pages.FIGURE_TEXTS[part]) or "")


def _spoil(cell: dict[str, Any], planted: Planted) -> None:
    text, (start, end, new) = _text(cell, planted.part), planted.mistake
    *parents, key = ("metadata", *pages.FIGURE_TEXTS["caption"])
    holder, key = (cell, "source") if planted.part == "source" else (pages.dig(cell, *parents), key)
    holder[key] = text[:start] + new + text[end:]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=", ".join(KINDS))
    parser.add_argument("--count", type=int, default=300, help="the most mistakes of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--chapter", action="append", default=[], metavar="NN")
    parser.add_argument("--missed", action="store_true", help="list the mistakes that pass")
    options = parser.parse_args()
    if unknown := set(options.kinds) - set(KINDS):
        parser.error(f"there is no kind {min(unknown)}")
    status = 0
    with tempfile.TemporaryDirectory() as folder:
        book = Copy(Path(folder).resolve(), options.chapter)
        for name in options.kinds or KINDS:
            kind, chance = KINDS[name], random.Random(f"{options.seed} {name}")
            candidates = list(book.candidates(kind, chance))
            planted = chance.sample(candidates, min(options.count, len(candidates)))
            missed = list(book.missed(planted))
            share = 1 - len(missed) / max(len(planted), 1)
            is_short = kind.target is not None and share < kind.target
            verdict = f"; target {kind.target:.0%}" if kind.target else ""
            print(
                f"{name}: caught {len(planted) - len(missed)} of {len(planted)}, {share:.1%} "
                f"({len(candidates)} places{verdict}){' MISSED' if is_short else ''}",
                flush=True,
            )
            for each in sorted(missed) if options.missed else ():
                print(f"  {book.describe(each)}")
            status |= is_short
    return status


if __name__ == "__main__":
    sys.exit(main())
