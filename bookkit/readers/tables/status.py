"""Columns that say whether a row's run succeeded."""

import re
import unicodedata
from collections.abc import Iterable

from bookkit.readers.findings import Findings
from bookkit.readers.tables.headings import EXIT_CODES, FAILURES, SUCCESSES, status_word, word_set
from bookkit.readers.tables.plan import Column
from bookkit.wording import listed

_GOOD = re.compile(
    r"ok(ay)?|pass(ed)?|success(ful)?|succeeded|done|completed?|finished|correct|valid|verified|"
    r"good|none|[✓✔✅-]"
)
_BAD = re.compile(
    r"(fail(ed|ure)?|error|timeout|timed.out|oom|out.of.memory|skip(ped)?|crash(ed)?|killed|"
    r"aborted|cancell?ed|incorrect|wrong|invalid|mismatch|not.ok|unsupported|[✗✘❌])(?P<more>\W.*)?"
)
_TROUBLE = re.compile(r"(?<!no )(?<!0 )(error|exception|fail(ed|ure)|out.of.memory|timed.out)\b")
_WARM_UP = re.compile(r"warm.?up")
# Spreadsheets save truth values in their own language.
_TRUTH = dict.fromkeys(word_set("true yes y 1 1.0 wahr vrai verdadero verdadeiro vero waar"), True)
_TRUTH |= dict.fromkeys(word_set("false no n 0 0.0 falsch faux falso onwaar"), False)


def _has_failed(word: str, cell: str) -> bool | None:
    """None if the cell could mean either."""
    cell = unicodedata.normalize("NFKC", cell).rstrip(".!")
    if not cell or _GOOD.fullmatch(cell):
        return False
    if _BAD.fullmatch(cell) or _TROUBLE.search(cell):
        return True
    if word in EXIT_CODES:
        return _TRUTH.get(cell, True)
    if cell in _TRUTH and word in SUCCESSES | FAILURES:
        return _TRUTH[cell] == (word in FAILURES)
    if word in FAILURES - {"error"} and cell.isdecimal():
        return bool(cell.strip("0"))
    if word in FAILURES:
        # A message is a failure, and a number is the size of a rounding error.
        return cell not in ("nan", "n/a", "null") and not re.match(r"[-+±]?\s*[\d.]", cell)
    return None


def means_failure(cell: str) -> bool:
    """Whether the cell is a plain word for a failed run, and nothing else."""
    found = _BAD.fullmatch(cell.lower())
    return bool(found and not found["more"])


def failures(column: Column, cells: Iterable[str], findings: Findings) -> set[str]:
    """The cells that mark a failed run or a warm-up. In other columns, only a plain word does."""
    distinct = dict.fromkeys(cells)
    word = status_word(column.heading.text)
    if word == "warmup":
        # Where every row has some, the column counts the calls that came before it.
        truths = {cell: _TRUTH.get(cell.lower()) for cell in distinct}
        is_flag = set(truths.values()) == {True, False}
        return {cell for cell, truth in truths.items() if truth and is_flag}
    if column.heading.role != "status":
        return {c for c in distinct if means_failure(c) or _WARM_UP.fullmatch(c.lower())}
    meanings = {cell: _has_failed(word, cell.lower()) for cell in distinct}
    if unclear := [repr(cell[:20]) for cell, failed in meanings.items() if failed is None]:
        findings.note(
            f"Rows are judged though their {column} is {listed(unclear)}. Remove any that failed."
        )
    return {cell for cell, failed in meanings.items() if failed}
