import math
import random
from statistics import fmean

import pytest

from bookkit.textbook.latency import queueing


def test_a_request_waits_only_for_those_before_it():
    assert queueing.simulate([0, 1, 1.5, 9], [2, 2, 1, 1]) == [2, 3, 3.5, 1]


@pytest.mark.parametrize("variation", [0, 1])
def test_the_mean_latency_is_that_of_a_simulation(variation):
    count, draw = 40_000, random.Random(1)
    services = [draw.expovariate(1) if variation else 1 for _ in range(count)]
    simulated = fmean(queueing.simulate(queueing.random_arrivals(0.6, count, 0), services))
    assert simulated == pytest.approx(queueing.mean_latency(0.6, 1, variation), rel=0.05)


def test_an_overloaded_queue_has_no_mean():
    assert queueing.mean_latency(1.1, 1) == math.inf


def test_a_pause_delays_requests_until_its_backlog_is_gone():
    latencies = queueing.simulate(queueing.even_arrivals(0.25, 200), [301] + [1] * 199)
    assert sum(latency > 1 for latency in latencies) == queueing.delayed_by_pause(0.25, 1, 300)


def test_a_percentile_among_the_delayed_is_that_of_a_simulated_pause():
    latencies = queueing.simulate(queueing.even_arrivals(0.25, 2000), [3001] + [1] * 1999)
    share = queueing.delayed_by_pause(0.25, 1, 3000) / 2000
    expected = queueing.percentile(latencies, 0.9)
    assert queueing.percentile_in_pause(0.9, 3000, share) == pytest.approx(expected, rel=0.01)


def test_the_fewest_samples_are_enough_and_one_fewer_is_not():
    count = queueing.samples_to_bound(0.99, 0.95)
    assert queueing.chance_of_tail(0.99, count - 1) < 0.95 <= queueing.chance_of_tail(0.99, count)


@pytest.mark.parametrize(("level", "expected"), [(0.07, 7), (0.5, 50), (0.991, 100), (1, 100)])
def test_a_percentile_is_the_sample_of_that_rank(level, expected):
    assert queueing.percentile(range(100, 0, -1), level) == expected
