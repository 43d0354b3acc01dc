"""The GH200 claims give the figures of their source, to the digits in the tables below."""

from decimal import ROUND_HALF_UP, Decimal
from functools import cache

import pytest

from bookkit import verify_claim

verified = cache(verify_claim)

COLUMNS = [
    ("seconds", "ms"),
    ("fraction_of_peak", "%"),
    ("ridge", "FLOP/B"),
    ("ridge_order", ""),
    ("ceiling_flop_per_second", "TFLOP/s"),
    ("fraction_of_bound", "%"),
    ("compute_seconds", "µs"),
    ("memory_seconds", "µs"),
    ("residual_seconds", "µs"),
    ("saturation_order", ""),
]
ORDER_512 = {
    "naive": "93.81    0.040  13.87  83.2   7.1    0.040",
    "numpy": "0.1576   24.0   13.87  83.2   7.1    24.0   37.81  6.144  119.8  1194",
    "fp32": " 0.01723  23.3   16.75  100.5  67     23.3   4.006  0.786  13.22  1210",
    "tf32": " 0.01304  4.17   123.5  741    341.3  6.03   0.543  0.786  12.25  2296",
}


def assert_rounds_to(claim_id, path, unit, printed):
    value = Decimal(verified(claim_id).value(path, to=unit))
    assert str(value.quantize(Decimal(printed), ROUND_HALF_UP)) == printed, path


@pytest.mark.parametrize("run", ORDER_512)
def test_the_table_at_order_512(run):
    for (field, unit), printed in zip(COLUMNS, ORDER_512[run].split(), strict=False):
        assert_rounds_to("c02-gh200-001", f"runs.{run}.{field}", unit, printed)


@pytest.mark.parametrize(
    ("run", "gflops", "last_digit_seconds"),
    [("naive", 2.86, 1e-5), ("numpy", 1704, 1e-7), ("fp32", 15576, 1e-8), ("tf32", 20584, 1e-8)],
)
def test_the_printed_rates_agree_within_the_rounding_of_the_times(run, gflops, last_digit_seconds):
    claim = verified("c02-gh200-001")
    assert claim.value(f"inputs.printed_rates.{run}", to="GFLOP/s") == pytest.approx(gflops)
    rate = claim.value(f"runs.{run}.achieved_flop_per_second", to="GFLOP/s")
    from_the_time = rate * last_digit_seconds / 2 / claim.value(f"runs.{run}.seconds", to="s")
    from_the_rate = 0.005 if run == "naive" else 0.5
    assert abs(rate - gflops) <= from_the_time + from_the_rate


def test_only_tf32_is_memory_bound():
    runs = verified("c02-gh200-001")["result"]["runs"]
    assert [name for name, run in runs.items() if run["regime"] == "memory bound"] == ["tf32"]


@pytest.mark.parametrize(
    ("name", "rate", "unit", "share"),
    [
        ("naive", "4.3", "GFLOP/s", "4.3"),
        ("neon", "3.2", "TFLOP/s", "45"),
        ("numpy", "4.5", "TFLOP/s", "63"),
        ("fp32", "51.5", "TFLOP/s", "77"),
        ("tf32", "399", "TFLOP/s", "81"),
    ],
)
def test_the_table_of_best_rates(name, rate, unit, share):
    assert_rounds_to("c02-gh200-sweep-001", f"best.{name}.achieved_flop_per_second", unit, rate)
    assert_rounds_to("c02-gh200-sweep-001", f"best.{name}.fraction_of_peak", "%", share)


@pytest.mark.parametrize(
    ("claim_id", "path", "unit", "printed"),
    [
        ("c02-gh200-001", "work_flop", "FLOP", "268435456"),
        ("c02-gh200-001", "traffic_bytes", "B", "3145728"),
        ("c02-gh200-001", "intensity", "FLOP/B", "85.33"),
        ("c02-gh200-001", "capacity_intensity.gpu", "FLOP/B", "884"),
        ("c02-gh200-001", "capacity_intensity.cpu", "FLOP/B", "1352"),
        ("c02-gh200-sweep-001", "inputs.naive_drop_rate", "GFLOP/s", "1.4"),
        ("c02-denominators-001", "naive.fraction_of_one_core", "%", "2.9"),
        ("c02-denominators-001", "numpy_best.peak_in_use_flop_per_second", "TFLOP/s", "6.35"),
        ("c02-denominators-001", "numpy_best.fraction_of_cores_in_use", "%", "71"),
        ("c02-derived-peaks-001", "grace.core_flop_per_second", "GFLOP/s", "99.2"),
        ("c02-derived-peaks-001", "grace.simd_flop_per_second", "TFLOP/s", "6.91"),
        ("c02-derived-peaks-001", "hopper.tensor_flop_per_second", "TFLOP/s", "989.4"),
    ],
)
def test_the_counts_caches_denominators_and_roofs(claim_id, path, unit, printed):
    assert_rounds_to(claim_id, path, unit, printed)
