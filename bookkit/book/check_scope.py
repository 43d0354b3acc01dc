"""Which project `bookkit check` holds a file against, and which folders it may not pass over."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from bookkit.book.prose import documents
from bookkit.book.prose.check import check_files
from bookkit.book.prose.report import Report
from bookkit.errors import InputError
from bookkit.home import enclosing_book, find_book
from bookkit.wording import listed


def check_named(paths: Iterable[Path], strict: bool) -> Report:
    """Hold each file against the project that it lies in, or else against this folder's."""
    by_root: dict[Path, list[Path]] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file. Check the path.")
        if not path.is_dir() and not documents.is_document(path):
            raise InputError(
                f"{path}: only Markdown and LaTeX can be checked ({' '.join(documents.SUFFIXES)}). "
                "With no file named, `bookkit check` verifies every claim."
            )
        project = enclosing_book(path if path.is_dir() else path.absolute().parent)
        by_root.setdefault((project or find_book()).root, []).append(path)
    whole = Report()
    for root, named in by_root.items():
        _add(whole, check_files(root, named, strict=strict), partial(_from_here, root))
    return whole


def refuse_unchecked_files(folder: Path) -> None:
    """Outside a project, the packaged book's pass would be taken for a verdict on these."""
    found = documents.survey(folder)
    own = [
        *filter(Path.is_dir, [folder / "claims"]),
        *found.projects,
        *(path for path in found.documents if path.suffix == ".tex" or documents.may_bind(path)),
    ]
    if own:
        raise InputError(
            "This folder is not in a project (one has claims/lock.json), so "
            f"{listed(documents.name_of(path, folder) for path in own)} would go unchecked. Name "
            "the files to check, change to a project, or start one with `bookkit init`."
        )


def _from_here(root: Path, name: str) -> str:
    here = Path.cwd()
    return name if here.is_relative_to(root) else documents.name_of(root / name, here)


def _add(whole: Report, report: Report, rename: Callable[[str], str]) -> None:
    whole.findings += [replace(found, file=rename(found.file)) for found in report.findings]
    whole.warnings += [replace(found, file=rename(found.file)) for found in report.warnings]
    whole.statements += [
        replace(found, place=found.place._replace(file=rename(found.place.file)))
        for found in report.statements
    ]
    whole.bindings += [
        replace(found, place=found.place._replace(file=rename(found.place.file)))
        for found in report.bindings
    ]
    whole.unbound += [place._replace(file=rename(place.file)) for place in report.unbound]
    whole.documents += map(rename, report.documents)
    whole.left_out += report.left_out
    whole.formulas.add(report.formulas)
    whole.page_count += report.page_count
    whole.claim_count += report.claim_count
