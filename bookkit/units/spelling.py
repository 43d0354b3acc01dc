"""Quantities as people type them: "13us", "67 Tflops", "50.6 t/s"."""

import math
import re

from bookkit.errors import InputError
from bookkit.units.dimensions import RATES, Quantity, compatible, to_base
from bookkit.units.numerals import parse_number, split

_PER_SECOND = r"( ?/ ?s(?:ec(?:ond)?)?|[ _]per[ _]s(?:ec(?:ond)?)?|ps)"
_TIME_WORD = re.compile(r"(?i)(p|n|u|µ|μ|m|pico|nano|micro|milli)?(?:s|secs?|seconds?)")
_WORK_WORD = re.compile(rf"(?i)([kmgtpe]?)(flop|op)(s?){_PER_SECOND}?")
_DATA_WORD = re.compile(rf"(?i)(?:([kmgtp])(i?))?(b|bytes?|bits?){_PER_SECOND}?")
_TOKEN_WORD = re.compile(rf"([kKM]?) ?(?i:(?:tok(?:en)?s?|t(?= ?/|ps)){_PER_SECOND}?)")
_EXAMPLES = {
    "s": "ns, us, ms or s",
    "B": "B, MB, MiB, GB or GiB",
    "B/s": "MB/s, GB/s, GiB/s or TB/s",
    "FLOP": "FLOP, MFLOP or GFLOP",
    "FLOP/s": "GFLOP/s or TFLOP/s",
    "token/s": "tok/s",
}


def normalise(unit: str, expect: str | None = None) -> str:
    """Respell a unit as people type it ("Tflops", "USEC", "gb/s", "t/s") in the book's way.

    "GFLOPS" is a rate, unless `expect` says that work is wanted. Integer peaks are quoted in TOPS,
    which count a multiply-add as two, and so stand for TFLOP/s where `expect` wants that.
    """
    unit = unit.strip()
    if match := _TIME_WORD.fullmatch(unit):
        prefix = (match[1] or "").casefold()
        return ("µ" if prefix in ("u", "μ", "micro") else prefix[:1]) + "s"
    if match := _WORK_WORD.fullmatch(unit):
        prefix, name = match[1].upper().replace("K", "k"), match[2].upper()
        is_rate = match[4] or (match[3] and expect not in ("FLOP", "OP"))
        if prefix and expect in ("FLOP", "FLOP/s"):
            name = "FLOP"
        return prefix + name + ("/s" if is_rate else "")
    if match := _DATA_WORD.fullmatch(unit):
        prefix, binary = match[1] or "", match[2]
        if match[3] == "b" and (prefix.isupper() or match[4] == "ps"):
            spelt = prefix.upper() + (binary or "")
            raise InputError(
                f"{unit!r} could be bits or bytes. Write {spelt}B for bytes, "
                f"or {spelt}bit for bits."
            )
        prefix = prefix.upper() + "i" if binary else prefix.upper().replace("K", "k")
        name = "bit" if match[3].lower().startswith("bit") else "B"
        return prefix + name + ("/s" if match[4] else "")
    if match := _TOKEN_WORD.fullmatch(unit):
        return match[1].replace("K", "k") + ("token/s" if match[2] else "token")
    return "×" if unit == "x" else unit


def parse(text: str, expect: str | None = None, default: str | None = None) -> Quantity:
    """Read a quantity such as "13 µs" or "67Tflops" into its base unit.

    `expect` is the base unit that it must have. A bare number takes the unit `default`; with no
    default it is a count, which `expect` then refuses.
    """
    if (parts := split(text)) is None:
        raise InputError(f"{text!r} is not a finite number with a unit, such as 13us or 4TB/s.")
    number, spelt = parts
    unit = normalise(spelt, expect) or default or ""
    if expect is not None and not compatible(unit, expect):
        cause = f"is in {spelt!r}" if unit else "has no unit"
        raise InputError(f"{text!r} {cause}. Give it in {_EXAMPLES.get(expect, expect)}.")
    quantity = to_base(parse_number(number), unit)
    if not math.isfinite(quantity.value):
        raise InputError(f"{text!r} is too large to be a finite number.")
    return quantity


def parse_rate(text: str) -> Quantity:
    """Read a rate of arithmetic, of traffic or of tokens. Its unit says which."""
    quantity = parse(text)
    if quantity.unit == "OP/s":
        quantity = parse(text, "FLOP/s")
    if quantity.unit not in RATES:
        raise InputError(f"{text!r} needs a unit of rate, such as TFLOP/s, GB/s or tok/s.")
    return quantity
