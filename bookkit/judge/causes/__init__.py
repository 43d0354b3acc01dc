"""Causes of a gap between a measurement and its bound. Each module here holds some."""

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from operator import attrgetter

from bookkit.judge.causes.clue import RULES, Clue, Guide
from bookkit.judge.verdict import Assessment

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")


@dataclass(slots=True)
class Cause:
    """An explanation that the numbers allow. They do not prove it."""

    guide: Guide
    clue: Clue

    @property
    def id(self) -> str:
        return self.guide.id

    @property
    def evidence(self) -> str:
        return self.clue.text()

    @property
    def experiment(self) -> str:
        return self.clue.experiment or self.guide.experiment

    def __repr__(self) -> str:
        return f"Cause({self.id!r}, {self.evidence!r})"


def causes_of(result: Assessment) -> tuple[Cause, ...]:
    """Every cause that the numbers allow, likeliest first, each with its strongest clue."""
    rules = RULES.get((result.work.kind.family, result.verdict), ())
    found = [Cause(guide, clue) for guide, rule in rules if (clue := rule(result)) is not None]
    found.sort(key=lambda cause: (-cause.clue.weight, cause.guide.id))
    return first_of_each(found)


def first_of_each(
    causes: Iterable[Cause], key: Callable[[Cause], str] = attrgetter("guide.id")
) -> tuple[Cause, ...]:
    first: dict[str, Cause] = {}
    for cause in causes:
        first.setdefault(key(cause), cause)
    return tuple(first.values())
