"""The table of units, and conversion between those of one dimension."""

from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from bookkit.errors import InputError

_PREFIXES = {
    spelling: Decimal(radix) ** power
    for spellings, radix, power in (
        ("p pico", 10, -12),
        ("n nano", 10, -9),
        ("µ μ u micro", 10, -6),
        ("m milli", 10, -3),
        ("k kilo", 10, 3),
        ("M mega", 10, 6),
        ("G giga", 10, 9),
        ("T tera", 10, 12),
        ("P peta", 10, 15),
        ("E exa", 10, 18),
        ("Ki kibi", 2, 10),
        ("Mi mebi", 2, 20),
        ("Gi gibi", 2, 30),
        ("Ti tebi", 2, 40),
    )
    for spelling in spellings.split()
}
# Bytes, FLOP and cycles are dimensions, so that 1 GB/s never converts to 8 GHz.
_NAMES = {
    spelling: (Decimal(size), base)
    for spellings, size, base in (
        ("s second", "1", "s"),
        ("min minute", "60", "s"),
        ("h hour", "3600", "s"),
        ("day", "86400", "s"),
        ("B byte", "1", "B"),
        ("bit", "0.125", "B"),
        ("FLOP", "1", "FLOP"),
        ("FMA", "2", "FLOP"),
        ("OP", "1", "OP"),
        ("cycle", "1", "cycle"),
        ("Hz", "1", "cycle/s"),
        ("word", "1", "word"),
        ("token", "1", "token"),
        ("fraction", "1", "fraction"),
        ("ratio", "1", "ratio"),
    )
    for spelling in spellings.split()
}
SYMBOLS = {"%": (Decimal("0.01"), "fraction"), "×": (Decimal(1), "ratio")}
RATES = ("FLOP/s", "B/s", "token/s")


class Quantity(NamedTuple):
    """A number and its unit."""

    value: float
    unit: str


def _prefixed(word: str) -> tuple[Decimal, str] | None:
    """The size and base of one name, which may have a prefix and be a plural."""
    for stem in (word, word.removesuffix("s")) if word.isalpha() else ():
        for prefix, factor in (("", Decimal(1)), *_PREFIXES.items()):
            name = stem[len(prefix) :]
            if stem.startswith(prefix) and name in _NAMES and (stem == word or len(name) > 1):
                size, base = _NAMES[name]
                return factor * size, base
    return None


@lru_cache(maxsize=1024)
def _scale(unit: str) -> tuple[Decimal, str] | None:
    """Return the size of `unit` in its base unit, and that base unit's name."""
    if unit in ("", "count"):
        return Decimal(1), ""
    if unit in SYMBOLS:
        return SYMBOLS[unit]
    size, powers = Decimal(1), dict[str, int]()
    for at, word in enumerate(unit.split("/", 2)):
        if (found := _prefixed(word)) is None:
            return None
        size = size / found[0] if at else found[0]
        for below, name in enumerate(found[1].split("/")):
            powers[name] = powers.get(name, 0) + (1 if bool(at) == bool(below) else -1)
    ordered = sorted(powers.items(), key=lambda item: (-item[1], item[0]))
    if sum(power for _, power in ordered if power > 0) != 1:
        return None
    base = "/".join(name for name, power in ordered for _ in range(abs(power)))
    return size, "Hz" if base == "cycle/s" else base


def _known(unit: str) -> tuple[Decimal, str]:
    scale = _scale(unit)
    if scale is None:
        raise InputError(f"Unknown unit {unit!r}. Use one such as ms, GB, GiB, GB/s or TFLOP/s.")
    return scale


def is_unit(unit: str) -> bool:
    """Say whether `unit` is spelled as the book spells units (see `normalise` for the rest)."""
    return _scale(unit) is not None


def base_unit(unit: str) -> str:
    """Return the unprefixed unit of the same dimension: "B/s" for "GiB/s"."""
    return _known(unit)[1]


def compatible(first: str, second: str) -> bool:
    """Say whether two known units measure the same thing."""
    return is_unit(first) and is_unit(second) and base_unit(first) == base_unit(second)


def convert(value: float, unit: str, to: str) -> float:
    """Convert through decimals, so that 13.04 µs and 0.01304 ms give the very same float."""
    (size, base), (target_size, target_base) = _known(unit), _known(to)
    if base != target_base:
        raise InputError(f"Cannot convert {unit or 'a count'} to {to or 'a count'}.")
    if size == target_size:
        return value
    converted = Decimal(str(value)) * size / target_size
    whole = isinstance(value, int) and converted == converted.to_integral_value()
    return int(converted) if whole else float(converted)


def to_base(value: float, unit: str) -> Quantity:
    """Return the same quantity in its base unit."""
    base = base_unit(unit)
    return Quantity(convert(value, unit, base), base)


def converter(unit: str) -> Callable[[float], float]:
    """A function that takes many floats in `unit` to its base unit, as `convert` does."""
    size, _ = _known(unit)
    if size == 1:
        return float
    return lambda value: float(Decimal(str(value)) * size)
