"""What the check finds, and what it saw bound."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bookkit.book.formulas.check import Tally
from bookkit.book.prose.links import Link
from bookkit.registry.evaluation import Outcome


class Place(NamedTuple):
    """A spot in the book. Cells and lines count from one; a Markdown file has no cells."""

    file: str
    cell: int | None = None
    line: int | None = None

    def __str__(self) -> str:
        parts = (self.file, self.cell and f"cell {self.cell}", self.line and f"line {self.line}")
        return ", ".join(part for part in parts if isinstance(part, str))


class Problem(NamedTuple):
    """A fault in a piece of text, before it is placed in the book."""

    code: str
    message: str


@dataclass(frozen=True)
class Finding:
    """One fault, with its remedy in the message."""

    file: str
    cell: int | None
    line: int | None
    code: str
    message: str

    def __str__(self) -> str:
        return f"{Place(self.file, self.cell, self.line)}: {self.message} [{self.code}]"


@dataclass(frozen=True)
class Binding:
    """A link to a field, as a reader meets it."""

    place: Place
    part: str  # Which text of the cell holds the link: "source", "alt" or "caption".
    link: Link
    text: str
    borrowed_unit: str | None
    sentence: str
    value: object
    unit: str | None


@dataclass(frozen=True)
class Statement:
    """Words that link to a finding."""

    place: Place
    part: str
    link: Link
    text: str
    sentence: str
    outcome: Outcome


@dataclass
class Report:
    """The outcome of checking a book, or some files."""

    findings: list[Finding] = field(default_factory=list)
    bindings: list[Binding] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    #: What would be a fault, if the book's configuration turned its check on.
    warnings: list[Finding] = field(default_factory=list)
    formulas: Tally = field(default_factory=Tally)
    page_count: int = 0
    claim_count: int = 0
    #: The files other than pages that were read.
    documents: list[str] = field(default_factory=list)
    #: The quantities in those files that are bound to nothing, when that is no fault.
    unbound: list[Place] = field(default_factory=list)
    #: What was not read, and why.
    left_out: list[str] = field(default_factory=list)
