"""Each formula in a verdict's text is worked out as a reader would, and must give its number."""

import math
import re

import pytest
from pytest import approx

from bookkit.judge import judge
from bookkit.models.io_bounds import least_traffic_bytes
from bookkit.workloads.collectives import COLLECTIVES
from bookkit.workloads.kernels import KERNELS

H100 = {"device": "h100-sxm"}
SYMBOLS = {
    "W": "flop",
    "Q": "bytes",
    "P": "peak_flop_per_second",
    "B": "bandwidth_byte_per_second",
    "I": "intensity",
}


def worked(formula, **symbols):
    python = re.sub(r"√(\w)", r"sqrt(\1)", formula).replace("·", "*").replace("−", "-")
    python = re.sub(r"(\d)([(A-Z])", r"\1*\2", python).replace("LdT", "L*d*T")
    return eval(python, {"sqrt": math.sqrt}, symbols)


def answer(**options):
    """Return the text, the numbers, and a function that works out the formula in a pattern."""
    report = judge(**options)
    text, numbers = report.text(width=1000), report.to_json()["results"][0]
    known = {symbol: numbers[key] for symbol, key in SYMBOLS.items()}

    def shown(pattern, **more):
        found = re.search(pattern, text)
        assert found, text
        return worked(found[1], **known | more)

    return text, numbers, shown


@pytest.mark.parametrize(
    "options",
    [
        {**H100, "kernel": "gemm", "shape": 4096, "dtype": "bf16"},
        {**H100, "kernel": "gemv", "shape": (16384, 16384), "dtype": "fp32"},
        {**H100, "kernel": "copy", "shape": 10**8, "dtype": "fp32"},
        {"peak": "1 TFLOP/s", "flop": 1e9},
        {**H100, "model": "llama-2-7b", "phase": "decode", "dtype": "bf16", "context": 2048},
        {**H100, "model": "llama-2-7b", "phase": "prefill", "dtype": "bf16", "context": 2048},
        {"bandwidth": "1 TB/s", "model": "llama-2-7b", "phase": "decode", "dtype": "bf16"},
    ],
)
def test_the_bound(options):
    _, numbers, shown = answer(**options, time="1 s")
    assert shown(r"Bound +T ≥ (.+?) =") == approx(numbers["bound_seconds"])


@pytest.mark.parametrize("kernel", ["gemm", "gemv"])
def test_the_regime(kernel):
    text, numbers, shown = answer(
        **H100, kernel=kernel, shape=(8192,) * (2 + (kernel == "gemm")), dtype="fp32", time="1 s"
    )
    intensity, ridge = shown(r"I = (\S+) ="), shown(r"ridge (\S+) =")
    assert (intensity, ridge) == approx((numbers["intensity"], numbers["ridge"]))
    assert re.search(r"(.) ridge", text)[1] == ("≥" if intensity >= ridge else "<")


def test_the_fraction_of_a_rate():
    for roof, rate, value in (("peak", "TFLOP/s", 1e12), ("bandwidth", "TB/s", 1e12)):
        _, numbers, shown = answer(**{roof: f"4 {rate}"}, rate=f"1 {rate}")
        assert shown(r"Fraction +(\S+) =", rate=value) == approx(numbers["fraction_of_bound"])


def test_the_warm_bound():
    _, numbers, shown = answer(**H100, kernel="gemv", shape=(1024, 1024), dtype="fp32", time="1 s")
    assert shown(r"Warm bound: (\S+) =") == approx(numbers["warm_bound_seconds"])


def test_the_traffic_past_a_cache():
    sizes, words = {"m": 9000, "n": 7000, "k": 8000}, 2**16
    formula = re.search(r": (.*) a product", KERNELS["gemm"].traffic_past_text)[1]
    expected = KERNELS["gemm"].traffic_past(4 * words, **sizes, w=4)
    assert worked(formula, **sizes, S=words, w=4) == approx(expected)
    assert expected == least_traffic_bytes(*sizes.values(), 4 * words, 4)


def test_a_table_and_its_fit():
    fixed, plateau, orders = 5e-6, 2e13, [2**power for power in range(5, 14)]
    times = [fixed + max(2 * n**3 / plateau, 12 * n * n / 3.352e12) for n in orders]
    rows = [{"n": n, "time_s": seconds} for n, seconds in zip(orders, times, strict=True)]
    report = judge(rows, **H100, kernel="gemm", dtype="fp32")
    text = report.text(width=1000)
    for numbers in report.to_json()["results"]:
        known = {symbol: numbers[key] for symbol, key in SYMBOLS.items()}
        bound = worked(re.search(r"Fraction +(.+?) over the time", text)[1], **known)
        assert bound / numbers["seconds"] == approx(numbers["fraction_of_bound"])
        model = re.search(r"T = (.+?) over", text)[1].replace("T₀", "fixed")
        assert worked(model, **known, fixed=fixed, plateau=plateau) == approx(
            numbers["seconds"], rel=0.02
        )
    assert re.search(r"T₀ +5(\.0+)? µs", text) and re.search(r"Plateau +20(\.0)? TFLOP/s", text)


@pytest.mark.parametrize("name", COLLECTIVES)
@pytest.mark.parametrize("count", [2, 3, 8])
def test_a_collectives_factor(name, count):
    _, numbers, shown = answer(**H100, kernel=name, count=count, bytes="1 GB", time="5 ms")
    carried = 1e9 * shown(r"a link carries (\S+) =", n=count)
    assert carried / numbers["link_byte_per_second"] == approx(numbers["bound_seconds"])
    if numbers["switch_bound_seconds"]:
        carried = 1e9 * shown(r"then carries (\S+) of", n=count)
        assert carried / numbers["link_byte_per_second"] == approx(numbers["switch_bound_seconds"])


@pytest.mark.parametrize("phase", ["prefill", "train"])
def test_a_models_work_and_mfu(phase):
    text, numbers, shown = answer(
        **H100, model="llama-2-7b", phase=phase, dtype="bf16", context=2048, batch=1, time="1 s"
    )
    model = {"N": numbers["active_parameters"], "L": 32, "d": 4096, "T": 2048}
    each = shown(r"convention: (.+?) FLOP a token", **model)
    peak = numbers["peak_flop_per_second"]
    assert each * numbers["tokens_per_second"] / peak == approx(numbers["mfu"])
    weights = float(re.search(r"\(([\d.]+) GFLOP \(", text)[1]) * 1e9
    assert shown(r"GFLOP \((\w+)\)", **model) == approx(weights, rel=0.005)
