"""The checks that exercise notebooks call, and the parts that an answer key is made of."""

from bookkit.book.exercises.checking import checker
from bookkit.book.exercises.functions import Code, Tested, expect_contract
from bookkit.book.exercises.outcome import Key, Outcome, Status, Wrong
from bookkit.book.exercises.pencil import Pencil
from bookkit.book.exercises.worksheet import Audit, Choice, Written

__all__ = [
    "Audit",
    "Choice",
    "Code",
    "Key",
    "Outcome",
    "Pencil",
    "Status",
    "Tested",
    "Written",
    "Wrong",
    "checker",
    "expect_contract",
]
