"""Write a field's new value in the style of the number that showed its old one."""

import re
from decimal import Decimal
from fractions import Fraction

from bookkit.book.prose import latex, math_text
from bookkit.book.prose.matching import in_shown_unit, mismatch, round_half_up
from bookkit.book.prose.report import Binding
from bookkit.book.prose.shown import read_shown

_NUMBER = re.compile(
    r"(?P<sign>[-−])?(?P<whole>\d+(?:(?P<comma>,|\{,\}|\\,)\d{3})*)(?:\.(?P<decimals>\d+))?"
    r"(?:(?P<times>[eE]|\s*[×·x]\s*10\^?|\s*\\(?:times|cdot)\s*10\^)"
    r"(?P<exponent>\{[-+]?\d+\}|[-+]?\d+|[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+))?"
)
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_MOST_EXTRA_DIGITS = 12


def rewritten(binding: Binding) -> str | None:
    """Return the link's source text with its digits renewed.

    None means that a person must: the number is a word, a bound or a fraction, or no longer fits
    its unit.
    """
    shown, source = read_shown(binding.text), binding.link.text
    old = _NUMBER.search(source)
    if not (shown and shown.plain_digits and shown.relation in ("", "≈") and old):
        return None
    if binding.unit is None or not isinstance(binding.value, int | float):
        return None
    value = in_shown_unit(binding.value, binding.unit, shown.unit or binding.borrowed_unit or "")
    if value is None:
        return None
    value /= shown.scale
    exponent = _exponent(value) if old["times"] else 0
    mantissa = value / Fraction(10) ** exponent
    places = len(old["decimals"] or "")
    if shown.relation and not places:
        places = len(old["whole"].replace(old["comma"] or ",", "").rstrip("0")) - 1
        places = min(places - _exponent(mantissa), 0)
    for extra in range(_MOST_EXTRA_DIGITS):
        number = _digits(mantissa, places + extra, old) + _power(exponent, old)
        text = source[: old.start()] + number + source[old.end() :]
        in_latex = binding.link.form == "latex"
        seen = latex.plain_text(text) if in_latex else math_text.plain(re.sub("[$*_`]", "", text))
        if not mismatch(seen, binding.borrowed_unit, binding.value, binding.unit):
            return text
    return None


def _exponent(value: Fraction) -> int:
    return Decimal(f"{float(value):.12g}").adjusted() if value else 0


def _digits(value: Fraction, places: int, old: re.Match[str]) -> str:
    step = Fraction(10) ** -places
    number = Decimal(int(round_half_up(value, step) / step)).scaleb(-places)
    text = f"{number:,f}".replace(",", old["comma"] or "")
    return text.replace("-", old["sign"] or "-")


def _power(exponent: int, old: re.Match[str]) -> str:
    if not old["times"]:
        return ""
    if "\\" in old["times"] or old["exponent"].startswith("{"):
        return f"{old['times']}{{{exponent}}}"
    raised = not old["exponent"].isascii()
    return old["times"] + (str(exponent).translate(_SUPERSCRIPTS) if raised else str(exponent))
