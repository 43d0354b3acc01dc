"""Which book bookkit works on, and what that book's `_config.yml` says about it."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from bookkit.errors import InputError
from bookkit.files import read_text

_PACKAGE = Path(__file__).resolve().parent
PACKAGED_BOOK = _PACKAGE / "_book"
CONFIG_FILE = "_config.yml"
_NOTHING = (None, "", "null", "~")
_OWN_KEYS = ("code", "names", "devices", "version", "address", "checks")
_CHECKS = ("findings", "formulas")


@dataclass(frozen=True)
class Settings:
    """What a book says of itself, as `docs/building.md` describes. What it leaves out is empty."""

    title: str = ""
    author: str = ""
    year: str = ""
    version: str = ""
    address: str = ""
    code: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    devices: tuple[str, ...] = ()
    #: The checks whose reports are faults. Those of the others are warnings.
    checks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Book:
    """A folder that holds claims: this book, another, or a paper's project."""

    root: Path

    @cached_property
    def settings(self) -> Settings:
        path = self.root / CONFIG_FILE
        return _read_settings(path) if path.is_file() else Settings()

    @property
    def library(self) -> "Book | None":
        """The packaged book, whose functions and claims every other sees behind its own."""
        packaged = packaged_book()
        return None if self == packaged else packaged

    @cached_property
    def shelves(self) -> "tuple[Book, ...]":
        """The books in which a name is looked up: this one, and then its library."""
        return (self, library) if (library := self.library) else (self,)

    @cached_property
    def device_folders(self) -> tuple[Path, ...]:
        """The folders of devices that are not in the catalogue. A later one hides an earlier."""
        folders = tuple(b.root / name for b in self.shelves[::-1] for name in b.settings.devices)
        if missing := [folder for folder in folders if not folder.is_dir()]:
            raise InputError(f"{CONFIG_FILE}: devices: {missing[0]} is not a folder. Make it.")
        return folders

    @property
    def writable(self) -> bool:
        """False for the copy inside an installed package."""
        return self.root != PACKAGED_BOOK


@cache
def packaged_book() -> Book:
    """Return the book that came with this bookkit: the installed copy, or the source checkout."""
    for folder in (PACKAGED_BOOK, _PACKAGE.parent):
        if (folder / CONFIG_FILE).is_file() and (folder / "claims").is_dir():
            return Book(folder)
    raise InputError("The package has lost its own copy of the book. Reinstall bookkit.")


def enclosing_book(start: Path | None = None) -> Book | None:
    """Return the nearest folder at or above `start`, or the working folder, that is a book."""
    try:
        here = (start or Path.cwd()).resolve()
    except FileNotFoundError:  # The working folder was deleted.
        return None
    return next((Book(folder) for folder in (here, *here.parents) if _is_book(folder)), None)


def find_book(start: Path | None = None) -> Book:
    """Return the enclosing book, or the packaged one where there is none."""
    return enclosing_book(start) or packaged_book()


def book_to_change(action: str) -> Book:
    """Return the enclosing book. An author's step never falls back on the packaged one."""
    book = enclosing_book()
    if book and book.writable:
        return book
    why = "is the installed package's read-only book" if book else "is not in a project"
    raise InputError(
        f"Cannot {action}: this folder {why}. Change to your project or to a clone of the book, "
        "or start a project with `bookkit init`."
    )


def _is_book(folder: Path) -> bool:
    claims = folder / "claims"
    marks = (claims / "lock.json", folder / "_toc.yml", folder / CONFIG_FILE)
    return claims.is_dir() and (
        any(mark.is_file() for mark in marks) or any(claims.glob("c[0-9][0-9]-*.json"))
    )


def _read_settings(path: Path) -> Settings:
    import yaml

    def mapping(value: Any, what: str) -> dict[str, Any]:
        if isinstance(value, dict):
            return value
        if value in _NOTHING:
            return {}
        raise InputError(f"{path}: {what} must be lines of `key: value`. Mend it.")

    def text(section: dict[str, Any], key: str) -> str:
        if not isinstance(value := section.get(key, ""), str):
            raise InputError(f"{path}: {key} must be one line of text. Mend it.")
        return "" if value in _NOTHING else value

    def texts(section: dict[str, Any], key: str) -> list[str]:
        listed = value if isinstance(value := section.get(key, ""), list) else [value]
        return list(filter(None, (text({key: each}, key) for each in listed)))

    def entries(key: str) -> tuple[str, ...]:
        for entry in (found := texts(own, key)):
            if Path(entry).is_absolute() or ".." in Path(entry).parts or not Path(entry).parts:
                raise InputError(f"{path}: {key}: {entry} is not below the book's folder. Move it.")
        return tuple(found)

    try:
        # Every value stays text, or version 1.10 would become 1.1.
        config = mapping(yaml.load(read_text(path), yaml.BaseLoader), "the file")
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML. Mend it.\n{error}") from None
    own = mapping(config.get("bookkit"), "bookkit")
    if unknown := [key for key in own if key not in _OWN_KEYS]:
        raise InputError(
            f"{path}: bookkit has no setting {unknown[0]!r}. It has {', '.join(_OWN_KEYS)}."
        )
    if unknown := [name for name in entries("checks") if name not in _CHECKS]:
        raise InputError(
            f"{path}: there is no check {unknown[0]!r}. Write checks: [{', '.join(_CHECKS)}]."
        )
    return Settings(
        title=text(config, "title"),
        author=" and ".join(texts(config, "author")),
        year="".join(re.findall(r"\d{4}", text(config, "copyright"))[-1:]),
        version=text(own, "version"),
        address=text(own, "address") or text(mapping(config.get("html"), "html"), "baseurl"),
        code=entries("code"),
        names=entries("names"),
        devices=entries("devices"),
        checks=entries("checks"),
    )
