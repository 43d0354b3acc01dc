"""Check the bound numbers of a README or a paper, whose other numbers are the author's affair."""

from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path

from bookkit.book.prose import documents, latex, macros, markdown, pages
from bookkit.book.prose.context import Context, Reporter
from bookkit.book.prose.links import Target
from bookkit.book.prose.numerals import quantities
from bookkit.book.prose.report import Place, Problem
from bookkit.book.prose.text_check import LONGEST_TEXT, TextCheck, Unbound
from bookkit.errors import InputError
from bookkit.files import read_text
from bookkit.registry import Field

SIZE_LIMIT = 8 * 2**20
_RULES_OF_PAGES = ("missing-alt", "missing-caption", "wrong-reference")
_STALE_SHOWN = 10


class _BoundOnly(TextCheck):
    """Of the numbers that are not bound, it minds only those with a unit, and none in code."""

    def add(self, line: int | None, problem: Problem) -> None:
        if problem.code not in _RULES_OF_PAGES:
            super().add(line, problem)

    def _code(self, code: str, line: int) -> None:
        pass

    def _unchecked_formula(self, line: int, problem: Problem) -> None:
        pass

    def _unbound(self, number: Unbound) -> None:
        if not any(quantities(f"{number.text} {number.borrowed or ''}")):
            return
        if not self.context.strict:
            self.context.report.unbound.append(self.at(number.line))
        elif documents.is_latex(Path(self.place.file)):
            super()._unbound(number._replace(form="latex"))
        else:
            super()._unbound(number)


class DocumentCheck:
    """Checks files, with what they read in and the macro files from which they take numbers."""

    def __init__(self, context: Context, printed: Mapping[Target, Field] | None = None) -> None:
        self._context, self._root, self._printed = context, context.root, printed or {}
        self._seen: set[Path] = set()
        self._defined: set[Target] = set()

    def run(self, paths: Iterable[Path], named: bool) -> None:
        """A file that is not `named` may be someone else's: it need not be readable."""
        for path in paths:
            self._file(path, named)
        uses = [found for found in self._context.report.bindings if found.link.form == "macro"]
        if uses and not self._defined:
            for path in macros.files_under(self._root):
                self._file(path, named)
        for use in uses:
            if (target := use.link.target) in self._defined:
                continue
            remedy = f"Run {macros.EXPORT}."
            if not macros.is_exported(target):
                remedy = "Its name cannot be a macro's: use \\claimed."
            problem = Problem("stale-macros", f"No macro file has {target}. {remedy}")
            Reporter(self._context, use.place).add(use.place.line, problem)

    def _file(self, path: Path, named: bool) -> None:
        if (resolved := path.resolve()) in self._seen:
            return
        self._seen.add(resolved)
        report, name = self._context.report, documents.name_of(path, self._root)
        try:
            if path.suffix == ".ipynb":
                cells = [cell for cell in pages.read_cells(path) if cell.kind == "markdown"]
            else:
                cells = [pages.Cell(None, "markdown", read_text(path, SIZE_LIMIT))]
        except InputError as error:
            cause = str(error).removeprefix(f"{path}: ")
            if named or documents.may_bind(path):
                Reporter(self._context, Place(name)).add(None, Problem("unreadable-page", cause))
            else:
                report.left_out.append(f"{name} (it binds nothing, and is not readable as text)")
            return
        report.documents.append(name)
        for cell in cells:
            check = _BoundOnly(self._context, Place(name, cell.number))
            if not documents.is_latex(path):
                self._read(check, markdown.Document(cell.source, is_page=False))
            elif macros.is_macro_file(cell.source):
                self._macro_file(check, cell.source)
            else:
                self._read(check, latex.Document(cell.source, self._macro_text))
                for wanted, found in documents.read_in(path, cell.source, self._root):
                    if found:
                        self._file(found, named)
                    else:
                        report.left_out.append(f"{wanted} ({name} reads it in; it was not found)")

    def _macro_text(self, target: Target) -> str:
        field = self._printed.get(target) or self._context.sources.look_up(target)
        return macros.shown(field) if isinstance(field, Field) else "?"

    def _read(self, check: TextCheck, document: markdown.Document | latex.Document) -> None:
        for passage in document.passages:
            if len(passage.text) > LONGEST_TEXT:
                message = f"The paragraph has more than {LONGEST_TEXT:,} characters. Split it."
                check.add(passage.line, Problem("unreadable-page", message))
                return
        check.read(document)

    def _macro_file(self, check: TextCheck, source: str) -> None:
        self._defined.update(macros.defined(source))
        for line, problem in islice(macros.problems(self._context.sources, source), _STALE_SHOWN):
            check.add(line, problem)
