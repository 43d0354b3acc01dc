"""Evaluate a condition on fields, with their units."""

import math
import operator
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bookkit import units
from bookkit.errors import InputError
from bookkit.registry import conditions, tree
from bookkit.registry.claim import Field
from bookkit.registry.conditions import Comparison, Constant, Operation, Path, Term

_LookUp = Callable[[str], list[tuple[str, Field]]]

BARE_UNITS = ("", "count", "fraction", "ratio")
_TIMES = ("s", "cycle")
_NAMES_A_SPEED = re.compile(r"speedup|fraction_of_(?:the_)?(?:peak|roof|bound)")
_NAMES_A_TIME = re.compile(r"slowdown|time_ratio")
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}


class Verdict(NamedTuple):
    """One comparison, evaluated."""

    operator: str
    holds: bool
    #: How far the sides are from failing, as a share of the larger. Below zero, it fails.
    margin: float
    #: The comparison with its values, as in "25 GB/s > 62 GB/s".
    shown: str
    #: 1 if the sides are speeds, -1 if they are times, and 0 if their units and names do not say.
    pace: int = 0
    #: The left side over the right, without constant factors. None if that is no ratio.
    ratio: float | None = None


@dataclass(frozen=True)
class Outcome:
    """A finding, evaluated. It holds if all of its comparisons do."""

    condition: str
    verdicts: tuple[Verdict, ...]

    @property
    def holds(self) -> bool:
        return all(verdict.holds for verdict in self.verdicts)

    @property
    def margin(self) -> float:
        """The smallest of the comparisons' margins. Equality and words give 1 if they hold."""
        return min(verdict.margin for verdict in self.verdicts)

    @property
    def shown(self) -> str:
        return " and ".join(verdict.shown for verdict in self.verdicts)


def evaluate(condition: str, look_up: _LookUp) -> Outcome:
    """Evaluate a condition. `look_up` gives the fields that a path matches, with their names."""
    comparisons = conditions.parse(condition)
    return Outcome(condition, tuple(_compare(each, look_up) for each in comparisons))


class _Value(NamedTuple):
    """A number in base units, with the power of each in its dimension."""

    number: float
    powers: frozenset[tuple[str, int]]
    pace: int = 0
    is_share: bool = False

    @property
    def unit(self) -> str:
        above = "·".join(name for name, n in sorted(self.powers) for _ in range(n))
        below = "".join(f"/{name}" for name, n in sorted(self.powers) for _ in range(-n))
        return (above or "1") + below if below else above

    def show(self, as_share: bool = False) -> str:
        if not units.is_unit(self.unit):
            return f"{units.format_number(self.number, 4)} {self.unit}"
        if as_share and not self.powers:
            return f"{units.format_number(100 * self.number, 4)}%"
        return units.display(self.number, self.unit, digits=4)


def _compare(comparison: Comparison, look_up: _LookUp) -> Verdict:
    symbol, sides = comparison.operator, (comparison.left, comparison.right)
    first, second = (_words(side, look_up) for side in sides)
    if symbol == "==" and first is not None and second is not None:
        return Verdict(
            symbol, first == second, 1 if first == second else -1, f"{first} == {second}"
        )
    left, right = (_one(side, look_up) for side in sides)
    _require_alike(left, right)
    size = max(abs(left.number), abs(right.number))
    gap = (left.number - right.number) / size if size else 0.0
    gap = 0.0 if abs(gap) <= tree.RELATIVE_TOLERANCE else gap
    if symbol == "==":
        margin = -abs(gap) or 1.0
    elif symbol == "~":
        margin = comparison.tolerance - abs(gap)
    else:
        margin = gap if symbol.startswith(">") else 0.0 - gap
    holds = margin > 0 or (margin == 0 and symbol not in ("<", ">"))
    as_share = left.is_share or right.is_share
    shown = f"{left.show(as_share)} {symbol} {right.show(as_share)}"
    if symbol == "~":
        shown += f" within {100 * comparison.tolerance:g}%"
    return Verdict(symbol, holds, margin, shown, left.pace or right.pace, _ratio(sides, look_up))


def _words(term: Term, look_up: _LookUp) -> str | None:
    """Return a term that is text or a Boolean, as a condition would write it."""
    if isinstance(term, Operation):
        return None
    found = [term.value] if isinstance(term, Constant) else [f.value for _, f in look_up(term.text)]
    if found[1:] or not isinstance(found[0], str | bool):
        return None
    return f'"{found[0]}"' if isinstance(found[0], str) else str(found[0]).lower()


def _ratio(sides: tuple[Term, Term], look_up: _LookUp) -> float | None:
    left, right = (_one(_unscaled(side), look_up) for side in sides)
    if not left.powers and not conditions.paths(sides[1]):
        return left.number
    return left.number / right.number if right.number else None


def _unscaled(term: Term) -> Term:
    if isinstance(term, Operation) and term.name in ("*", "/"):
        first, second = term.operands
        if isinstance(second, Constant) and not second.unit:
            return _unscaled(first)
        if isinstance(first, Constant) and not first.unit and term.name == "*":
            return _unscaled(second)
    return term


def _one(term: Term, look_up: _LookUp) -> _Value:
    if isinstance(term, Path) and "*" in term.text:
        raise InputError(f"{term.text} is several fields. Put it in min( ) or max( ).")
    return next(_values(term, look_up))


def _values(term: Term, look_up: _LookUp) -> Iterator[_Value]:
    if isinstance(term, Constant):
        yield _measured(repr(term.value), Field(*term))
    elif isinstance(term, Path):
        yield from (_measured(name, field) for name, field in look_up(term.text))
    elif term.name in ("min", "max"):
        found = [value for operand in term.operands for value in _values(operand, look_up)]
        for value in found:
            _require_alike(found[0], value)
        yield (min if term.name == "min" else max)(found, key=lambda value: value.number)
    elif term.name in _ARITHMETIC:
        yield _calculate(term.name, *(_one(operand, look_up) for operand in term.operands))
    else:
        value = _one(term.operands[0], look_up)
        if term.name == "abs":
            yield value._replace(number=abs(value.number))
        else:
            yield value._replace(pace=1 if term.name == "speed" else -1)


def _measured(name: str, field: Field) -> _Value:
    if not tree.is_number(field.value):
        raise InputError(f"{name} is not a number. Compare text, true or false with == alone.")
    number, unit = units.to_base(field.value, field.unit or "")
    above, *below = unit.split("/")
    powers = Counter([] if above in BARE_UNITS else [above])
    powers.subtract(below)
    if above in _TIMES or (not powers and _NAMES_A_TIME.search(name)):
        pace = -1
    else:
        pace = int(any(part in _TIMES for part in below) or unit == "Hz")
        pace = pace or int(not powers and bool(_NAMES_A_SPEED.search(name)))
    return _Value(number, _dimension(powers), pace, field.unit in ("%", "fraction"))


def _dimension(powers: Counter[str]) -> frozenset[tuple[str, int]]:
    return frozenset((name, power) for name, power in powers.items() if power)


def _calculate(symbol: str, left: _Value, right: _Value) -> _Value:
    if symbol == "/" and not right.number:
        raise InputError("it divides by zero. Multiply the other side instead.")
    number = _ARITHMETIC[symbol](left.number, right.number)
    if not math.isfinite(number):
        raise InputError("its arithmetic overflows. Correct it.")
    pace = left.pace or (right.pace if symbol in "+*" else -right.pace)
    if symbol in "+-":
        _require_alike(left, right)
        return _Value(number, left.powers or right.powers, pace, left.is_share or right.is_share)
    powers = Counter(dict(left.powers))
    (powers.update if symbol == "*" else powers.subtract)(dict(right.powers))
    return _Value(number, _dimension(powers), pace)


def _require_alike(left: _Value, right: _Value) -> None:
    is_bare_zero = any(not side.number and not side.powers for side in (left, right))
    if left.powers != right.powers and not is_bare_zero:
        raise InputError(
            f"{left.show()} and {right.show()} are in different units. Compare like with like, "
            "and give a number its unit, as in 40 GB/s."
        )
