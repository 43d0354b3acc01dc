import itertools

import numpy as np
import pytest
from scipy import stats

from bookkit.errors import InputError
from bookkit.models import comparison as c


@pytest.mark.parametrize("count", [6, 10, 30, 101, 600])
def test_the_interval_is_scipys(count):
    samples = np.random.default_rng(count).lognormal(size=count)
    ours = c.estimate(samples.tolist())
    assert (ours.low, ours.high) == tuple(stats.quantile_test(samples).confidence_interval(0.95))
    rank = c.interval_rank(count)
    assert c.rank_coverage(count, rank) == pytest.approx(
        1 - 2 * stats.binom.cdf(rank - 1, count, 0.5)
    )
    assert c.rank_coverage(count, rank) >= 0.95 > c.rank_coverage(count, rank + 1)


def test_a_rank_s_own_coverage_gives_that_rank():
    ranks = list(range(1, 15))
    assert [c.interval_rank(30, c.rank_coverage(30, rank)) for rank in ranks] == ranks


@pytest.mark.parametrize("count", [5000, 5001, 300_000])
def test_the_rank_among_very_many_samples_is_scipys(count):
    assert c.interval_rank(count) == stats.binom.ppf(0.025, count, 0.5)


def test_intervals_cover_the_median_of_a_skewed_distribution_as_often_as_promised():
    runs = np.random.default_rng(0).lognormal(sigma=2, size=(4000, 30)).tolist()
    covered = np.mean([c.estimate(run).covers(1) for run in runs])
    assert covered == pytest.approx(c.rank_coverage(30, 10), abs=0.01)


def test_over_every_toss_of_the_coins_false_alarms_are_as_promised_whatever_the_drift():
    times = np.random.default_rng(1).lognormal(size=20).cumsum().tolist()
    orders = ["".join(rounds) for rounds in itertools.product(("AB", "BA"), repeat=10)]
    quiet = sum(c.paired_estimate(*c.deal(times, order)).covers(1) for order in orders)
    assert quiet / len(orders) == c.rank_coverage(10, c.interval_rank(10))


def test_a_steady_drift_fools_blocks_and_not_alternation():
    times = [1 + call / 100 for call in range(60)]
    a, b = c.deal(times, c.in_blocks(30))
    assert not c.estimate(a).overlaps(c.estimate(b))
    assert not c.estimate(b).overlaps(c.estimate(a))
    a, b = c.deal(times, c.alternating(30))
    assert c.estimate(a).overlaps(c.estimate(b))
    assert c.paired_estimate(a, b).covers(1)


def test_pairing_recovers_a_ratio_that_a_wandering_machine_hides():
    machine = np.random.default_rng(2).uniform(1, 2, size=30)
    a, b = (1.02 * machine).tolist(), machine.tolist()
    assert c.estimate(a).overlaps(c.estimate(b))
    assert c.paired_estimate(a, b).low == pytest.approx(1.02)


def test_the_scatter_of_a_normal_median_follows_the_textbook():
    samples = np.random.default_rng(3).normal(10, 1, size=50_000).tolist()
    assert c.scatter(samples, 51) == pytest.approx(0.1 * np.sqrt(np.pi / 2 / 51), rel=0.06)


def test_shuffling_keeps_the_samples_and_destroys_their_order():
    mixed = c.shuffled(range(1000), seed=0)
    assert sorted(mixed) == list(range(1000))
    assert abs(stats.spearmanr(mixed, range(1000)).statistic) < 0.1


def test_a_coin_gives_each_program_one_call_a_round_and_half_the_first_places():
    order = c.by_coin(1000, seed=0)
    assert all(first != second for first, second in zip(order[::2], order[1::2], strict=True))
    assert 450 < order[::2].count("A") < 550


def test_any_false_alarm_is_binomial():
    assert c.any_false_alarm(20) == pytest.approx(stats.binom.sf(0, 20, 0.05))


def test_counting_failures_gives_the_median_that_no_time_limit_would():
    times = np.random.default_rng(4).lognormal(size=100)
    finished = times[times < 1.5].tolist()
    assert c.median_with_failures(finished, 100 - len(finished)) == np.median(times)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: c.estimate([1, 2, 3, 4, 5]), "too few"),
        (lambda: c.rank_coverage(10, 6), "to the middle"),
        (lambda: c.groups([1, 2], 3), "groups of 3"),
        (lambda: c.scatter([1, 2, 3], 2), "two groups"),
        (lambda: c.deal([1, 2, 3], "AB"), "3 times for 2 calls"),
        (lambda: c.deal([1, 2], "Ab"), "letters A and B"),
        (lambda: c.median_with_failures([1, 2], 2), "not known"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
