"""Check a project, its book, or some chapters or files of it, without running a notebook."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from bookkit.book.citations import read_entries
from bookkit.book.formulas.check import Formulas
from bookkit.book.prose import code_cells, documents, outputs, pages
from bookkit.book.prose.document_check import DocumentCheck
from bookkit.book.prose.links import Target
from bookkit.book.prose.matching import mismatch
from bookkit.book.prose.names import Names
from bookkit.book.prose.numerals import quantities
from bookkit.book.prose.report import Finding, Place, Problem, Report
from bookkit.book.prose.run_code import UNRECORDED, code_findings
from bookkit.book.prose.sanitisers import sanitiser_findings
from bookkit.book.prose.sources import Sources
from bookkit.book.prose.suggest import Suggester
from bookkit.book.prose.text_check import LONGEST_TEXT, Context, TextCheck
from bookkit.errors import ClaimError, InputError
from bookkit.files import read_text
from bookkit.home import Book
from bookkit.registry import Field, Registry
from bookkit.registry import Problem as ClaimProblem
from bookkit.registry.claim_files import claim_file
from bookkit.registry.counts import impossible_counts
from bookkit.registry.evaluation import Outcome
from bookkit.registry.lock import LOCK_FILE, breaches


def check_book(
    root: Path, chapters: Sequence[str] = (), registry: Registry | None = None
) -> Report:
    """Return every fault in the registry and the pages, and every bound number.

    With `chapters`, only their pages are read, with their claims and those that they use.
    A caller that goes on to use the claims passes its `registry`, which then has them verified.
    """
    context = _context(root, registry)
    chapters = pages.chapter_numbers(root, chapters)
    _check_pages(context, root, chapters)
    return _conclude_book(context, root, chapters)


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
    context = _context(root, registry, strict)
    own = _check_pages(context, root, ())
    others = [path for path in _documents_under(root, context.report, root) if path not in own]
    DocumentCheck(context, root, printed).run(others, named=False)
    return _conclude_book(context, root, ())


def check_files(
    root: Path, paths: Sequence[Path], registry: Registry | None = None, *, strict: bool = False
) -> Report:
    """Check files, those in folders, and the claims that they use. A page keeps a page's rules."""
    context = _context(root, registry, strict)
    named: dict[Path, None] = {}
    for path in paths:
        found = _documents_under(path, context.report, root) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no Markdown or LaTeX file of this project.")
        named |= dict.fromkeys(file.parent.resolve() / file.name for file in found)
    own = set(pages.page_paths(root))
    for path in filter(own.__contains__, named):
        _check_page(context, root, path)
    DocumentCheck(context, root).run([path for path in named if path not in own], named=True)
    used = sorted(context.sources.used)
    return _conclude(context, used, context.sources.registry.problems(used))


def _context(root: Path, registry: Registry | None, strict: bool = False) -> Context:
    sources = Sources(registry or Registry(root))
    suggester = Suggester(sources.fields)
    book, report = Book(root), Report()
    formulas = Formulas(book, report.formulas)
    return Context(
        sources, suggester, Names(book), _chapter_numbers(root), report, formulas, strict
    )


def _documents_under(folder: Path, report: Report, root: Path) -> list[Path]:
    found = documents.survey(folder)
    report.left_out += [f"{documents.name_of(path, root)}/" for path in found.passed_over]
    report.left_out += [f"{documents.name_of(p, root)}/ (another project)" for p in found.projects]
    return found.documents


def _check_pages(context: Context, root: Path, chapters: Sequence[str]) -> set[Path]:
    paths = pages.page_paths(root, chapters)
    for path in paths:
        _check_page(context, root, path)
    if not chapters:
        for key, title in pages.contents_entries(root):
            if key in ("title", "caption"):
                TextCheck(context, Place("_toc.yml")).run(title)
    return set(paths)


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


def _conclude_book(context: Context, root: Path, chapters: Sequence[str]) -> Report:
    sources, registry = context.sources, context.sources.registry
    own = claims_of(registry, chapters)
    ids = sorted({*own, *sources.used})
    faults = registry.problems(ids if chapters else None)
    faults += registry.problems(sorted(set(ids) - set(own)))  # The packaged book's, if it uses any.
    report = _conclude(context, ids, list(dict.fromkeys(faults)))
    for claim_id in own:
        report.findings += _statement_findings(context, claim_id)
        report.findings += _condition_findings(context, claim_id)
        # Only a published claim gets here with such a count: another does not verify.
        claim = sources.claim(claim_id)
        for cause in impossible_counts(claim) if claim and not claim.successor else ():
            problem = Problem("wrong-count", f"In this published claim, {cause} Supersede it.")
            TextCheck(context, Place(claim_file(claim_id))).advise(None, problem)
    report.findings += _source_findings(sources, own)
    _check_records(context, own, whole=not chapters)
    report.findings += [*context.names.findings, *sanitiser_findings(root)]
    return report


def _check_records(context: Context, ids: Sequence[str], whole: bool) -> None:
    """Hold the runs to their code, and the lock to its past."""
    registry, report = context.sources.registry, context.report
    for found in code_findings(registry.book, filter(None, map(context.sources.claim, ids))):
        if found.code == UNRECORDED:
            TextCheck(context, Place(found.file)).advise(None, Problem(found.code, found.message))
        else:
            report.findings.append(found)
    if not whole or any(found.file == LOCK_FILE for found in report.findings):
        return
    lock = TextCheck(context, Place(LOCK_FILE))
    try:
        for message, is_new in breaches(registry.root, ids):
            (lock.add if is_new else lock.advise)(None, Problem("changed-lock", message))
    except ClaimError as error:
        lock.add(None, Problem("claim", str(error).removeprefix(f"{LOCK_FILE}: ")))


def claims_of(registry: Registry, chapters: Sequence[str]) -> list[str]:
    """Return the IDs of some chapters' claims, or all IDs if no chapter is named."""
    prefixes = tuple(f"c{number}-" for number in chapters) or ""
    return [claim_id for claim_id in registry.ids() if claim_id.startswith(prefixes)]


def _statement_findings(context: Context, claim_id: str) -> Iterator[Finding]:
    """A statement heads its claim's page and cannot hold a link, so some field must fit it."""
    claim = context.sources.claim(claim_id)
    if claim is None or claim.successor:
        return
    statement = context.names.mask(claim["statement"])
    for offset, found in quantities(statement):
        texts = (found, " ".join([*statement[:offset].split()[-1:], found]))  # "about 1200 GB/s"
        if all(mismatch(text, None, *field) for field in claim.fields().values() for text in texts):
            message = f'The statement says "{found}", which fits none of its fields. Leave it out.'
            yield Finding(f"claims/{claim_id}.json", None, None, "wrong-statement", message)


def _condition_findings(context: Context, claim_id: str) -> Iterator[Finding]:
    """A claim's page shows its findings, so each must hold even if no sentence links to it."""
    claim, file = context.sources.claim(claim_id), claim_file(claim_id)
    for name in claim.findings if claim and not claim.successor else ():
        target = Target("claim", claim_id, finding=name)
        found = context.sources.finding(target)
        if isinstance(found, Outcome) and not found.holds:
            if any(said.link.target == target for said in context.report.statements):
                continue
            message = (
                f'The finding "{name}" does not hold: {found.condition} is {found.shown}. '
                "Correct it, or remove it."
            )
            found = Problem("broken-finding", message)
        if isinstance(found, Problem):
            text = read_text(context.sources.registry.root / file)
            at = text.find(f'"{name}"', text.find('"findings"'))
            yield Finding(file, None, text.count("\n", 0, max(at, 0)) + 1, *found)


def _source_findings(sources: Sources, ids: Sequence[str]) -> Iterator[Finding]:
    """Sphinx checks the citations in pages, but never sees those in claims."""
    bibliography = sources.registry.root / "references.bib"
    if not bibliography.is_file():
        return
    try:
        keys = set(read_entries(bibliography))  # pybtex's own look-up would ignore case
    except InputError as error:
        yield Finding(bibliography.name, None, None, "unreadable-page", str(error))
        return
    for claim in filter(None, map(sources.claim, ids)):
        for source in claim.get("sources", ()):
            if "cite" in source and source["cite"] not in keys and not claim.successor:
                message = (
                    f'references.bib has no entry "{source["cite"]}". Add it, or mend the key.'
                )
                yield Finding(f"claims/{claim['id']}.json", None, None, "unknown-source", message)


def _chapter_numbers(root: Path) -> dict[str, int]:
    """Map each chapter's file name and label to its number, whether or not it is written yet."""
    listed = [Path(entry) for key, entry in pages.contents_entries(root) if key == "file"]
    numbers = {}
    for path in [*listed, *(root / "chapters").glob("*")]:
        if match := re.fullmatch(r"(\d\d)-(.+)", path.stem):
            for name in (path.stem, f"ch-{match[2]}", f"exercises-{match[2]}"):
                numbers[name] = int(match[1])
    return numbers


def _check_page(context: Context, root: Path, path: Path) -> None:
    file = path.relative_to(root).as_posix()
    context.report.page_count += 1
    try:
        cells = pages.read_cells(path)
    except InputError as error:
        problem = Problem("unreadable-page", str(error).removeprefix(f"{path}: "))
        TextCheck(context, Place(file)).add(None, problem)
        return
    for index, cell in enumerate(cells):
        check = TextCheck(context, Place(file, cell.number))
        if len(cell.source) > LONGEST_TEXT:
            message = f"The text has more than {LONGEST_TEXT:,} characters. Split it."
            check.add(None, Problem("unreadable-page", message))
        elif cell.kind == "code":
            _check_code(context, check, cell)
            for problem in outputs.problems(cells, index, context.sources):
                check.advise(None, problem)
            for part in pages.FIGURE_TEXTS:
                if text := cell.figure_text(part):
                    TextCheck(context, Place(file, cell.number), part).run(text)
        else:
            check.run(cell.source)


def _check_code(context: Context, check: TextCheck, cell: pages.Cell) -> None:
    for line, problem in code_cells.evasions(cell):
        check.add(line, problem)
    for problem in code_cells.figure_problems(cell):
        check.add(None, problem)
    for line, text in code_cells.displayed_text(cell.source):
        if not re.search(r"\d", text):
            continue
        for offset, found in quantities(context.names.mask(text)):
            message = (
                f'"{found}" is typed into a string or comment. Format it from a claim, as in '
                'f"{claim.text(field)}", or move it to the prose.'
            )
            check.add(line + text.count("\n", 0, offset), Problem("typed-quantity", message))
        for claim_id in code_cells.CLAIM_ID.findall(text):
            found_claim = context.sources.look_up(Target("claim", claim_id))
            if isinstance(found_claim, Problem):
                check.add(line, found_claim)
