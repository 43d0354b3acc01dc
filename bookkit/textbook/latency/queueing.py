"""One server and its queue: arrivals, a simulation, and what theory says of waits and tails."""

import math
import random
from collections.abc import Iterable, Sequence


def random_arrivals(rate: float, count: int, seed: int) -> list[float]:
    """`count` independent moments, in order, in the time that they take at `rate`."""
    draw = random.Random(seed).random
    return sorted(draw() * count / rate for _ in range(count))


def even_arrivals(rate: float, count: int) -> list[float]:
    return [number / rate for number in range(count)]


def simulate(arrivals: Sequence[float], services: Iterable[float]) -> list[float]:
    """Each request's latency at a server that takes them one at a time, in order."""
    latencies, free_at = [], 0.0
    for arrival, service in zip(arrivals, services, strict=True):
        free_at = max(free_at, arrival) + service
        latencies.append(free_at - arrival)
    return latencies


def utilisation(rate: float, service: float) -> float:
    return rate * service


def in_system(rate: float, latency: float) -> float:
    """Little's law: the mean number of requests inside."""
    return rate * latency


def mean_wait(rate: float, service: float, variation: float = 0) -> float:
    """Pollaczek and Khinchine's mean wait under random arrivals.

    `variation` is the standard deviation of the service time over its mean.
    """
    busy = utilisation(rate, service)
    if busy >= 1:
        return math.inf
    return busy / (1 - busy) * (1 + variation**2) / 2 * service


def mean_latency(rate: float, service: float, variation: float = 0) -> float:
    return service + mean_wait(rate, service, variation)


def delayed_by_pause(rate: float, service: float, pause: float) -> float:
    """The evenly spaced requests that arrive before a pause's backlog is gone."""
    return rate * pause / (1 - utilisation(rate, service))


def percentile_in_pause(level: float, pause: float, delayed_share: float) -> float:
    """A percentile that falls among the delayed, whose waits run evenly from `pause` to zero."""
    return pause * (1 - (1 - level) / delayed_share)


def chance_of_tail(level: float, count: int) -> float:
    """The chance that some of `count` independent requests is slower than the quantile."""
    return 1 - level**count


def samples_to_bound(level: float, confidence: float) -> int:
    """The fewest independent samples whose maximum is above the quantile with `confidence`."""
    return math.ceil(math.log(1 - confidence) / math.log(level))


def percentile(samples: Sequence[float], level: float) -> float:
    """The smallest sample that at least the share `level` of them do not exceed."""
    return sorted(samples)[math.ceil(round(level * len(samples), 9)) - 1]
