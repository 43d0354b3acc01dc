"""Compare the bound numbers of a passage, or of its math, with their fields."""

from collections.abc import Iterator
from dataclasses import dataclass

from bookkit.book.prose import borrowing, math_text
from bookkit.book.prose.context import Reporter
from bookkit.book.prose.links import Link
from bookkit.book.prose.matching import looseness, mismatch
from bookkit.book.prose.passages import BOUND, Passage
from bookkit.book.prose.report import Binding, Problem
from bookkit.registry import Field


@dataclass(frozen=True)
class Number:
    """A link to a field, at an offset in a passage or in its math."""

    offset: int
    link: Link
    text: str
    line: int


def check_in_prose(reporter: Reporter, numbers: list[Number], passage: Passage) -> None:
    text = passage.with_only_links()
    for number, borrowed in _compare(reporter, numbers, text, passage, None):
        has_unit = bool(borrowing.own_unit_of(number.text) or borrowed)
        outside = borrowing.left_outside(text, number.offset, has_unit)
        report_outside(reporter, number, outside or _unit_in_next_piece(passage, number.offset))


def check_in_math(
    reporter: Reporter, numbers: list[Number], text: str, passage: Passage, offset: int
) -> None:
    """`text` is the simplified math, which stands at `offset` in the passage."""
    for number, _ in _compare(reporter, numbers, text, passage, offset):
        report_outside(reporter, number, math_text.left_outside(text, number.offset))


def report_outside(reporter: Reporter, number: Number, outside: str | None) -> None:
    if outside:
        message = (
            f'"{outside}" changes the meaning of "{number.text}" from outside its link. '
            "Move it inside, and bind a field that has that unit."
        )
        reporter.add(number.line, Problem("outside-link", message))


def _compare(
    reporter: Reporter, numbers: list[Number], text: str, passage: Passage, math_offset: int | None
) -> Iterator[tuple[Number, str | None]]:
    """Compare each link with its field, last first, since units are lent backwards.

    Yield those that are numbers and agree, each with the unit that it borrowed.
    """
    later_offset, later_unit = len(text), ""
    for number in reversed(numbers):
        field = reporter.context.sources.look_up(number.link.target)
        own_unit, borrowed = borrowing.own_unit_of(number.text), None
        if isinstance(field, Problem):
            reporter.add(number.line, field)
        elif field is not None:
            if field.unit is not None and not own_unit:
                if later_unit:
                    borrowed = borrowing.lent_unit(
                        text, number.offset, later_offset, later_unit, field.unit
                    )
                if not borrowed and passage.column:
                    borrowed = borrowing.column_unit(passage.column, passage.text, field.unit)
            sentence = passage.sentence(number.offset if math_offset is None else math_offset)
            place, part = reporter.at(number.line), reporter.part
            reporter.context.report.bindings.append(
                Binding(place, part, number.link, number.text, borrowed, sentence, *field)
            )
            is_right = number.link.form == "macro" or _agrees(reporter, number, borrowed, field)
            if is_right and field.unit is not None:
                yield number, borrowed
        later_offset, later_unit = number.offset, own_unit or borrowed or ""


def _agrees(reporter: Reporter, number: Number, borrowed: str | None, field: Field) -> bool:
    if problem := mismatch(number.text, borrowed, *field):
        message = f"{problem.message} It is bound to {number.link.target}."
        if problem.code == "wrong-number" and (fits := reporter.fitting(number.text, borrowed)):
            message += f" As written it would fit {' or '.join(map(str, fits))}."
        reporter.add(number.line, Problem(problem.code, message))
        return False
    if field.unit is not None and (problem := looseness(number.text, borrowed, *field)):
        reporter.advise(number.line, problem)
    return True


def _unit_in_next_piece(passage: Passage, offset: int) -> str | None:
    piece = passage.pieces.get(offset + 1) or passage.pieces.get(offset + 2)
    if piece is None or piece.link or passage.text[offset + 1] not in f" {BOUND}":
        return None
    return math_text.unit_after(math_text.simplify(piece.text), 0)
