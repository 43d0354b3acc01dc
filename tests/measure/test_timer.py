import gc
import getpass
import itertools
import json
import platform
import sys
import warnings

import numpy as np
import pytest

from bookkit.errors import InputError
from bookkit.measure import (
    Case,
    UnstableTimingWarning,
    read_timing_file,
    time_callable,
    time_interleaved,
    write_timing_file,
)


class FakeClock:
    def __init__(self):
        self.now = 0.0
        self.log = []

    def __call__(self):
        return self.now

    def task(self, *costs, name="call"):
        """A callable that takes each of `costs` in turn, and then the last for ever."""
        remaining = itertools.chain(costs, itertools.repeat(costs[-1]))

        def call():
            self.now += next(remaining)
            self.log.append(name)

        return call


@pytest.fixture
def clock():
    return FakeClock()


def test_a_slow_first_call_stays_out_of_the_samples(clock):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        timing = time_callable(clock.task(5.0, 0.02), repetitions=7, clock=clock)
    assert timing.samples == pytest.approx([0.02] * 7)
    assert timing.contract["repetitions"] == 7


@pytest.mark.parametrize("cost", [3e-6, 1e-4, 0.004, 0.5])
def test_the_inner_loop_just_fills_a_sample(clock, cost):
    timing = time_callable(clock.task(cost), repetitions=3, sample_seconds=0.01, clock=clock)
    assert 0.01 <= timing.inner_loops * cost <= 0.0111 + cost
    assert timing.median == pytest.approx(cost)


def test_rates_come_from_the_median(clock):
    call = clock.task(1.0, 1.01, 9.0, 1.0, 1.0)
    timing = time_callable(
        call, flop=8, bytes=2, repetitions=5, warmup_calls=0, inner_loops=1, clock=clock
    )
    assert len(clock.log) == 5
    assert (timing.flop_per_second, timing.bytes_per_second) == pytest.approx((8, 2))


def test_setup_precedes_every_sample_and_is_not_timed(clock):
    setup = clock.task(100.0, name="setup")
    timing = time_callable(clock.task(1e-3), setup=setup, repetitions=3, clock=clock)
    assert clock.log == ["setup", "call"] * 5
    assert timing.samples == pytest.approx([1e-3] * 3)


def test_synchronising_counts_queued_work_but_not_what_setup_queued(clock):
    queue = []

    def wait():
        clock.now += sum(queue)
        queue.clear()

    timing = time_callable(
        lambda: queue.append(0.25), setup=lambda: queue.append(7), synchronize=wait, clock=clock
    )
    assert timing.median == pytest.approx(0.25)


def test_a_stopwatch_replaces_the_clock(clock):
    def stopwatch(batch):
        batch()
        return 0.5

    timing = time_callable(clock.task(9.0), stopwatch=stopwatch, inner_loops=2, clock=clock)
    assert timing.median == 0.25


def test_interleaved_rounds_rotate_their_order(clock):
    cases = {
        name: Case(clock.task(cost, name=name), warmup_calls=0, inner_loops=1)
        for name, cost in zip("abc", (1, 2, 3), strict=True)
    }
    timings = time_interleaved(cases, repetitions=3, clock=clock)
    assert "".join(clock.log) == "abcbcacab"
    assert [timing.median for timing in timings.values()] == [1, 2, 3]


@pytest.mark.parametrize(
    ("costs", "remedy"),
    [
        ([1, 2, 3] * 4, "Close other programs"),
        ([2] * 6 + [1] * 6, "Warm up for longer"),
        ([1] * 6 + [2] * 6, "throttling"),
        ([0] * 12, "raise inner_loops"),
    ],
)
def test_an_unstable_run_warns_with_a_remedy(clock, costs, remedy):
    with pytest.warns(UnstableTimingWarning, match=remedy) as caught:
        time_callable(
            clock.task(*costs), repetitions=12, warmup_calls=0, inner_loops=1, clock=clock
        )
    assert caught[0].filename == __file__


def test_the_collector_is_off_in_a_sample_and_back_on_after_an_error():
    def fail():
        raise RuntimeError(gc.isenabled())

    with pytest.raises(RuntimeError, match="False"):
        time_callable(fail)
    assert gc.isenabled()


@pytest.mark.parametrize(
    "options",
    [
        {"repetitions": 0},
        {"inner_loops": 0},
        {"warmup_calls": -1},
        {"flop": float("nan")},
        {"bytes": -1},
        {"sample_seconds": float("inf")},
    ],
)
def test_bad_settings_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        time_callable(int, **options)


def test_passing_a_result_instead_of_a_callable_is_explained():
    with pytest.raises(InputError, match="lambda"):
        time_callable(42)


def test_a_function_whose_call_runs_nothing_is_refused():
    def generator():
        yield

    async def coroutine():
        pass

    async def stream():
        yield

    for lazy in (generator, coroutine, stream):
        with pytest.raises(InputError, match="runs none of its body"):
            time_callable(lazy)


def test_a_run_described_by_numpy_s_values_can_be_saved(clock, tmp_path):
    order = np.int64(8)
    about = {"order": order, "shape": np.array([2, 4]), "dtype": np.dtype("f4"), "limit": np.inf}
    cases = {
        order: Case(clock.task(1.0), flop=2 * order**3, parameters=about, inner_loops=order),
        16: Case(int, stopwatch=lambda batch: np.float32(0.5)),
    }
    time_interleaved(cases, repetitions=np.int64(2), clock=clock).save(tmp_path / "sizes.json")
    series = read_timing_file(tmp_path / "sizes.json")["series"]
    saved = {"order": 8, "shape": [2, 4], "dtype": "float32", "limit": "inf", "flop": 1024}
    assert series["8"]["parameters"] == saved
    assert (series["8"]["inner_loops"], series["8"]["rounds"]) == (8, "8")
    assert series["16"]["samples"] == [0.5, 0.5]


def test_a_timing_saves_as_a_timing_file_that_names_no_one(clock, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_CORETYPE", "Haswell")
    monkeypatch.setenv("OPENBLAS_PRIVATE", "do-not-record")
    timing = time_callable(clock.task(1.0), clock=clock)
    write_timing_file(tmp_path / "run.json", timing.to_json())
    document = read_timing_file(tmp_path / "run.json")
    assert document["series"]["call"]["samples"] == list(timing.samples)
    assert "OPENBLAS_CORETYPE=Haswell" in document["measurement_contract"]["stack"]
    assert document["machine"]["blas"][0]["library"] in document["measurement_contract"]["stack"]
    text = json.dumps(document)
    for private in ("do-not-record", f'"{platform.node()}"', f'"{getpass.getuser()}"', sys.prefix):
        assert private not in text
    assert "/" not in json.dumps(document["machine"] | {"cpu": ""})
