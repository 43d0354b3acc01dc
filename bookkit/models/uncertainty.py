"""How well a median is known, in a form that can be combined and asked at any confidence.

The interval from sorted samples belongs to one median, and few samples cannot give it a high
confidence. Here the same sorted samples give a standard error instead, after Bonett and Price
(2020), "Confidence intervals for ratios of means and medians". Everything is worked in logarithms,
so errors are relative, and swapping the sides turns the interval over.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from statistics import NormalDist, median

from bookkit.errors import InputError
from bookkit.models.statistics import require_confidence

_SPELLS, _FEWEST_SPELLS, _SHORTEST_SPELL = 5, 4, 3
_WANDER_CHANCE = 0.05
# With few degrees of freedom Student's tail is long enough to overflow a float.
_WIDEST_REACH = 50.0


@dataclass(frozen=True)
class Error:
    """A standard error of a logarithm, and the degrees of freedom with which it is known."""

    size: float
    freedom: float

    def __add__(self, other: "Error") -> "Error":
        """The error of two independent sources together, with Welch's degrees of freedom."""
        size = math.hypot(self.size, other.size)
        if size == 0:
            return self
        return Error(size, 1 / sum((one.size / size) ** 4 / one.freedom for one in (self, other)))

    def factor(self, confidence: float) -> float:
        """What a value is multiplied or divided by to reach the end of a two-sided interval."""
        from scipy.special import stdtrit

        require_confidence(confidence)
        reach = -float(stdtrit(self.freedom, (1 - confidence) / 2)) * self.size
        return math.exp(min(reach, _WIDEST_REACH))


@dataclass(frozen=True)
class Uncertain:
    """A positive value, and how far the truth may lie below it and above it."""

    value: float
    below: Error
    above: Error

    def __truediv__(self, other: "Uncertain") -> "Uncertain":
        """The ratio of two independent values."""
        ratio = self.value / other.value
        return Uncertain(ratio, self.below + other.above, self.above + other.below)

    def at_least(self, below: Error, above: Error) -> "Uncertain":
        """The same value, with the larger error on each side."""
        size = attrgetter("size")
        return Uncertain(
            self.value, max(self.below, below, key=size), max(self.above, above, key=size)
        )

    def interval(self, confidence: float = 0.95) -> tuple[float, float]:
        below, above = self.below.factor(confidence), self.above.factor(confidence)
        return self.value / below, self.value * above


@dataclass(frozen=True)
class Spells:
    """A series cut into a few consecutive parts."""

    medians: tuple[float, ...]
    chance: float
    """How often independent samples would differ this much from part to part (Kruskal–Wallis)."""
    worth: float
    """The number of independent samples whose parts would differ as much."""


def spells(samples: Sequence[float]) -> Spells | None:
    """The parts of a series in the order in which it ran, or None if it is too short to tell."""
    from scipy.special import chdtrc

    count = len(samples)
    parts = min(_SPELLS, count // _SHORTEST_SPELL)
    if parts < _FEWEST_SPELLS:
        return None
    ordered = sorted(samples)
    # Centred, doubled, and shared among ties.
    ranks = [bisect_left(ordered, one) + bisect_right(ordered, one) - count for one in samples]
    cuts = list(pairwise(count * part // parts for part in range(parts + 1)))
    between = sum(sum(ranks[start:end]) ** 2 / (end - start) for start, end in cuts)
    statistic = (count - 1) * between / (sum(rank * rank for rank in ranks) or 1)
    medians = tuple(median(samples[start:end]) for start, end in cuts)
    worth = count / max(statistic / (parts - 1), 1)
    return Spells(medians, float(chdtrc(parts - 1, statistic)), worth)


def uncertain_median(samples: Sequence[float], parts: Spells | None = None) -> Uncertain:
    """The median of a series in the order in which it ran. `parts` are its spells, if at hand.

    A series that wanders counts as the fewer independent samples that it is worth.
    """
    found = independent_median(samples)
    parts = parts or spells(samples)
    if parts is None or parts.chance >= _WANDER_CHANCE:
        return found
    ordered, fewer = sorted(samples), round(parts.worth)
    places = (_expected_place(rank, fewer) for rank in range(1, fewer + 1))
    thinned = independent_median([ordered[int(place * len(ordered))] for place in places])
    freedom = len(parts.medians) - 1
    return found.at_least(Error(thinned.below.size, freedom), Error(thinned.above.size, freedom))


def independent_median(samples: Sequence[float]) -> Uncertain:
    """The median of independent samples. Its error comes from two that lie to either side of it."""
    count = len(samples)
    if count < 2 or min(samples) <= 0:
        raise InputError("The error of a median needs at least two samples, all positive.")
    ordered = sorted(samples)
    # About √n from the middle, as the 95% interval is, but no nearer the ends than the quartiles,
    # so that a few outliers among few samples do not count.
    rank = max(round((count + 1) / 2 - math.sqrt(count)), (count + 2) // 4)
    low, middle, high = ordered[rank - 1], median(ordered), ordered[-rank]
    expected = -NormalDist().inv_cdf(_expected_place(rank, count))
    scale = math.sqrt(math.pi / 2 / (count + 1 / 2)) / expected
    below, above = math.log(middle / low), math.log(high / middle)
    mean, freedom = (below + above) / 2, count + 1 - 2 * rank
    reaches = (mean if count <= 3 else _reach(side, mean) for side in (below, above))
    return Uncertain(middle, *(Error(scale * reach, freedom) for reach in reaches))


def _expected_place(rank: int, count: int) -> float:
    """The share of a distribution that lies below the rank-th of so many samples (Blom)."""
    return (rank - 3 / 8) / (count + 1 / 4)


def _reach(own: float, mean: float) -> float:
    """The distance to count on one side of a median, given that side's own and the mean of both.

    The mean is the steadier. But a machine with two speeds, or a coarse clock, lets a median jump
    one way only, and a stall on one side says nothing of the other. The factors are calibrated.
    """
    return min(max(mean, 0.8 * own), 4 * own)
