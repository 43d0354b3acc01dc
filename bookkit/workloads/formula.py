"""Symbols that pass through a cost function, so that the formula shown is the one computed."""

from collections import Counter
from collections.abc import Iterable

Powers = tuple[tuple[str, int], ...]
_RAISED = {1: "", 2: "²", 3: "³"}


class Formula:
    """A sum of terms, each a number times powers of named sizes."""

    def __init__(self, terms: Iterable[tuple[Powers, float]]) -> None:
        total: dict[Powers, float] = {}
        for powers, factor in terms:
            total[powers] = total.get(powers, 0) + factor
        self.terms = {powers: factor for powers, factor in total.items() if factor}

    @classmethod
    def symbol(cls, name: str) -> "Formula":
        return cls([(((name, 1),), 1)])

    @classmethod
    def of(cls, value: "Formula | float") -> "Formula":
        return value if isinstance(value, Formula) else cls([((), value)])

    def __add__(self, other: "Formula | float") -> "Formula":
        return Formula([*self.terms.items(), *Formula.of(other).terms.items()])

    def __sub__(self, other: "Formula | float") -> "Formula":
        return self + other * -1

    def __mul__(self, other: "Formula | float") -> "Formula":
        return Formula(
            (_product(mine, theirs), factor * by)
            for mine, factor in self.terms.items()
            for theirs, by in Formula.of(other).terms.items()
        )

    def __truediv__(self, other: "Formula | float") -> "Formula":
        ((powers, factor),) = Formula.of(other).terms.items()
        return self * Formula([(tuple((name, -power) for name, power in powers), 1 / factor)])

    def __rtruediv__(self, other: float) -> "Formula":
        return Formula.of(other) / self

    __radd__ = __add__
    __rmul__ = __mul__

    def text(self, order: Iterable[str]) -> str:
        """With common sizes taken out, as in b·(m·k + k·n)·w. `order` is that of the sizes."""
        names = list(order)
        if len(self.terms) < 2:
            return "".join(_term(*term, names) for term in self.terms.items()) or "0"
        shared = [name for name in names if all(dict(p).get(name, 0) > 0 for p in self.terms)]
        rest = self / Formula([(tuple(sorted((name, 1) for name in shared)), 1)])
        terms = " + ".join(_term(*term, names) for term in rest.terms.items())
        terms = terms.replace("+ -", "− ")
        return "·".join([*shared, f"({terms})"]) if shared else terms


def _product(first: Powers, second: Powers) -> Powers:
    powers = Counter(dict(first))
    powers.update(dict(second))
    return tuple(sorted((name, power) for name, power in powers.items() if power))


def _term(powers: Powers, factor: float, names: list[str]) -> str:
    ordered = sorted(powers, key=lambda item: names.index(item[0]))
    above = [name + _RAISED[power] for name, power in ordered if power > 0]
    below = "".join(f"/{name}{_RAISED[-power]}" for name, power in ordered if power < 0)
    return "·".join([f"{factor:g}"] * (factor != 1 or not above) + above) + below
