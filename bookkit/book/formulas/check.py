"""Check each piece of math in a project as its mark asks, and count them."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from bookkit import book_code
from bookkit.book.formulas import marks
from bookkit.book.formulas.model import FormulaError, Model, models_in
from bookkit.book.formulas.notation import RELATION
from bookkit.errors import InputError
from bookkit.home import Book
from bookkit.tex import BRACED

if TYPE_CHECKING:
    from bookkit.book.formulas.statements import Grounds

UNCHECKED = "unchecked-formula"
_BOUND_NUMBER = re.compile(rf"\\href\s*\{{([^{{}}]*)\}}\s*\{{{BRACED}\}}")


@dataclass
class Tally:
    """How many formulas were checked, and the place and reason of each that is excused."""

    displayed: int = 0
    inline: int = 0
    #: Inline equations and inequalities that have no mark, and so are not checked.
    unmarked: int = 0
    excused: list[tuple[str, str]] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.displayed += other.displayed
        self.inline += other.inline
        self.unmarked += other.unmarked
        self.excused += other.excused

    def as_json(self) -> dict[str, object]:
        excused = [{"place": place, "reason": reason} for place, reason in self.excused]
        counts = {"displayed": self.displayed, "inline": self.inline, "excused": excused}
        return counts | {"unmarked_inline": self.unmarked} if any(counts.values()) else {}

    def summary(self) -> str:
        """How many formulas go unchecked, if any do."""
        if not (self.excused or self.unmarked):
            return ""
        return (
            f"Formulas checked: {self.displayed} displayed, {self.inline} inline. Not checked: "
            f"{len(self.excused)} with a reason (see --json), {self.unmarked} inline with no mark."
        )


class Formulas:
    """Reads the math of one file after another. SymPy is imported when a formula needs it."""

    def __init__(self, book: Book, tally: Tally) -> None:
        self._book, self._tally = book, tally
        self._modules: dict[str, dict[str, Model]] = {}
        #: By file: its last marked or displayed formula, with its function or its premise.
        self._last: dict[str, tuple[str, Model | None, str]] = {}

    def check(
        self, tex: str, file: str, place: str, is_displayed: bool, value_of: Callable[[str], float]
    ) -> None:
        """Raise a FormulaError for any fault. `value_of` gives the number that a link binds."""
        mark, plain = marks.MARK.search(tex), marks.unmarked(tex)
        if re.search(r"\\href\s*\{\s*formulas?:", plain) or len(marks.MARK.findall(tex)) > 1:
            advice = f"Start the math with one empty link, as in {marks.written('NAME')} a = b."
            raise FormulaError("bad-link", advice)
        if not mark and not is_displayed:
            self._tally.unmarked += _states_something(plain)
            return
        plain = _BOUND_NUMBER.sub(lambda link: f"{{{value_of(link[1]):.30f}}}", plain)
        last, self._last[file] = self._last.get(file), (plain, None, plain)
        if not mark:
            raise FormulaError(UNCHECKED, self._advice(plain, file))
        if mark["name"] == marks.NONE:
            if not (reason := " ".join((mark["reason"] or "").split())):
                advice = f"Say why it cannot be checked: {marks.written('none#the reason')}."
                raise FormulaError("bad-link", advice)
            self._tally.excused.append((place, reason))
            return
        self._tally.displayed += is_displayed
        self._tally.inline += not is_displayed
        grounds = self._grounds(mark["name"], file, last)
        self._last[file] = (plain, grounds.model, grounds.premise)
        if "{nan}" not in plain:  # A link that binds no number is reported as that.
            _verify(plain, grounds)

    def _grounds(
        self, name: str, file: str, last: tuple[str, Model | None, str] | None
    ) -> "Grounds":
        from bookkit.book.formulas.statements import Grounds

        if name == marks.IDENTITY:
            return Grounds()
        if name != marks.STEP:
            return Grounds(self._model(name, file))
        if last is None:
            raise FormulaError("unknown-formula", "No formula comes before this step.")
        before, model, premise = last
        return Grounds(model, premise, before)

    def _model(self, name: str, file: str) -> Model:
        folder, _, wanted = name.rpartition(".")
        known = self._models(folder) if folder else self._models_for(file)
        if wanted in known:
            return known[wanted]
        close = difflib.get_close_matches(wanted, known, n=3)
        remedy = f"Did you mean {' or '.join(close)}?" if close else self._where(file, folder)
        raise FormulaError("unknown-formula", f"There is no @formula() called {name}. {remedy}")

    def _where(self, file: str, folder: str = "") -> str:
        path = PurePosixPath(folder or _folder_of(file), "formulas.py")
        return f"Define it in {path} of the book's code."

    def _models_for(self, file: str) -> dict[str, Model]:
        return self._models("") | self._models(_folder_of(file))

    def _models(self, folder: str) -> dict[str, Model]:
        """Return the functions in a folder's formulas.py. A name only chooses among files."""
        if folder not in self._modules:
            found: dict[str, Model] = {}
            for package in book_code.packages(self._book):
                path = package.folder / folder / "formulas.py"
                if re.fullmatch(r"\w*", folder) and path.is_file():
                    try:
                        found |= models_in(vars(book_code.Module(package, path).load()))
                    except InputError as error:
                        raise FormulaError("bad-formula-function", str(error)) from error
            self._modules[folder] = found
        return self._modules[folder]

    def _advice(self, tex: str, file: str) -> str:
        for name, model in self._models_for(file).items():
            from bookkit.book.formulas.statements import Grounds

            try:
                _verify(tex, Grounds(model), explain=False)
            except FormulaError:
                continue
            return f"This formula is not checked. Start it with {marks.written(name)}."
        return (
            f"This formula is not checked. Start it with {marks.written('NAME')}, where NAME is "
            f"identity, step, none#the reason, or a function. {self._where(file)}"
        )


def _states_something(tex: str) -> bool:
    """Whether math has a relation, other than one that only gives a bound number."""
    return bool(re.search(rf"(?:{RELATION})(?!\s*\\href)", tex))


def _folder_of(file: str) -> str:
    """The code of `chapters/03-memory-hierarchy.ipynb` is in `memory_hierarchy`."""
    chapter = re.fullmatch(r"\d\d-(.+)", PurePosixPath(file).stem)
    return chapter[1].replace("-", "_") if chapter else ""


def _verify(tex: str, grounds: "Grounds", explain: bool = True) -> None:
    from bookkit.book.formulas.statements import verify

    try:
        verify(tex, grounds)
    except FormulaError as error:
        if not (explain and grounds.model and error.code == "wrong-formula"):
            raise
        from bookkit.book.formulas.expected import expected

        raise FormulaError(error.code, f"{error}{expected(grounds.model)}") from None
    except RecursionError:
        raise FormulaError("unreadable-formula", "The formula nests too deeply.") from None
