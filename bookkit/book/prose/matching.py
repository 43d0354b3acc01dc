"""Decide whether a link's text says what its field holds."""

import math
import re
from fractions import Fraction

from bookkit import units
from bookkit.book.prose.report import Problem
from bookkit.book.prose.shown import Shown, read_shown, read_unit
from bookkit.registry.evaluation import BARE_UNITS

TOLERANCE = Fraction(1, 10)
# A wrong prefix moves a bound by this factor and can leave it true: "over 10 µs" for 13 ms.
LOOSEST_BOUND = 1000
_KINDS = {"": "a count", "count": "a count", "fraction": "a fraction", "ratio": "a ratio"}
_DATA_PREFIX = re.compile(r"([kKMGT])(i?)(B.*)")


def mismatch(text: str, borrowed: str | None, value: object, unit: str | None) -> Problem | None:
    """Return what is wrong with showing a field as `text`, or None if nothing is."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return _words_mismatch(text, value)
    shown = read_shown(text)
    if shown is None:
        return Problem(
            "unreadable-number",
            f'"{text}" is not "[qualifier] number [unit]". Keep other words outside the link; '
            f"the field is {describe(value, unit)}.",
        )
    return number_mismatch(text, shown, shown.unit or borrowed or "", value, unit or "")


def number_mismatch(
    text: str, shown: Shown, shown_unit: str, value: float, unit: str
) -> Problem | None:
    """Compare a number, read as being in `shown_unit`, with a field."""
    quoted = f'"{text}"' + (f" (in {shown_unit})" if shown_unit != shown.unit else "")
    converted = in_shown_unit(value, unit, shown_unit)
    if converted is None:
        return _unit_problem(quoted, shown_unit, value, unit)
    if not agrees(shown, converted):
        advice = _advice(shown, converted)
        return Problem(
            "wrong-number",
            f"{quoted} does not match the field, which is "
            f"{describe(value, unit, shown_unit)}. {advice}",
        )
    twin = _better_twin(shown, shown_unit, value, unit)
    if twin:
        return Problem(
            "wrong-unit",
            f"{quoted} fits only because its digits cannot tell {shown_unit} from {twin}. Write "
            f"{describe(value, unit, twin)}, or show more digits of "
            f"{describe(value, unit, shown_unit)}.",
        )
    return None


def looseness(text: str, borrowed: str | None, value: object, unit: str | None) -> Problem | None:
    """Return the fault of a true bound that is further from its field than rounding explains."""
    shown = read_shown(text)
    if not (shown and shown.relation in ("<", ">", "≤", "≥") and isinstance(value, int | float)):
        return None
    shown_unit = shown.unit or borrowed or ""
    exact = in_shown_unit(value, unit or "", shown_unit)
    if exact is None or not shown.value:
        return None
    step = shown.step or abs(shown.value) / 2
    while shown.step and shown.plain_digits and step >= 1 and not shown.value % (10 * step):
        step *= 10
    gap = abs(shown.value - exact)
    if shown.relation in ("<", ">"):
        is_close = gap <= step and (not exact or abs(shown.value) <= 10 * abs(exact))
    else:  # "Up to" says that the bound is reached.
        is_close = gap < step and gap <= abs(shown.value) / 4
    message = (
        f'"{text}" is looser than its field, {describe(value, unit, shown_unit)}. Round the field '
        "outwards to the digits shown, or state the bound in a finding."
    )
    return None if is_close else Problem("loose-bound", message)


def in_shown_unit(value: float, unit: str, shown_unit: str) -> Fraction | None:
    """Convert a field exactly, or return None if it cannot be shown in that unit."""
    if not shown_unit and units.base_unit(unit) in BARE_UNITS:
        value = units.to_base(value, unit).value
    elif read_unit(shown_unit) and units.compatible(unit, shown_unit):
        value = units.convert(value, unit, shown_unit)
    else:
        return None
    # Twelve digits, so that the last bits of a float cannot decide a rounding.
    return Fraction(value if isinstance(value, int) or value.is_integer() else f"{value:.12g}")


def agrees(shown: Shown, value: Fraction) -> bool:
    """Apply the rules for rounding and for inequalities."""
    number, relation = shown.value, shown.relation
    if relation in ("<", ">", "≤", "≥"):
        return _bound_holds(shown, value) and not _too_loose(number, value)
    if relation == "≲" and abs(value) > abs(number):
        return False
    if relation == "=" or (shown.step is None and not relation):
        return abs(value - number) <= abs(number) / 10**9
    near = abs(value - number) <= TOLERANCE * abs(number)
    return near and (shown.step is None or round_half_up(value, shown.step) == number)


def round_half_up(value: Fraction, step: Fraction) -> Fraction:
    """Round to a multiple of `step`, with ties away from zero."""
    return (-1 if value < 0 else 1) * math.floor(abs(value) / step + Fraction(1, 2)) * step


def describe(value: object, unit: str | None, to: str | None = None) -> str:
    """Show a field with digits to spare, in the unit `to` if it has one."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return f'"{value}"'
    return units.display(value, unit or "", to or None, digits=5)


def plain_words(text: str) -> str:
    """Drop what does not count when words are compared: case, hyphens and spacing."""
    return " ".join(re.sub(r"(?<=[^\W\d])[-_‑](?=[^\W\d])", " ", text).casefold().split())


def _bound_holds(shown: Shown, value: Fraction) -> bool:
    if value == shown.value:
        return shown.relation in ("≤", "≥")
    return (value < shown.value) == (shown.relation in ("<", "≤"))


def _too_loose(number: Fraction, value: Fraction) -> bool:
    small, large = sorted((abs(number), abs(value)))
    return small > 0 and large >= LOOSEST_BOUND * small


def _advice(shown: Shown, value: Fraction) -> str:
    if shown.relation in ("<", ">", "≤", "≥"):
        if _bound_holds(shown, value):
            return "The bound is so loose that its unit may be a slip: give a closer one."
        return "The inequality is false."
    if shown.step is None:
        return 'A fraction or a power of two is exact, unless it follows "about".'
    if round_half_up(value, shown.step) == shown.value and shown.relation in ("", "≈"):
        return "It is more than 10% away: show another digit."
    return 'Round half up to the digits shown; trailing zeros count, except after "about".'


def _unit_problem(quoted: str, shown_unit: str, value: float, unit: str) -> Problem:
    field = describe(value, unit)
    if not shown_unit:
        return Problem("missing-unit", f"{quoted} needs its unit inside the link: it is {field}.")
    if read_unit(shown_unit) is None:
        return Problem(
            "wrong-unit",
            f'{quoted}: "{shown_unit}" is not a unit as the book spells them. Keep other words '
            f"outside the link; the field is {field}.",
        )
    kind = f"{_KINDS[unit]}, " if unit in _KINDS else ""
    return Problem("wrong-unit", f"{quoted} has the wrong unit: the field is {kind}{field}.")


def _better_twin(shown: Shown, shown_unit: str, value: float, unit: str) -> str | None:
    """Return GiB for GB, or the reverse, if the digits fit both and the field is in the other.

    A field is binary if it is stored so, or is a whole number of the binary unit.
    """
    match = _DATA_PREFIX.fullmatch(shown_unit)
    if match is None or shown.relation in ("<", ">", "≤", "≥") or not shown.value:
        return None
    prefix, is_binary, rest = match.groups()
    twin = prefix.replace("K", "k") + rest if is_binary else f"{prefix.upper()}i{rest}"
    in_twin = in_shown_unit(value, unit, twin)
    if in_twin is None or not agrees(shown, in_twin):
        return None
    in_binary = in_shown_unit(value, unit, shown_unit) if is_binary else in_twin
    field_is_binary = "iB" in unit or (in_binary is not None and in_binary.denominator in (1, 2, 4))
    return twin if field_is_binary != bool(is_binary) else None


def _words_mismatch(text: str, value: object) -> Problem | None:
    if isinstance(value, bool):
        spellings = ("yes", "true") if value else ("no", "false")
    elif isinstance(value, str):
        spellings = (value, value)
    else:
        return Problem("unknown-field", f'"{text}" is bound to a field that has no value.')
    if plain_words(text) in map(plain_words, spellings):
        return None
    return Problem(
        "wrong-words",
        f'"{text}" does not match the field, which says "{spellings[0]}". '
        "Use those words, and reread the sentence.",
    )
