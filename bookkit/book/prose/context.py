"""What the checks of all texts share, and how one of them reports what it finds."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from bookkit.book.formulas.check import Formulas
from bookkit.book.prose.links import Target
from bookkit.book.prose.names import Names
from bookkit.book.prose.pages import numbers_by_name
from bookkit.book.prose.report import Finding, Place, Problem, Report
from bookkit.book.prose.run_facts import RunFacts
from bookkit.book.prose.sources import Sources
from bookkit.book.prose.suggest import Suggester
from bookkit.registry import Registry

_PARTS = {"source": "", "alt": "In the alt text: ", "caption": "In the caption: "}


class Context:
    """One run of the check. With `strict`, a quantity outside the pages must be bound too."""

    def __init__(self, registry: Registry, strict: bool = False) -> None:
        self.registry, self.root, self.strict = registry, registry.root, strict
        self.report = Report()
        self.sources = Sources(registry)
        self.suggester = Suggester(self.sources.fields)
        self.run_facts = RunFacts(self.sources)
        self.names = Names(registry.book)
        self.formulas = Formulas(registry.book, self.report.formulas)
        self.chapter_numbers = numbers_by_name(registry.root)


@dataclass
class Reporter:
    """Reports on the text at `place`, which is a cell's source, alt text or caption (`part`)."""

    context: Context
    place: Place
    part: str = "source"

    def add(self, line: int | None, problem: Problem) -> None:
        self.context.report.findings.append(self._placed(line, problem))

    def advise(self, line: int | None, problem: Problem, check: str = "findings") -> None:
        """Add a fault if the book has turned `check` on, and otherwise a warning."""
        if check in self.context.registry.book.settings.checks:
            self.add(line, problem)
        else:
            self.context.report.warnings.append(self._placed(line, problem))

    def at(self, line: int) -> Place:
        return self.place._replace(line=line)

    def fitting(self, text: str, borrowed: str | None) -> list[Target]:
        """Return the fields that a number could be bound to, this chapter's first."""
        return self.context.suggester.fitting(
            text, borrowed, PurePosixPath(self.place.file).name[:2]
        )

    def _placed(self, line: int | None, problem: Problem) -> Finding:
        file, cell, _ = self.place
        return Finding(file, cell, line, problem.code, _PARTS[self.part] + problem.message)
