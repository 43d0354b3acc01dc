"""The one parser of numbers, with either decimal mark and any grouping of thousands."""

import math
import re
from collections.abc import Iterable

from bookkit.errors import InputError

# Far beyond any real quantity, and narrow enough that no product or quotient overflows.
SMALLEST, LARGEST = 1e-30, 1e30
_LARGEST_COUNT = 10**15
COUNT_SUFFIXES = {"k": 1e3, "m": 1e6, "b": 1e9, "g": 1e9, "t": 1e12}
"""How model cards shorten a count: 124M, 7B."""

_SPACES = " '’_\u00a0\u202f\u2009"
_NUMBER = rf"[-+−]?[.,]?\d(?:[\d_]|[.,](?=\d)|[{_SPACES}](?=\d{{3}}(?!\d)))*\.?(?:[eE][-+−]?\d+)?"
_QUANTITY = re.compile(rf"({_NUMBER})\s*(.*)", re.DOTALL)
_SPACED = re.compile(rf"(?<=\d)[{_SPACES}](?=\d{{3}}(?!\d))")
_EITHER_MARK = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
OTHER_MARK = {".": ",", ",": "."}
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{group}]\d{{2,3}})*[{group}]\d{{3}}([{mark}]\d*)?")
    for mark, group in OTHER_MARK.items()
}


def positive(value: float, what: str) -> float:
    """Return `value` if it can be a time, a rate or a size."""
    if not 0 < value < math.inf:
        raise InputError(f"{what} must be positive and finite, not {value:g}.")
    if not SMALLEST <= value <= LARGEST:
        raise InputError(f"{what} must lie between {SMALLEST:g} and {LARGEST:g}, not {value:g}.")
    return value


def _plain(text: str) -> str:
    return _SPACED.sub("", text.strip().replace("−", "-"))


def doubtful_mark(text: str) -> str | None:
    """The sign in 1,024 or 1.024, which could be a decimal mark or could group thousands."""
    either = _EITHER_MARK.fullmatch(_plain(text))
    return either[1] if either else None


def decimal_mark(text: str) -> str | None:
    """The decimal mark that a number shows. 1024 shows none, and 1,024 could show either."""
    plain = _plain(text)
    last = max(plain.rfind("."), plain.rfind(","))
    if last < 0 or _EITHER_MARK.fullmatch(plain):
        return None
    return OTHER_MARK[plain[last]] if plain.count(plain[last]) > 1 else plain[last]


def shared_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that the numbers among these cells show, if they show just one."""
    shown = {decimal_mark(cell) for cell in cells if split(cell) == (cell, "")} - {None}
    return shown.pop() if len(shown) == 1 else None


def parse_number(text: str, mark: str | None = None) -> float:
    """Read a finite number, with either decimal mark, and with or without grouped thousands.

    Only numbers such as 1,024 and 1.024 depend on `mark`, the decimal mark that the writer is
    known to use. With None, the point is decimal and the comma is refused; with "" both are.
    """
    plain = _plain(text)
    if _EITHER_MARK.fullmatch(plain):
        if mark == "" or (mark is None and "," in plain):
            raise InputError(
                f"{text!r} could be {plain[:-4]}{plain[-3:]} or {plain.replace(',', '.')}"
                f"{'0' * ('.' in plain)}. Write one of those."
            )
        mark = mark or "."
    else:
        mark = decimal_mark(plain) or "."
    if _GROUPED[mark].fullmatch(plain):
        plain = plain.replace(OTHER_MARK[mark], "")
    try:
        value = float(plain.replace(mark, "."))
    except ValueError:
        raise InputError(f"{text[:40]!r} is not a number.") from None
    if not math.isfinite(value):
        raise InputError(f"{text[:40]!r} is not a finite number.")
    return value


def parse_size(text: str) -> float:
    """Read a number that should be whole, so that the sign in 1.024 or 1,024 groups thousands."""
    return parse_number(text, "," if "." in text else ".")


def parse_count(value: object, what: str, least: int = 1) -> int:
    """Read a whole number: 4096, 4096.0, 4,096, 1e6 or 2^20."""
    text = str(value).strip()
    if text.isdecimal() and len(text) < 16 and (whole := int(text)) >= least:
        return whole
    power = re.fullmatch(r"(\d{1,2})(?:\^|\*\*)(\d{1,2})", text)
    try:
        number = float(int(power[1]) ** int(power[2])) if power else parse_number(text, ".")
    except InputError:
        number = math.nan
    if not (least <= number <= _LARGEST_COUNT and number.is_integer()):
        raise InputError(
            f"{what} must be a whole number from {least} to {_LARGEST_COUNT:.0e}, with no unit, "
            f"not {text[:40]!r}."
        )
    return int(number)


def split(text: str) -> tuple[str, str] | None:
    """Separate "1 024,5 µs" into its number and what follows. None if no number comes first."""
    match = _QUANTITY.fullmatch(text.strip())
    return (match[1], match[2]) if match else None
