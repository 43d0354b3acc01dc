"""The grades as a CSV file that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from bookkit.book.grading.grades import Grade
from bookkit.files import FileKind, read_bytes, write_bytes
from bookkit.measure.saving import unused_name

_FIRST = ("student", "score", "total", "percent")
# What a spreadsheet would run as a formula, or turn into a date or another number.
_NOT_KEPT = re.compile(
    r"\s*[=+\-@＝＋－＠].*|[\t\r].*|(?![1-9]\d{0,10}$)\d[\d\s.,:/%eE+-]*", re.DOTALL
)


def _is_ours(data: bytes) -> bool:
    """A sheet to which someone has added a column holds their work, and is not replaced."""
    heading = data.decode("utf-8-sig", "replace").splitlines()[:1]
    own = rf"{','.join(_FIRST)}(,chapter_\d+|,exercise_\d+_\d+)*,notes"
    return bool(heading and re.fullmatch(own, heading[0]))


GRADES = FileKind("a sheet of grades as bookkit wrote it", _is_ours)


def write_sheet(path: Path, grades: Sequence[Grade]) -> Path | None:
    """Write the sheet. Return where an earlier one is kept, since it may hold corrections."""
    sheet, kept = as_csv(grades), None
    if path.is_file() and (earlier := read_bytes(path)) not in (sheet, b""):
        write_bytes(kept := unused_name(path, "earlier"), earlier)
    write_bytes(path, sheet)
    return kept


def as_csv(grades: Sequence[Grade]) -> bytes:
    """Return a row for each student: the sum, then each chapter and its exercises, then notes."""
    rows = [_row(grade) for grade in grades]
    marks = {column for row in rows for column in row} - {*_FIRST, "notes"}
    ordered = sorted(marks, key=lambda column: [int(part) for part in column.split("_")[1:]])
    sheet = io.StringIO()
    writer = csv.DictWriter(sheet, [*_FIRST, *ordered, "notes"])
    writer.writeheader()
    writer.writerows(rows)
    text = sheet.getvalue()
    # Without a byte-order mark, Excel garbles every letter beyond ASCII.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "backslashreplace")


def _row(grade: Grade) -> dict[str, str]:
    numbers = {"score": grade.score, "total": grade.total}
    numbers["percent"] = 100 * grade.score / max(grade.total, 1)
    for chapter, marks in grade.chapters.items():
        numbers[f"chapter_{int(chapter)}"] = sum(marks.values())
        numbers |= {f"exercise_{number.replace('.', '_')}": mark for number, mark in marks.items()}
    texts = {"student": grade.student, "notes": "; ".join(grade.notes)}
    return {name: f"{round(value, 2):g}" for name, value in numbers.items()} | {
        name: f"'{text}" if _NOT_KEPT.fullmatch(text) else text for name, text in texts.items()
    }
