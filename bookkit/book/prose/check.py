"""Check a project, its book, or some chapters or files of it, without running a notebook."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from bookkit.book.prose import documents, pages
from bookkit.book.prose.claim_check import check_claims, check_lock
from bookkit.book.prose.context import Context
from bookkit.book.prose.document_check import DocumentCheck
from bookkit.book.prose.links import Target
from bookkit.book.prose.page_check import check_page, check_pages
from bookkit.book.prose.report import Finding, Report
from bookkit.book.prose.sanitisers import sanitiser_findings
from bookkit.errors import InputError
from bookkit.registry import Field, Registry
from bookkit.registry import Problem as ClaimProblem


def check_book(
    root: Path, chapters: Sequence[str] = (), registry: Registry | None = None
) -> Report:
    """Return every fault in the registry and the pages, and every bound number.

    With `chapters`, only their pages are read, with their claims and those that they use.
    A caller that goes on to use the claims passes its `registry`, which then has them verified.
    """
    context = Context(registry or Registry(root))
    chapters = pages.chapter_numbers(root, chapters)
    check_pages(context, chapters)
    return _conclude_book(context, chapters)


def check_project(
    root: Path,
    chapters: Sequence[str] = (),
    registry: Registry | None = None,
    *,
    strict: bool = False,
    printed: Mapping[Target, Field] | None = None,
) -> Report:
    """Check the book and, unless `chapters` narrows it, every other Markdown and LaTeX file.

    With `strict`, an unbound quantity is a fault in those too. `printed` has what macros are taken
    to print, in place of their fields' present values.
    """
    if chapters:
        return check_book(root, chapters, registry)
    context = Context(registry or Registry(root), strict)
    own = check_pages(context, ())
    others = [path for path in _documents_under(root, context.report, root) if path not in own]
    DocumentCheck(context, printed).run(others, named=False)
    return _conclude_book(context, ())


def check_files(
    root: Path, paths: Sequence[Path], registry: Registry | None = None, *, strict: bool = False
) -> Report:
    """Check files, those in folders, and the claims that they use. A page keeps a page's rules."""
    context = Context(registry or Registry(root), strict)
    named: dict[Path, None] = {}
    for path in paths:
        found = _documents_under(path, context.report, root) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no Markdown or LaTeX file of this project.")
        named |= dict.fromkeys(file.parent.resolve() / file.name for file in found)
    own = set(pages.page_paths(root))
    for path in filter(own.__contains__, named):
        check_page(context, path)
    DocumentCheck(context).run([path for path in named if path not in own], named=True)
    used = sorted(context.sources.used)
    return _conclude(context, used, context.registry.problems(used))


def _documents_under(folder: Path, report: Report, root: Path) -> list[Path]:
    found = documents.survey(folder)
    report.left_out += [f"{documents.name_of(path, root)}/" for path in found.passed_over]
    report.left_out += [f"{documents.name_of(p, root)}/ (another project)" for p in found.projects]
    return found.documents


def _conclude(context: Context, ids: Sequence[str], faults: Sequence[ClaimProblem]) -> Report:
    """Put the report in order, with the claims' own faults first."""
    report = context.report
    report.findings.sort(key=lambda found: (found.file, found.cell or 0, found.line or 0))
    report.warnings.sort(key=lambda found: (found.file, found.cell or 0, found.line or 0))
    report.bindings.sort(key=lambda b: (b.place.file, b.place.cell or 0, b.part, b.link.start))
    report.claim_count = len(ids)
    report.findings[:0] = [
        Finding(file, None, None, "claim", message.removeprefix(f"{file}: "))
        for file, _, message in faults
    ]
    return report


def _conclude_book(context: Context, chapters: Sequence[str]) -> Report:
    sources, registry = context.sources, context.registry
    own = claims_of(registry, chapters)
    ids = sorted({*own, *sources.used})
    faults = registry.problems(ids if chapters else None)
    faults += registry.problems(sorted(set(ids) - set(own)))  # The packaged book's, if it uses any.
    report = _conclude(context, ids, list(dict.fromkeys(faults)))
    check_claims(context, own)
    if not chapters:
        check_lock(context, own)
    report.findings += [*context.names.findings, *sanitiser_findings(context.root)]
    return report


def claims_of(registry: Registry, chapters: Sequence[str]) -> list[str]:
    """Return the IDs of some chapters' claims, or all IDs if no chapter is named."""
    prefixes = tuple(f"c{number}-" for number in chapters) or ""
    return [claim_id for claim_id in registry.ids() if claim_id.startswith(prefixes)]
