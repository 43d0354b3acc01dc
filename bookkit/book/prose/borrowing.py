"""The unit that a bare number takes from its neighbours, or that was left outside its link."""

import re

from bookkit import units
from bookkit.book.prose.passages import BOUND
from bookkit.book.prose.shown import read_shown, read_unit
from bookkit.book.prose.vocabulary import SCALES, UNIT, any_of

_RANGE = re.compile(r"[\s-]*(?:to|–|—|-|--|±|\\pm|\\text\{\s*(?:to|–|--?)\s*\})\s*")
_RANGE_START = re.compile(r"(?:^|\(|\b(?i:from|by|is|are|takes?|reach(?:es)?)\s)\s*\Z")
_LIST = re.compile(r"\s*(?:,|,?\s*(?:and|or|against))\s*")
_AFTER = re.compile(
    rf"[-\s]?\s*({UNIT}|{any_of(SCALES)}\b|fold\b)"
    rf"|((?:/\s?|\sper\s){UNIT}|[x×](?!\s*[\w§{BOUND}])|(?!(?:st|nd|rd|th)\b)[^\W_]+)"
    r"|([x×])(?= [a-z]{2})"
)
_SCALING = re.compile(rf"/|{any_of(SCALES)}")
_SCALED_COLUMN = re.compile(rf"(?:[(\[]|, |\bin )({any_of(SCALES)}s)\b")
_BEFORE = re.compile(rf"(?:(?<![\w{BOUND}])[-−]|(?<!\w)\.|\d[.,]?|{BOUND}[.,]?)\Z")


def lent_unit(text: str, offset: int, later: int, later_unit: str, own_unit: str) -> str | None:
    """Return the unit of the number at `later`, if it ends a range or list begun at `offset`."""
    between = text[offset + 1 : later]
    if _RANGE.fullmatch(between):
        # In "from 3 GB/s at order 500 to 9 GB/s", no reader takes 500 for a rate.
        plainly_a_range = "to" not in between or _RANGE_START.search(text, 0, offset)
        return later_unit if plainly_a_range or _fits(own_unit, later_unit) else None
    return later_unit if _LIST.fullmatch(between) and _fits(own_unit, later_unit) else None


def column_unit(header: str, cell_text: str, own_unit: str) -> str | None:
    """Return the unit in a header such as "time (ms)", "time, ms", "time in ms" or "GB/s"."""
    bracketed = re.findall(r"[(\[]([^()\[\]]+)[)\]]", header)
    parts = [part.strip() for text in (*bracketed, header) for part in re.split(",| in ", text)]
    words = header.split() or [""]
    # A symbol at either end counts, as in "% of peak"; a word there does not, as in "bytes read".
    parts += [
        word for word in (words[0], words[-1]) if not re.fullmatch("[A-Za-z][a-z]{2,}|B", word)
    ]
    if scale := _SCALED_COLUMN.search(header):
        return scale[1]  # No unit, so a bare number under it is refused.
    unit = next(filter(None, map(_header_unit, parts)), None)
    if unit and (cell_text.strip() == BOUND or _fits(own_unit, unit)):
        return unit
    return None


def _header_unit(text: str) -> str | None:
    if text in ("min", "times", "x", "h"):
        return None
    return read_unit(text) or (read_unit(text.lower()) if text.istitle() and text[3:] else None)


def own_unit_of(text: str) -> str:
    """Return the unit that a link's text holds, or an empty string."""
    shown = read_shown(text)
    return shown.unit if shown else ""


def left_outside(text: str, offset: int, has_unit: bool) -> str | None:
    """Return what changes the number of the link at `offset` from outside it, if anything does."""
    if before := _BEFORE.search(text, max(offset - 2, 0), offset):
        return before[0].replace(BOUND, "…")
    after = _AFTER.match(text, offset + 1)
    if (
        after
        and after[2]
        and after[0].startswith(" per")
        and not (has_unit and "second" in after[0])
    ):
        return None  # "[4 bytes] per word" says what the bytes are of.
    outside = after[after.lastindex or 0] if after else None
    # "[4 bytes] words" or "[13 µs] second run": a further noun does not change a whole quantity.
    if after and after[1] and has_unit and re.fullmatch("[a-z]{3,}", after[1]):
        return outside if _SCALING.match(after[1]) else None
    return outside


def _fits(own_unit: str, unit: str) -> bool:
    return units.compatible(own_unit, unit)
