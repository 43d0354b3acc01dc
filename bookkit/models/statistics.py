"""Summaries of timing samples, in plain Python so that every machine gets the same digits."""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from bookkit.errors import InputError

# Whole numbers settle a confidence that equals a rank's coverage, which rounding would not. Their
# time grows as the square of the count.
_MOST_COUNTED_EXACTLY = 5000


@dataclass(frozen=True)
class Summary:
    """Where a set of samples lies, and how widely."""

    count: int
    minimum: float
    lower_quartile: float
    median: float
    upper_quartile: float
    maximum: float
    mean: float

    @property
    def spread(self) -> float:
        """The interquartile range as a fraction of the median."""
        return (self.upper_quartile - self.lower_quartile) / self.median


def quantile(samples: Sequence[float], fraction: float) -> float:
    """The value below which `fraction` of the samples lie, interpolated linearly as NumPy does."""
    if len(samples) == 0 or not 0 <= fraction <= 1:
        raise InputError("A quantile needs at least one sample and a fraction from 0 to 1.")
    ordered = sorted(samples)
    position = fraction * (len(ordered) - 1)
    below, above = ordered[math.floor(position)], ordered[math.ceil(position)]
    return float(below + (above - below) * (position % 1))


def summarize(samples: Sequence[float]) -> Summary:
    """The five-number summary and the mean."""
    low, lower, middle, upper, high = (quantile(samples, quarter / 4) for quarter in range(5))
    return Summary(len(samples), low, lower, middle, upper, high, fmean(samples))


def require_confidence(confidence: float) -> None:
    if not 0 < confidence < 1:
        raise InputError(f"A confidence lies between 0 and 1, and {confidence} does not.")


def median_interval(samples: Sequence[float], confidence: float = 0.95) -> tuple[float, float]:
    """Two order statistics that enclose the true median with at least the given probability.

    It assumes independent samples and nothing about their distribution: the number of samples
    below the true median is binomial with p = 1/2.
    """
    require_confidence(confidence)
    count = len(samples)
    rank = _interval_rank(count, confidence)
    if rank == 0:
        raise InputError(
            f"{count} samples are too few for a {confidence:.0%} interval on the median. Take more."
        )
    ordered = sorted(samples)
    return ordered[rank - 1], ordered[-rank]


def _interval_rank(count: int, confidence: float) -> int:
    if count > _MOST_COUNTED_EXACTLY:
        from scipy.special import bdtr

        tail_chance = (1 - confidence) / 2
        return bisect(range(count), tail_chance, key=lambda rank: float(bdtr(rank, count, 0.5)))
    rank, tail, ways, outcomes = 0, 0, 1, 2**count
    while 2 * (tail + ways) / outcomes <= 1 - confidence:
        tail += ways
        ways = ways * (count - rank) // (rank + 1)
        rank += 1
    return rank


def paired_ratios(numerators: Sequence[float], denominators: Sequence[float]) -> list[float]:
    """The ratio within each round of an interleaved comparison."""
    if len(numerators) != len(denominators):
        raise InputError(
            f"Paired samples come in equal numbers, not {len(numerators)} and {len(denominators)}."
        )
    return [top / bottom for top, bottom in zip(numerators, denominators, strict=True)]


def drift(samples: Sequence[float]) -> float:
    """How much longer the second half of a run took than the first, as a fraction of the first."""
    half = len(samples) // 2
    return median(samples[-half:]) / median(samples[:half]) - 1 if half else 0.0
