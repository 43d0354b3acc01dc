"""How much of an answer is right, and the plain data as which an answer leaves its process."""

from collections.abc import Mapping
from typing import Any

from bookkit.book.exercises import Audit, Choice, Pencil, Status, Written
from bookkit.book.exercises.outcome import Question


def is_data(question: Question) -> bool:
    """Whether a question can be marked without running the student's code."""
    if isinstance(question, Audit):
        return all(map(is_data, question.entries.values()))
    return isinstance(question, Pencil | Choice | Written)


def count_parts(question: Question) -> int:
    """The number of things in an answer that a program can mark."""
    if isinstance(question, Audit):
        return sum(map(count_parts, question.entries.values()))
    return 0 if isinstance(question, Written) else 1


def count_right(question: Question, answer: object) -> int:
    if isinstance(question, Audit):
        sheet = answer if isinstance(answer, Mapping) else {}
        return sum(count_right(entry, sheet.get(name)) for name, entry in question.entries.items())
    return count_parts(question) and int(question.judge(answer).status is Status.PASSED)


def as_data(answer: Any, depth: int = 2) -> object:
    """Return an answer as JSON can hold it. What no question would take becomes None."""
    if getattr(answer, "shape", None) in ((), (1,)):
        answer = answer.item()
    if isinstance(answer, Mapping) and depth:
        return {str(name): as_data(part, depth - 1) for name, part in answer.items()}
    if isinstance(answer, tuple | list) and depth and len(answer) == 2:
        return [as_data(part, 0) for part in answer]
    if isinstance(answer, str):
        return answer if len(answer) < 1000 else None
    if isinstance(answer, int) and abs(answer) < 2**53:
        return answer  # As a float, 4 would not be the option "4".
    try:
        return float(answer)
    except (TypeError, ValueError, OverflowError):
        return None
