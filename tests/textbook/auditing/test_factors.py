import pytest

from bookkit.errors import InputError
from bookkit.textbook.auditing import factors


@pytest.mark.parametrize(("part", "rest", "gain"), [(3, 2, 8), (1, 9, 100), (5, 1, 0.5), (4, 0, 3)])
def test_amdahl_agrees_with_adding_up_the_times(part, rest, gain):
    expected = (part + rest) / (part / gain + rest)
    assert factors.amdahl(part / (part + rest), gain) == pytest.approx(expected)


def test_the_limit_is_approached_from_below():
    limit = factors.amdahl_limit(0.95)
    assert limit == pytest.approx(20)
    assert limit * (1 - 1e-6) < factors.amdahl(0.95, 1e9) < limit


@pytest.mark.parametrize("share", [0, 0.1, 0.6, 0.99])
def test_the_law_runs_backwards(share):
    assert factors.share_needed(factors.amdahl(share, 7), 7) == pytest.approx(share)


def test_a_speedup_splits_into_bound_and_share():
    # From half of a bound of 6 s to a quarter of a bound of 1 s.
    assert factors.split_speedup(12, 6, 4, 1) == (6, 0.5)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (factors.amdahl, (1.1, 2)),
        (factors.amdahl, (0.5, 0)),
        (factors.amdahl_limit, (1,)),
        (factors.share_needed, (5, 4)),
        (factors.share_needed, (1, 1)),
        (factors.split_speedup, (1, 0, 1, 1)),
    ],
)
def test_impossible_input_is_refused(function, arguments):
    with pytest.raises(InputError):
        function(*arguments)
