"""Comparing noisy timings: how calls are dealt to two programs, and what the samples then show."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, median, stdev

from bookkit.errors import InputError
from bookkit.models.statistics import median_interval, paired_ratios
from bookkit.models.uncertainty import uncertain_median

Samples = Sequence[float]


@dataclass(frozen=True)
class Estimate:
    """A median and its confidence interval."""

    median: float
    low: float
    high: float

    def covers(self, value: float) -> bool:
        return self.low <= value <= self.high

    def overlaps(self, other: "Estimate") -> bool:
        return self.low <= other.high and other.low <= self.high


def estimate(samples: Samples, confidence: float = 0.95) -> Estimate:
    """The median of independent samples, with its interval."""
    low, high = median_interval(samples, confidence)
    return Estimate(median(samples), low, high)


def paired_estimate(a: Samples, b: Samples, confidence: float = 0.95) -> Estimate:
    """The median of a's time over b's in the same round, with its interval."""
    return estimate(paired_ratios(a, b), confidence)


def unpaired_estimate(a: Samples, b: Samples, confidence: float = 0.95) -> Estimate:
    """The median of a's times over the median of b's, with its interval.

    Give the samples in the order in which they ran: drift within a side widens the interval.
    Drift between the sides cannot be seen.
    """
    ratio = uncertain_median(a) / uncertain_median(b)
    return Estimate(ratio.value, *ratio.interval(confidence))


def interval_rank(count: int, confidence: float = 0.95) -> int:
    """How far from each end of `count` sorted samples the median's interval stops."""
    return int(median_interval(range(1, count + 1), confidence)[0])


def rank_coverage(count: int, rank: int) -> float:
    """The chance that the rank-th smallest and rank-th largest samples enclose the median."""
    if not 1 <= rank <= (count + 1) // 2:
        raise InputError(f"A rank among {count} samples runs from 1 to the middle, not {rank}.")
    return 1 - 2 * sum(math.comb(count, below) for below in range(rank)) / (1 << count)


def any_false_alarm(comparisons: int, confidence: float = 0.95) -> float:
    """The chance that at least one of several independent intervals misses."""
    return 1 - confidence**comparisons


def groups(samples: Samples, size: int) -> list[Samples]:
    """Consecutive groups of `size` samples. A shorter remainder is left out."""
    if not 1 <= size <= len(samples):
        raise InputError(f"{len(samples)} samples cannot be cut into groups of {size}.")
    return [samples[end - size : end] for end in range(size, len(samples) + 1, size)]


def scatter(samples: Samples, size: int, statistic: Callable[[Samples], float] = median) -> float:
    """The standard deviation of a statistic from group to group, as a fraction of its mean."""
    values = [statistic(group) for group in groups(samples, size)]
    if len(values) < 2:
        raise InputError(f"A scatter needs two groups of {size}, and there is only one.")
    return stdev(values) / fmean(values)


def shuffled(samples: Samples, seed: int) -> list[float]:
    """The same samples in a random order."""
    # Python promises the same `random()` in every version, but not the same `shuffle()`.
    draw = random.Random(seed).random
    return sorted(samples, key=lambda _: draw())


def in_blocks(rounds: int) -> str:
    """The order of calls when all of A's come before all of B's."""
    return "A" * rounds + "B" * rounds


def alternating(rounds: int) -> str:
    """The order of calls when A and B take turns to go first in a round."""
    return "".join(("AB", "BA")[number % 2] for number in range(rounds))


def by_coin(rounds: int, seed: int) -> str:
    """The order of calls when a coin decides who goes first in each round."""
    draw = random.Random(seed).random
    return "".join("AB" if draw() < 0.5 else "BA" for _ in range(rounds))


def deal(times: Samples, order: str) -> tuple[list[float], list[float]]:
    """A's times and B's, from the times of calls that were made in the given order."""
    if len(times) != len(order):
        raise InputError(f"There are {len(times)} times for {len(order)} calls.")
    if not set(order) <= {"A", "B"}:
        raise InputError("An order of calls has only the letters A and B.")
    calls = list(zip(order, times, strict=True))
    return [t for name, t in calls if name == "A"], [t for name, t in calls if name == "B"]


def median_with_failures(finished: Samples, failures: int) -> float:
    """The median of all attempts, counting each failure as slower than any run that finished."""
    if failures >= len(finished):
        raise InputError("Half of the attempts or more failed, so their median is not known.")
    return median([*finished, *[math.inf] * failures])
