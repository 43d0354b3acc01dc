"""A verdict, a cause and a gate follow from what was stated, and from nothing else."""

import json

import pytest
from pytest import approx

from bookkit.errors import InputError
from bookkit.judge import judge
from bookkit.judge.machines import Machine
from bookkit.judge.measurement import Measurement
from bookkit.judge.result import Result
from bookkit.readers import Reading, Record
from bookkit.workloads.collectives import COLLECTIVES
from bookkit.workloads.kernels import KERNELS

GEMM = {"kernel": "gemm", "dtype": "bf16", "device": "a100-80gb"}
CPU_CAUSES = {"single-thread", "more-threads", "oversubscribed", "first-touch", "write-allocate"}


def ids(result):
    return [cause.id for cause in result.causes]


def test_an_impossible_result_fails_the_gate(run, profile):
    triad = ["--device", profile, "--kernel", "triad", "--shape", "1e8", "--dtype", "fp64"]
    status, _, err = run(*triad, "--time", "1us", "--min-fraction", "0.6")
    assert status == 1 and "above the bound" in err
    assert run(*triad, "--time", "0.1s", "--min-fraction", "0.6")[0] == 0
    assert run(*triad, "--min-fraction", "0.6")[0] == 2


def test_with_no_measurement_the_answer_is_the_bound(run):
    arguments = ["--device", "a100-80gb", "--kernel", "gemm", "--shape", "4096", "--dtype", "bf16"]
    (result,) = json.loads(run(*arguments, "--json")[1])["results"]
    assert (result["bound_seconds"], result["regime"]) == (approx(2 * 4096**3 / 312e12), "compute")
    assert [result[key] for key in ("seconds", "fraction_of_bound", "verdict")] == [None] * 3
    assert run(*arguments)[1].startswith("The bound: gemm 4096x4096x4096 takes at least 440.5 µs")


def test_devices_share_the_work():
    one, four = (judge(**GEMM, shape=8192, count=n, rate="250TFLOP/s").result for n in (1, 4))
    assert four.fraction_of_bound == approx(one.fraction_of_bound / 4)
    assert (four.count, four.peak_flop_per_second) == (4, 4 * 312e12)


def test_the_weights_arithmetic_overlaps_the_caches_traffic_in_the_bound():
    """Arithmetic binds the weights and memory binds attention, and their times do not add."""
    step = {"model": "llama-3.1-8b", "phase": "decode", "batch": 512, "context": 128}
    result = judge(**step, peak=1e15, bandwidth=4e12).result
    assert result.bound_seconds == max(result.flop / 1e15, result.bytes / 4e12)


def test_a_speedup_is_of_the_times_however_each_rate_counts_the_work():
    step = {"device": "h100-sxm", "model": "llama-3.1-8b", "phase": "train", "context": "64k"}
    tokens = judge(**step, rate="400TFLOP/s").result.tokens_per_second
    assert judge(**step, rate="400TFLOP/s", before=f"{tokens / 2}tok/s").speedup == approx(2)


def test_software_sees_one_die():
    copy = {"kernel": "copy", "shape": "1e9", "dtype": "fp32", "rate": "1400GB/s"}
    cause = judge(**copy, device="mi250x").result.causes[0]
    assert cause.id == "one-die" and "85." in cause.evidence and "mi250x-die" in cause.experiment


def test_fp16_accumulation_is_named_before_a_shorter_format():
    work = {"kernel": "gemm", "shape": 8192, "dtype": "fp16", "device": "rtx-4090"}
    assert "FP16 accumulation" in judge(**work, rate="290TFLOP/s").result.causes[0].evidence


def test_a_reference_clock_is_no_ceiling():
    work = {"kernel": "gemm", "shape": 8192, "dtype": "bf16", "device": "RTX 5090"}
    rate = f"{1.21 * judge(**work).result.peak_flop_per_second} FLOP/s"
    report = judge(**work, rate=rate)
    assert "no ceiling" in report.text(300) and "is wrong" not in report.text(300)
    assert ids(report.result)[0] == "boost-clock"


@pytest.mark.parametrize(("taken", "leads"), [(0.66, True), (0.02, False), (None, False)])
def test_time_without_a_cpu_is_not_put_down_to_the_instructions(profile, taken, leads):
    work = KERNELS["gemm"].workload((512,), "fp32")
    measurement = Measurement("product", work, 9e-3, threads=1, taken_share=taken)
    found = ids(Result(measurement, Machine(profile)))
    assert (found[0] == "busy-machine", "slower-unit" not in found) == (leads, leads)


@pytest.mark.parametrize("time", ["0.11s", "0.17s", "0.357s", "2s"])
@pytest.mark.parametrize("written", [None, 0])
def test_no_cause_assumes_writes_that_nobody_stated(time, written):
    result = judge(flop=2e8, bytes="1.6GB", written=written, time=time, bandwidth=20e9).result
    assert not {"first-touch", "write-allocate"} & set(ids(result))


def test_stated_threads_rule_out_causes_about_other_counts(profile):
    result = judge(
        kernel="gemm", shape=4096, dtype="fp32", device=profile, threads=4, time=9
    ).result
    assert not CPU_CAUSES & set(ids(result))


@pytest.mark.parametrize("name", COLLECTIVES)
@pytest.mark.parametrize("time", ["1us", "0.8ms", "3ms", "30ms", "3s"])
def test_a_collective_gets_no_cause_about_threads_or_pages(name, time):
    report = judge(kernel=name, bytes="256MB", count=8, link="450GB/s", time=time)
    assert not CPU_CAUSES & set(ids(report.result))
    assert report.result.regime == "link" and "{" not in report.text()


@pytest.mark.parametrize(
    ("cause", "options"),
    [
        ("fixed-cost", {"bytes": "32KiB", "time": "43.83us"}),
        ("wrong-link", {"bytes": "1GB", "rate": "12GB/s"}),
        ("wrong-link", {"bytes": "1GB", "rate": "50GB/s", "count": 16}),
        ("miscounted", {"bytes": "1GB", "rate": "235GB/s"}),
        ("unsynchronised", {"bytes": "1GB", "time": "20us"}),
        ("miscounted", {"bytes": "1GB", "rate": "11GB/s", "link": "200GB/s"}),
    ],
)
def test_the_cause_of_a_collective(cause, options):
    result = judge(**{"kernel": "all-reduce", "device": "a100-80gb", "count": 8} | options).result
    assert ids(result)[0] == cause
    assert ("straggler" in ids(result)) == (result.verdict == "below-bound")


def test_unrelated_shapes_are_not_fitted():
    shapes = [(512, 512, 512), (1024, 4096, 1024), (4096, 4096, 4096), (8192, 28672, 8192)]
    rows = [{"m": m, "n": n, "k": k, "time_s": 2e-5 + m * n * k / 1e14} for m, n, k in shapes]
    assert judge(rows, **GEMM).sweep is None
    assert judge([row | {"n": 4096, "k": 4096} for row in rows], **GEMM).sweep is not None


@pytest.mark.parametrize("given", [{}, {"kernel": "gemm"}])
def test_measured_bytes_stand_beside_the_least(given):
    row = {"kernel": "gemm", "n": 4096, "bytes": 3e9, "time_ms": 2}
    report = judge([row], dtype="bf16", device="a100-80gb", **given)
    assert (report.result.bytes, report.result.measured_bytes) == (6 * 4096**2, 3e9)
    assert "3 GB, 29.8× the least" in report.text(200) and ids(report.result)[0] == "poor-reuse"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kernel": "all-reduce", "bytes": 1e9}, "--count"),
        ({"kernel": "all-reduce", "count": 8}, "--bytes"),
        ({"kernel": "all-reduce", "count": 8, "rate": "1TFLOP/s"}, "in B/s"),
        ({"kernel": "all-reduce", "count": 8, "bytes": 1e9, "causal": True}, "--causal"),
        ({"kernel": "all-reduce", "count": 8, "bytes": 1e9, "device": None}, "--link"),
        ({"kernel": "gemm", "shape": 64, "rate": "5tok/s"}, "no tokens"),
        ({"kernel": "gemm", "shape": 64, "rate": "5GB/s", "bus": True}, "--bus"),
        ({"kernel": "gemm", "shape": 64, "context": 64}, "--context"),
        ({"kernel": "gemm", "shape": 64, "count": 0}, "--count"),
        ({"kernel": "gemm", "shape": 64, "before": "1ms"}, "--time or --rate"),
        ({"rate": "100TFLOP/s", "before": "1TB/s"}, "--before in FLOP/s"),
        ({"bytes": 1e9, "written": 2e9}, "part of --bytes"),
        ({"causal": True, "flop": 1e9}, "--kernel"),
        ({}, "work is not known"),
    ],
)
def test_what_does_not_fit_together_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        judge(**{"device": "a100-80gb", "dtype": "bf16"} | options)


def test_a_files_threads_beside_a_gpu_are_its_hosts():
    assert judge([{"n": 4096, "threads": 4, "time_ms": 0.5}], **GEMM).result.verdict == "near-bound"


@pytest.mark.parametrize(
    ("phase", "roof", "missing"),
    [("decode", {"peak": 312e12}, "--bandwidth"), ("train", {"bandwidth": 2e12}, "--peak")],
)
def test_a_model_is_not_judged_against_the_roof_that_does_not_bind_it(phase, roof, missing):
    with pytest.raises(InputError, match=missing):
        judge(model="llama-2-7b", phase=phase, context=2048, rate="100tok/s", **roof)


@pytest.mark.parametrize(
    ("options", "seconds", "cause"),
    [
        ({"bytes": 1e9}, 5e-3, "miscounted"),
        ({"kernel": "copy", "shape": 10**9}, 1e-5, "unsynchronised"),
        ({"model": "llama-2-7b", "phase": "decode"}, 0.1, "process-startup"),
    ],
)
def test_a_tool_that_warms_up_waits_and_counts_is_not_blamed_for_those(options, seconds, cause):
    for is_steady in (False, True):
        reading = Reading("a tool", [Record("line 1", "run", (seconds,), is_steady=is_steady)])
        result = judge(reading, device="a100-80gb", dtype="bf16", **options).result
        assert (cause in ids(result)) != is_steady
