"""The names that may hold digits without being bound."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from bookkit.book.prose.numerals import quantities, spelled
from bookkit.book.prose.report import Finding
from bookkit.book.prose.sources import devices_of
from bookkit.book.prose.vocabulary import any_of
from bookkit.book_code import name_files
from bookkit.files import read_text
from bookkit.home import Book

_QUANTITY_IN_DISGUISE = re.compile(
    r"^[\W\d_]*$"  # No letter at all.
    r"|^\W*\d[\d.,]*(?:[-\s]|[kKMGBTx×]$|[eE][-+]?\d|[x×]\d)"  # "16 threads", "7B", "30x30".
    r"|[=<>≈~]"
    r"|(?i:\b(?:order|size|batch|length|width|stride|rank|factor|ridge|peak|about|of|step|chapter"
    r"|section|figure|table|exercise|top(?=[-\s]))[-\s]*\d)"
    r"|^[a-z]+[-\s]\d"  # A common noun and a number: "degree 4".
)


class Names:
    """The exempt names of a book and of the packaged one, and the names of their devices."""

    def __init__(self, book: Book) -> None:
        names = set(_device_names(book))
        self.findings: list[Finding] = []
        for shelf in book.shelves:
            for path in name_files(shelf):
                for name, line in _entries(path):
                    if is_quantity(name):
                        self.findings.append(_not_a_name(name, shelf, path, line))
                    else:
                        names.add(name)
        self._pattern = _pattern_of(frozenset(names))

    def mask(self, text: str) -> str:
        """Overwrite each name with letters, keeping every offset and line end."""
        return self._pattern.sub(lambda match: re.sub(r"\S", "n", match[0]), text)


@cache  # A refresh checks one file after another, against the same names.
def _pattern_of(names: frozenset[str]) -> re.Pattern[str]:
    pattern = any_of(names).replace(r"\ ", r"\s")
    return re.compile(rf"(?<![^\W_])(?<!\d[.,]){pattern}s?(?![^\W_]|[.,]\d|%)")


@cache
def is_quantity(name: str) -> bool:
    """Say whether an entry would free a number rather than a name."""
    return bool(_QUANTITY_IN_DISGUISE.search(name)) or any(quantities(name)) or any(spelled(name))


def _not_a_name(name: str, book: Book, path: Path, line: int) -> Finding:
    file = path.relative_to(book.root) if path.is_relative_to(book.root) else path
    message = f'"{name}" is a quantity, not a name. Remove it, and bind the number in the prose.'
    return Finding(file.as_posix(), None, line, "name-is-quantity", message)


def _entries(path: Path) -> Iterator[tuple[str, int]]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            yield line.strip(), number


def _device_names(book: Book) -> Iterable[str]:
    for device in devices_of(book).values():
        short = device.name.removeprefix(f"{device.vendor} ")
        # An alias such as "4090" would free that number everywhere.
        aliases = (alias for alias in device.aliases if not alias.isdigit())
        yield from (device.id, device.id.upper().replace("-", " "), device.name, short, *aliases)
