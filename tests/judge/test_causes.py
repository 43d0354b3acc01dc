"""Real cases find their true cause, and no cause appears against the numbers."""

import json
import re
from pathlib import Path

import pytest

from bookkit.judge import judge
from bookkit.judge.causes import traces
from bookkit.judge.causes.clue import GUIDES, RULES, Guide

CHAPTERS = Path(__file__).parents[2] / "chapters"
CPU = {"peak": "200 GFLOP/s", "bandwidth": "20 GB/s"}
A100 = {"device": "a100-80gb"}
PROFILE = {"device": "the profile"}


def gemm(shape, dtype="fp32", **more):
    return {"kernel": "gemm", "shape": shape, "dtype": dtype, **more}


def stream(kernel, shape, **more):
    return {"kernel": kernel, "shape": shape, "dtype": "fp64", **more}


def all_reduce(**more):
    return {"kernel": "all-reduce", "count": 8, "device": "h100-sxm", **more}


CONVOLUTION = {"kernel": "conv", "shape": "8x512x64x64", "filter": 3, "dtype": "fp32", **A100}
BIG_CPU = {"peak": "312TFLOP/s", "bandwidth": "2TB/s", "hardware": "cpu"}


def causes(options):
    return [cause.id for cause in judge(**options).result.causes]


@pytest.mark.parametrize(
    ("cause", "options"),
    [
        ("fixed-cost", gemm(512, peak="67TFLOP/s", bandwidth="4TB/s", time="0.01723ms")),
        ("fixed-cost", gemm(512, "tf32", peak="494TFLOP/s", bandwidth="4TB/s", time="0.01304ms")),
        ("fixed-cost", gemm(1024, "fp16", peak="155TFLOP/s", bandwidth="768GB/s", time="96.4us")),
        ("unsynchronised", gemm(10000, time="0.034s", **CPU)),
        ("sparse-peak", {"peak": "1979TFLOP/s", "rate": "480TFLOP/s"}),
        ("miscounted", {"bandwidth": "320GB/s", "rate": "32GB/s"}),
        ("first-touch", stream("copy", 1e8, time="0.357s", **CPU)),
        (
            "first-touch",
            {"bytes": "1.6GB", "written": "0.8GB", "time": "0.357s", "bandwidth": "14.5GB/s"},
        ),
        ("cache-resident", {"bandwidth": "22GiB/s", "rate": "200GiB/s"}),
        ("latency-bound", stream("triad", 1e9, time="0.8s", device="gh200-grace", threads=1)),
        ("slower-unit", stream("dot", 1e8, time="0.13s", peak="2TFLOP/s", bandwidth="90GB/s")),
        ("slower-unit", stream("triad", 1e6, time="60ms", **CPU)),
        ("throttled", gemm(4096, "bf16", time="200us", device="mi300x")),
        (
            "poor-reuse",
            {
                **gemm("4x32x4096x128", "bf16", time="12ms", device="h100-sxm"),
                "kernel": "attention",
            },
        ),
        ("work-eliminated", {"flop": 8, "time": "0.14ns", "peak": "4GFLOP/s"}),
        (
            "miscounted",
            {**gemm("4x32x8192x128", "bf16", time="9ms", **A100), "kernel": "attention"},
        ),
    ],
)
def test_the_true_cause_leads(cause, options):
    assert causes(options)[0] == cause


@pytest.mark.parametrize(
    "roofs", [CPU, {"device": "gh200-grace"}, {"peak": "7.1TFLOP/s", "bandwidth": "512GB/s"}]
)
@pytest.mark.parametrize("name", ["google-benchmark.json", "google-benchmark.csv"])
def test_a_naive_small_product_is_not_put_down_to_fixed_cost(fixtures, name, roofs):
    path = fixtures / "benchmark-tools" / name
    options = {"observation": path, "match": "matmul/64", "kernel": "gemm", "dtype": "fp32"}
    assert causes(options | roofs)[0] == "slower-unit"


@pytest.mark.parametrize(
    "options",
    [
        {"device": "mi300x", "dtype": "bf16", "rate": "668.4 TFLOP/s"},
        {"peak": "1307.4 TFLOP/s", "rate": "668.4 TFLOP/s"},
        {"device": "h100-sxm", "rate": "1.71 TB/s"},
        {"flop": 1.02e11, "bytes": 1e6, "time": 1, **CPU},
    ],
)
def test_an_honest_half_is_not_put_down_to_miscounting(options):
    assert causes(options).index("miscounted") > 0


# For each cause: a case that allows it, and a change that excludes it and keeps the verdict.
CASES = {
    "unsynchronised": (gemm(1000, time="20us", **CPU), {"time": "1ns"}),
    "work-eliminated": (gemm(1000, time="20us", **CPU), {"time": "9ms"}),
    "cache-resident": (stream("copy", 1e6, time="4us", **A100), {"shape": 1e9, "time": "4ms"}),
    "faster-unit": (gemm(8192, rate="130TFLOP/s", **A100), {"rate": "5PFLOP/s"}),
    "boost-clock": (gemm(8192, "fp16", rate="180TFLOP/s", device="rtx-4090"), {"rate": "1PFLOPS"}),
    "input-values": (gemm(8192, "fp16", rate="140TFLOP/s", device="v100"), {"rate": "400TFLOPS"}),
    "more-threads": (gemm(999, rate="300GFLOP/s", threads=1, **PROFILE), {"rate": "500GFLOP/s"}),
    "miscounted": ({"rate": "2GB/s", **CPU}, {"rate": "4GB/s"}),
    "sparse-peak": (
        gemm(8192, "bf16", rate="250TFLOP/s", peak=624e12, **A100),
        {"rate": "350TFLOPS"},
    ),
    "fixed-cost": (gemm(512, time="50us", **A100), {"time": "50ms"}),
    "slower-unit": (gemm(8192, "tf32", rate="18TFLOP/s", **A100), {"rate": "60TFLOP/s"}),
    "single-thread": (gemm(4096, rate="90GFLOP/s", device="gh200-grace"), {"rate": "900GFLOP/s"}),
    "oversubscribed": (gemm(4096, time="9s", threads=64, **PROFILE), {"threads": 1}),
    "first-touch": (stream("copy", 1e8, time="0.357s", **CPU), {"kernel": "dot"}),
    "write-allocate": (stream("fill", 1e8, time="80ms", **CPU), {"time": "800ms"}),
    "poor-reuse": (gemm(4096, time="9s", **CPU), {"kernel": "copy"}),
    "throttled": (gemm(8192, "bf16", rate="160TFLOP/s", **A100), {"rate": "16TFLOP/s"}),
    "latency-bound": (stream("dot", 1e8, time="1s", **CPU), {"peak": "1GFLOP/s"}),
    "low-roof": (stream("copy", 1e9, rate="36GB/s", **PROFILE), {"rate": "90GB/s"}),
    "one-die": (stream("copy", 1e9, rate="1400GB/s", device="mi250x"), {"rate": "1800GB/s"}),
    "fast-algorithm": (CONVOLUTION | {"rate": "30TFLOP/s"}, {"filter": 1}),
    "small-launches": (gemm(64, batch=1000, time="8ms", **A100), {"time": "800ms"}),
    "kernel-choice": (gemm(2056, "bf16", rate="90TFLOP/s", **A100), {"device": None, **BIG_CPU}),
    "unaligned-shape": (gemm("4096x4096x4095", "bf16", time="2ms", **A100), {"shape": 4096}),
    "few-tiles": (gemm("256x256x65536", "bf16", time="1ms", **A100), {"shape": 3456}),
    "switch-reduction": (all_reduce(rate="250GB/s"), {"rate": "180GB/s"}),
    "link-both-ways": (all_reduce(rate="200GB/s", link="900GB/s"), {"link": "2TB/s"}),
    "cold-start": (stream("copy", 2**15, time="30us", threads=1, **PROFILE), {"time": "8us"}),
}


@pytest.mark.parametrize("cause", CASES)
def test_the_numbers_allow_a_cause_or_exclude_it(cause, profile):
    options, change = CASES[cause]
    if options.get("device") == PROFILE["device"]:
        options = options | {"device": profile}
    allowed, excluded = judge(**options).result, judge(**options | change).result
    assert allowed.verdict == excluded.verdict
    assert "{" not in {found.id: found.evidence for found in allowed.causes}[cause]
    assert cause not in [found.id for found in excluded.causes]


def test_process_startup_needs_a_whole_process_and_a_short_gap(fixtures, tmp_path):
    options = {"kernel": "gemm", "dtype": "fp32", **CPU}
    sample = fixtures / "benchmark-tools" / "hyperfine.json"
    assert causes({"observation": sample, "match": "128", **options})[0] == "process-startup"
    assert "process-startup" not in causes({"time": "2.36ms", "shape": 128, **options})
    slow = tmp_path / "slow.json"
    slow.write_text('{"results": [{"command": "./matmul 4096", "times": [300]}]}')
    assert "process-startup" not in causes({"observation": slow, **options})


def test_a_small_product_may_pay_a_fixed_cost_or_underfill_the_gpu():
    """Chapters 5 and 13 cannot tell which at order 512. At 1024 the smaller tiles fill it."""
    first, second, *_ = judge(**gemm(512, time="19.6us", device="h100-sxm")).result.causes
    assert (first.id, second.id) == ("fixed-cost", "few-tiles")
    assert second.evidence.startswith("Tiles of 128×64 make 32 for 132 processors")
    assert causes(gemm(1024, time="56us", device="h100-sxm")).index("few-tiles") >= 3


def test_a_dense_catalogue_peak_is_never_called_sparse():
    assert "sparse-peak" not in causes({"device": "h100-sxm", "dtype": "bf16", "rate": "480TFLOPS"})


def test_every_cause_has_a_rule_and_a_test():
    # A timeline's causes are found in the whole trace, and not by a rule on one result.
    of_timelines = {guide.id for guide in vars(traces).values() if isinstance(guide, Guide)}
    assert {guide.id for rules in RULES.values() for guide, _ in rules} | of_timelines == {*GUIDES}
    tests = "".join(path.read_text() for path in Path(__file__).parent.rglob("test_*.py"))
    assert [cause for cause in GUIDES if f'"{cause}"' not in tests] == []


@pytest.mark.parametrize("cause", [cause for cause in GUIDES if GUIDES[cause].section])
def test_each_cause_points_to_a_section_of_the_book(cause):
    section = GUIDES[cause].section
    notebook = json.loads((CHAPTERS / f"{section.chapter}.ipynb").read_text(encoding="utf-8"))
    source = "\n".join("".join(cell["source"]) for cell in notebook["cells"])
    assert re.findall(rf"\({section.label}\)=\s+#+ (.*)", source) == [section.title]


@pytest.mark.parametrize("cause", GUIDES)
def test_the_manual_lists_every_cause(cause):
    pages = ("judge.md", "models.md", "traces.md")
    assert any(f"`{cause}`" in (CHAPTERS.parent / "docs" / page).read_text() for page in pages)
