"""Check one text: its bound numbers and its formulas match, and it has no other numbers."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from bookkit import units
from bookkit.book.formulas.check import UNCHECKED
from bookkit.book.formulas.marks import unmarked
from bookkit.book.formulas.model import FormulaError
from bookkit.book.prose import (
    borrowing,
    bound_check,
    comparatives,
    finding_check,
    labels,
    latex,
    math_text,
    numerals,
)
from bookkit.book.prose.bound_check import Number
from bookkit.book.prose.context import Reporter
from bookkit.book.prose.links import Form, Link, find_links
from bookkit.book.prose.markdown import Document, tagged_link
from bookkit.book.prose.passages import BOUND, Passage, Piece
from bookkit.book.prose.report import Problem, Statement
from bookkit.book.prose.vocabulary import UNIT
from bookkit.registry import Field
from bookkit.registry.tree import is_number

# Four times the longest chapter. Some rules take time in the square of a text's length.
LONGEST_TEXT = 200_000

_RAW_LINK = re.compile(r"\b(?:claim|device):(?:link-\d+|[a-z0-9-]+#[\w.]*|c\d\d-[a-z0-9-]+)")
_CHAPTER = re.compile(r"(?i)\bchapter\s(\d\d?)\b")
_LOCATOR = re.compile(
    r"(?i)(?:§|\b(?:chapter|section|figure|table|page|theorem)\s)\s?\d+(?:\.\d+)*"
)
_ENDS_IN_NUMBER = re.compile(rf"(?:(?<![\w^{{])[\d.]+|{BOUND})\s*$")
# Not the 2 of "n/2 bytes" or "n - 2 words", where the unit belongs to the whole expression.
_ENDS_IN_TERM = re.compile(r"(?:^|[=≈<>]|\\(?:approx|sim|[lg]eq?))\s*\d+\s*$")
_COMPARATIVE = re.compile(r"\s+(?:faster|slower|speedup|more|less|as)\b")
_UNIT_NEXT = re.compile(rf"[-\s]?\s*{UNIT}")


class Unbound(NamedTuple):
    """A number that has no link, with the unit of its column if it stands in a table."""

    text: str
    line: int
    code: str = "unbound-number"
    form: Form = "markdown"
    borrowed: str | None = None


class TextCheck(Reporter):
    """Checks one text by the rules of a page."""

    _links: Sequence[Link] = ()

    def run(self, source: str) -> None:
        """Check a Markdown source."""
        self.read(Document(source))

    def read(self, document: Document | latex.Document) -> None:
        self._links = document.links
        for line, problem in document.problems:
            self.add(line, problem)
        for passage in document.passages:
            self._passage(passage)
        for line, problem in labels.swaps(document.passages):
            self.advise(line, problem)

    def _passage(self, passage: Passage) -> None:
        self._prose(passage.text, passage.line, passage.column)
        numbers = []
        for offset, piece in passage.pieces.items():
            line = passage.line_at(offset)
            if piece.link and piece.link.target.field is not None:
                numbers.append(Number(offset, piece.link, piece.text.strip(), line))
            elif piece.link and piece.link.target.finding is not None:
                self._prose(comparatives.without_multiples(piece.text), line)
            elif piece.link and piece.link.target.is_none:
                self._prose(piece.text, line)
            elif piece.link:
                self._whole_source(piece.link, piece.text, line)
            elif piece.kind == "math":
                self._math(unmarked(piece.text), line, passage, offset)
                self._formula(piece, line)
            elif piece.kind == "code":
                self._code(piece.text, line)
            elif piece.kind == "reference":
                self._reference(piece, line)
        bound_check.check_in_prose(self, numbers, passage)
        self._findings(passage)

    def _findings(self, passage: Passage) -> None:
        sources = self.context.sources
        for offset, outcome, problem in finding_check.linked(passage, sources):
            piece, line = passage.pieces[offset], passage.line_at(offset)
            if problem:
                self.add(line, problem)
            if outcome and piece.link:
                place, words = self.at(line), piece.text.strip()
                self.context.report.statements.append(
                    Statement(
                        place, self.part, piece.link, words, passage.sentence(offset), outcome
                    )
                )
        unlinked = finding_check.unlinked(passage, sources)
        for offset, problem in (*unlinked, *self.context.run_facts.problems(passage)):
            self.advise(passage.line_at(offset), problem)

    def _prose(self, text: str, line: int, column: str | None = None) -> None:
        if not text.strip(f"{BOUND} \n"):
            return
        text = self.context.names.mask(self._without_raw_links(text, line))
        borrowed = borrowing.column_unit(column, BOUND, "") if column else None
        for offset, found in numerals.numerals(text):
            self._unbound(Unbound(found, line + text.count("\n", 0, offset), borrowed=borrowed))
        for offset, found in numerals.spelled(text):
            self._unbound(Unbound(found, line + text.count("\n", 0, offset), "spelled-number"))

    def _without_raw_links(self, text: str, line: int) -> str:
        for match in _RAW_LINK.finditer(text):
            message = (
                "This link is not rendered as one. Write [text](claim:ID#field) in prose, outside "
                "raw HTML, and \\href{claim:ID#field}{text} in math."
            )
            self.add(line + text.count("\n", 0, match.start()), Problem("bad-link", message))
        return _RAW_LINK.sub("", text)

    def _whole_source(self, link: Link, text: str, line: int) -> None:
        """A link without a field binds nothing, so its text is ordinary prose."""
        found = self.context.sources.look_up(link.target)
        if isinstance(found, Problem):
            self.add(line, found)
        self._prose(text.replace(link.target.id, ""), line)

    def _reference(self, piece: Piece, line: int) -> None:
        text = piece.text
        if re.match("https?://", piece.address):
            is_address = re.search(r"[a-z]\.[a-z]", text) and text.strip() in piece.address
            text = "" if is_address else _LOCATOR.sub("", text)
        elif typed := _CHAPTER.search(text):
            name = PurePosixPath(piece.address.lstrip("#").partition("#")[0]).stem
            if self.context.chapter_numbers.get(name) != int(typed[1]):
                message = f'"{typed[0]}" links to {piece.address}, which is not that chapter.'
                self.add(line, Problem("wrong-reference", message))
            text = text.replace(typed[0], "", 1)
        for passage in Document(text).passages if "$" in text else [Passage(1, text)]:
            self._passage(replace(passage, line=line))

    def _code(self, code: str, line: int) -> None:
        bare = re.fullmatch(r"[-−~≈]?\s*(?![01]$)\d[\d,.]*(?:[eE][-+]?\d+)?", code.strip())
        text = self.context.names.mask(code)
        for offset, found in [(0, bare[0])] if bare else numerals.quantities(text):
            self._unbound(Unbound(found, line + text.count("\n", 0, offset)))

    def _formula(self, piece: Piece, line: int) -> None:
        def value_of(address: str) -> float:
            link = tagged_link(self._links, address)
            field = link and self.context.sources.look_up(link.target)
            if isinstance(field, Field) and field.unit is not None and is_number(field.value):
                return units.to_base(field.value, field.unit).value
            return math.nan

        place = self.at(line)
        try:
            self.context.formulas.check(
                piece.text, place.file, str(place), piece.is_displayed, value_of
            )
        except FormulaError as error:
            problem = Problem(error.code, str(error))
            if error.code == UNCHECKED:
                self._unchecked_formula(line, problem)
            else:
                self.add(line, problem)

    def _unchecked_formula(self, line: int, problem: Problem) -> None:
        self.advise(line, problem, "formulas")

    def _math(self, source: str, line: int, passage: Passage, offset: int) -> None:
        numbers, text, done = [], "", 0
        for found in find_links(source):
            if found.in_math and (link := tagged_link(self._links, str(found.target))):
                text += math_text.simplify(source[done : found.start])
                number = Number(
                    len(text), link, math_text.plain(link.text), line + text.count("\n")
                )
                if link.target.finding is not None:
                    message = (
                        "Only words in prose can link to a finding. Move the link out of math."
                    )
                    self.add(number.line, Problem("bad-link", message))
                elif link.target.field is None:
                    self._whole_source(link, number.text, number.line)
                else:
                    numbers.append(number)
                text += BOUND + "\n" * source.count("\n", found.start, found.end)
                done = found.end
        text += self._without_raw_links(math_text.simplify(source[done:]), line + text.count("\n"))
        bound_check.check_in_math(self, numbers, text, passage, offset)
        for start, words in math_text.text_runs(text):
            self._prose(words, line + text.count("\n", 0, start))
        # A unit in the prose after the math belongs to the number that ends it.
        unit = _UNIT_NEXT.match(passage.text, offset + 1) if _ENDS_IN_NUMBER.search(text) else None
        if unit and text.rstrip().endswith(BOUND) and numbers:
            bound_check.report_outside(self, numbers[-1], unit[0].strip())
        elif unit and _ENDS_IN_TERM.search(text):
            text += f"\\text{{{unit[0]}}}"
        elif re.fullmatch(r"\d+x", text) and _COMPARATIVE.match(passage.text, offset + 1):
            text = text.replace("x", "\\times")
        for start, numeral in math_text.unbound_numerals(self.context.names.mask(text)):
            self._unbound(Unbound(numeral, line + text.count("\n", 0, start), form="math"))

    def _unbound(self, number: Unbound) -> None:
        text = " ".join(number.text.split())
        if fits := self.fitting(text, number.borrowed):
            offers = [fits[0].link(text, number.form), *map(str, fits[1:])]
            remedy = f"It would fit {' or '.join(offers)}"
        elif number.code == "spelled-number":
            remedy = "Bind its number words to a field, as in [twice](claim:ID#field) as fast."
        elif re.match(r"[^\W\d_]", text):
            remedy = "A name goes in names.txt (`names` in _config.yml), and a formula in math."
        else:
            remedy = "No field fits it: correct it, or add it to a claim."
        self.add(number.line, Problem(number.code, f'"{text}" is not bound to a claim. {remedy}'))
