"""A chapter's questions as they are now, and as each release published them.

A saved notebook shows the givens of its day. `versions.json`, beside the key, says which claims
those were, and a claim keeps its values when it is superseded.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import chdir, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bookkit import book_code
from bookkit.book.exercises.outcome import Key, Question
from bookkit.book.exercises.pencil import Pencil, claim_field, claim_quantity
from bookkit.book.exercises.worksheet import Audit, Choice, Written
from bookkit.book.myst import directives
from bookkit.errors import BookkitError, InputError
from bookkit.files import read_json, write_json
from bookkit.home import Book, find_book

CHECK_CELL = re.compile(r"""check\(\s*(["']\w+["']\s*,?\s*)+\)""")
CHECKER_CALL = re.compile(
    r"""\bchecker\(\s*["'](\d\d)["'],\s*globals\(\)(?:,\s*(?:version\s*=\s*)?(\d{1,4}))?\s*\)"""
)


@dataclass(frozen=True)
class Questions:
    """What marks each answer, and the answers of each exercise, by its number."""

    key: Key
    exercises: Mapping[str, tuple[str, ...]]


def chapter_and_version(cells: Iterable[str]) -> tuple[str, int] | None:
    """Return what a notebook's code gives to `checker`."""
    call = next(filter(None, map(CHECKER_CALL.search, cells)), None)
    return (call[1], int(call[2] or 1)) if call else None


def load_questions(chapter: str, version: int | None = None) -> Questions:
    """Return one version of a chapter's questions, by default the present one."""
    book = find_book()
    module = _key_module(chapter, book)
    published = _published(module)
    if version is None or version == len(published) + 1:
        return _present(chapter, book)
    if not 1 <= version <= len(published):
        raise InputError(
            f"This notebook shows version {version} of chapter {chapter}'s exercises, which this "
            "bookkit does not know. Upgrade bookkit."
        )
    code, record = module.load(), published[version - 1]
    known = {**getattr(code, "RETIRED", {}), **code.KEY}
    key = {name: _restore(name, entry, known.get(name)) for name, entry in record["key"].items()}
    return Questions(key, {n: tuple(names) for n, names in record["exercises"].items()})


def present_version(chapter: str, book: Book) -> int:
    """Return the number of the last published version, or the next if the questions differ."""
    published = _published(_key_module(chapter, book))
    with chdir(book.root):
        now = _record(_present(chapter, book))
        return len(published) + (not published or not _asks_the_same(published[-1], now))


def publish_versions(book: Book) -> dict[str, int]:
    """Record the questions of each chapter in which they are new. Return their versions."""
    new = {}
    for chapter, module in book_code.chapter_modules("key", book).items():
        published = _published(module)
        is_own = module.path.resolve().is_relative_to(book.root.resolve())
        if is_own and (version := present_version(chapter, book)) > len(published):
            write_json(_file(module), [*published, _record(_present(chapter, book))])
            new[chapter] = version
    return new


def _key_module(chapter: str, book: Book) -> book_code.Module:
    known = book_code.chapter_modules("key", book)
    if chapter not in known:
        raise InputError(f"Chapter {chapter!r} has no exercises. Choose from: {', '.join(known)}.")
    return known[chapter]


def _file(module: book_code.Module) -> Path:
    return module.path.with_name("versions.json")


def _published(module: book_code.Module) -> list[dict[str, Any]]:
    return list(read_json(_file(module))) if _file(module).is_file() else []


def _present(chapter: str, book: Book) -> Questions:
    """Each answer belongs to the exercise under which the book's notebook first checks it."""
    key: Key = _key_module(chapter, book).load().KEY
    paths = (p for s in book.shelves for p in s.root.glob(f"chapters/exercises/{chapter}-*.ipynb"))
    path, count, places = next(paths, None), 0, dict[str, int]()
    for cell in read_json(path)["cells"] if path else ():
        source = "".join(cell["source"]).strip()
        if cell["cell_type"] == "markdown":
            count += sum(name == "exercise" for name, _ in directives(source))
        for name in re.findall(r"""["'](\w+)""", source) if CHECK_CELL.fullmatch(source) else ():
            places.setdefault(name, count)
    exercises: dict[str, tuple[str, ...]] = {}
    for name in sorted(key, key=lambda name: places.get(name, count + 1)):
        number = f"{int(chapter)}.{places.get(name, count + 1)}"
        exercises[number] = (*exercises.get(number, ()), name)
    return Questions(key, exercises)


def _record(questions: Questions) -> dict[str, Any]:
    return {
        "exercises": {number: list(names) for number, names in questions.exercises.items()},
        "key": {name: _entry(question) for name, question in questions.key.items()},
    }


def _entry(question: Question | None) -> Any:
    match question:
        case Pencil(answer, _, tolerance):
            return {"pencil": answer, "tolerance": tolerance}
        case Choice(answer, options):
            return {"choice": answer, "options": list(options)}
        case Audit(entries):
            return {"audit": {name: _entry(entry) for name, entry in entries.items()}}
        case Written():
            return "written"
    return question and "function"


def _asks_the_same(first: Any, second: Any) -> bool:
    """Claims are verified, which takes time, only where the records differ."""
    return bool(first == second or _meaning(first) == _meaning(second))


def _meaning(record: Any) -> Any:
    """Return a record with each claim's field replaced by its value."""
    if isinstance(record, dict):
        return {name: _meaning(part) for name, part in record.items()}
    return claim_field(record) if isinstance(record, str) and "#" in record else record


def _restore(name: str, entry: Any, present: Question | None) -> Question:
    """Return a published question: the present one, with its feedback, if that asks the same."""
    match entry:
        case {"audit": entries}:
            now = present.entries if isinstance(present, Audit) else {}
            return Audit({part: _restore(part, e, now.get(part)) for part, e in entries.items()})
        case _ if present and _asks_the_same(_entry(present), entry):
            return present
        case {"pencil": answer, "tolerance": tolerance}:
            return Pencil(answer, _earlier_slips(answer, present), tolerance)
        case {"choice": answer, "options": options}:
            return Choice(answer, dict.fromkeys(options, ""))
        case "written":
            return Written()
    raise InputError(f"The key has lost {name!r}, which was published. Keep it in RETIRED.")


def _earlier_slips(answer: str, present: Question | None) -> dict[str, str]:
    """Return those of today's slips that the answer's own claim also holds."""
    claim_id, slips = answer.partition("#")[0], {}
    for reference, feedback in present.slips.items() if isinstance(present, Pencil) else ():
        earlier = f"{claim_id}#{reference.partition('#')[2]}"
        with suppress(BookkitError):
            claim_quantity(earlier)
            slips[earlier] = feedback
    return slips
