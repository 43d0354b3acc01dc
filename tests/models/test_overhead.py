"""The fixed-cost model against the published GH200 and A100 figures, and on made-up sweeps."""

import numpy as np
import pytest
from pytest import approx

from bookkit.errors import InputError
from bookkit.models import costs, overhead


@pytest.mark.parametrize(
    ("seconds", "peak", "bandwidth", "fixed", "order"),
    [
        (157.6e-6, 7.1e12, 512e9, 119.8e-6, 1194),
        (17.23e-6, 67e12, 4e12, 13.22e-6, 1210),
        (13.04e-6, 494e12, 4e12, 12.25e-6, 2296),
    ],
)
def test_published_gh200_residuals(seconds, peak, bandwidth, fixed, order):
    problem = (268_435_456, 3_145_728, peak, bandwidth)
    left = overhead.residual(seconds, *problem)
    assert left == approx(fixed, rel=5e-4)
    assert overhead.total_time(left, *problem) == approx(seconds)
    assert round(overhead.order_for_share(left, peak)) == order


def test_published_a100_sweep():
    milliseconds = [0.0296, 0.0310, 0.0356, 0.0471, 0.0927, 0.2818, 1.0210, 3.9614, 15.0087]
    sizes = [costs.gemm(8192, 64 << i, 64 << i, 2) for i in range(9)]
    fit = overhead.fit_sweep(
        [size.flop for size in sizes],
        [ms / 1e3 for ms in milliseconds],
        [size.traffic_bytes / 2039e9 for size in sizes],
    )
    assert 28e-6 <= fit.fixed_seconds <= 33e-6
    assert 270e12 <= fit.plateau <= 290e12
    assert fit.worst_ratio < 1.1


WORK = np.geomspace(1e5, 1e11, 12)


def test_an_exact_sweep_is_recovered_exactly():
    floors = WORK ** (2 / 3) / 2e9
    fit = overhead.fit_sweep(WORK, 1e-5 + np.maximum(WORK / 2e12, floors), floors)
    assert (fit.fixed_seconds, fit.plateau, fit.worst_ratio) == (1e-5, 2e12, 1)
    assert fit.predict(2e9) == approx(1.01e-3)


def test_the_fixed_cost_is_never_negative():
    fit = overhead.fit_sweep(WORK, WORK**1.1 / 1e12)
    assert fit.fixed_seconds == fit.fixed_interval[0] == 0
    assert fit.worst_ratio > 1.5


def test_a_flat_sweep_has_no_plateau():
    fit = overhead.fit_sweep(WORK, [1e-3] * len(WORK))
    assert fit.fixed_seconds == 1e-3
    assert fit.plateau is None and fit.plateau_interval[1] is None


def test_intervals_cover_the_truth_about_as_often_as_they_claim():
    noise = np.random.default_rng(0).lognormal(0, 0.05, (60, len(WORK)))
    fits = [overhead.fit_sweep(WORK, (1e-5 + WORK / 2e12) * row) for row in noise]
    assert sum(f.fixed_interval[0] < 1e-5 < f.fixed_interval[1] for f in fits) >= 52
    assert sum(f.plateau_interval[0] < 2e12 < f.plateau_interval[1] for f in fits) >= 52
    assert all(f.plateau_interval[1] / f.plateau_interval[0] < 1.25 for f in fits)


def test_a_confidence_in_per_cent_is_refused():
    with pytest.raises(InputError, match="between 0 and 1"):
        overhead.fit_sweep(WORK, 1e-5 + WORK / 2e12, confidence=95)


def test_last_digit_noise_does_not_reach_the_result():
    times = (1e-5 + WORK / 2e12) * np.random.default_rng(1).lognormal(0, 0.1, len(WORK))
    assert overhead.fit_sweep(WORK, times) == overhead.fit_sweep(WORK, times * (1 + 1e-13))


@pytest.mark.parametrize(
    ("work", "seconds"), [([1, 2], [1, 2]), ([1, 2, 3], [1, 0, 3]), ([1, 2, 3], [1, 2])]
)
def test_sweeps_that_cannot_be_fitted(work, seconds):
    with pytest.raises(InputError, match="a fit needs"):
        overhead.fit_sweep(work, seconds)
