"""The timing loop: warm up, choose an inner loop, and take samples in interleaved rounds."""

import gc
import inspect
import itertools
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict

from bookkit.errors import InputError
from bookkit.kernels.arguments import whole_number
from bookkit.measure.cpu_time import Meter, Usage

Clock = Callable[[], float]
Hook = Callable[[], object]
Stopwatch = Callable[[Hook], float]

MAX_INNER_LOOPS = 10**7
CLOCK_RESOLUTION = time.get_clock_info("perf_counter").resolution
_LAZY_FUNCTIONS = (
    inspect.isgeneratorfunction,
    inspect.iscoroutinefunction,
    inspect.isasyncgenfunction,
)


@dataclass(frozen=True)
class Case:
    """A callable to time, what one call of it does, and how to treat it.

    `setup` runs before every sample, outside the timed region; a sample is then a single call,
    unless `inner_loops` says otherwise. `synchronize` waits for a device before each reading of
    the clock. `stopwatch` replaces the clock: it runs the batch it is given and returns seconds.
    """

    call: Hook
    flop: float | None = None
    bytes: float | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    setup: Hook | None = None
    synchronize: Hook | None = None
    inner_loops: int | None = None
    warmup_calls: int = 2
    stopwatch: Stopwatch | None = None

    def __post_init__(self) -> None:
        if not callable(self.call):
            raise InputError(
                f"The timer needs something to call, and got a {type(self.call).__name__}. "
                "Pass `lambda: f(x)`, not `f(x)`."
            )
        if any(is_lazy(self.call) for is_lazy in _LAZY_FUNCTIONS):
            raise InputError(
                "A call of a generator or an async function runs none of its body, so there would "
                "be nothing to time. Pass `lambda: list(f())` or `lambda: asyncio.run(f())`."
            )
        whole_number("warmup_calls", self.warmup_calls, least=0)
        if self.inner_loops is not None:
            whole_number("inner_loops", self.inner_loops)
        for name, amount in (("flop", self.flop), ("bytes", self.bytes)):
            if amount is not None and not 0 <= amount < math.inf:
                raise InputError(f"`{name}` must be finite and not negative, but is {amount}.")

    def recorded_parameters(self) -> dict[str, Any]:
        """The parameters as a timing file stores them, with the work and traffic of one call."""
        amounts = {"flop": self.flop, "bytes": self.bytes}
        return {**self.parameters, **{k: v for k, v in amounts.items() if v is not None}}


class CaseOptions(TypedDict, total=False):
    """The keywords of `Case`, for functions that pass them on."""

    flop: float | None
    bytes: float | None
    parameters: Mapping[str, Any]
    setup: Hook | None
    synchronize: Hook | None
    inner_loops: int | None
    warmup_calls: int
    stopwatch: Stopwatch | None


@dataclass(frozen=True)
class Sampled:
    """Seconds per call in each round, and how they were taken."""

    samples: tuple[float, ...]
    inner_loops: int
    warmup: str
    usages: tuple[Usage, ...] = ()
    rounds: str | None = None


def sample_in_rounds(
    cases: Mapping[str, Case], repetitions: int, sample_seconds: float, clock: Clock
) -> dict[str, Sampled]:
    """Take one sample of every case per round, rotating the order so that none is always first."""
    whole_number("repetitions", repetitions)
    if not 0 <= sample_seconds < math.inf:
        raise InputError(f"`sample_seconds` must be finite and not negative: {sample_seconds}.")
    loops = {name: _warm_up(case, sample_seconds, clock) for name, case in cases.items()}
    samples: dict[str, list[float]] = {name: [] for name in cases}
    usages: dict[str, list[Usage]] = {name: [] for name in cases}
    order = list(cases)
    for _ in range(repetitions):
        for name in order:
            elapsed = _time_batch(cases[name], loops[name], clock, usages[name])
            samples[name].append(elapsed / loops[name])
        order = order[1:] + order[:1]
    rounds = str(next(iter(cases))) if len(cases) > 1 else None
    return {
        name: Sampled(
            tuple(samples[name]),
            loops[name],
            _describe_warmup(case, sample_seconds),
            tuple(usages[name]),
            rounds,
        )
        for name, case in cases.items()
    }


def _is_calibrated(case: Case) -> bool:
    return case.inner_loops is None and case.setup is None


def _warm_up(case: Case, sample_seconds: float, clock: Clock) -> int:
    """Make the untimed calls, and return how many calls one sample should hold."""
    for _ in range(case.warmup_calls):
        _time_batch(case, 1, clock)
    if not _is_calibrated(case):
        return case.inner_loops or 1
    loops = 1
    while (elapsed := _time_batch(case, loops, clock)) < sample_seconds and loops < MAX_INNER_LOOPS:
        # Aim a little past the target, but do not trust a very short batch to predict a long one.
        growth = min(1.1 * sample_seconds / elapsed, 10)
        loops = min(math.ceil(loops * growth), MAX_INNER_LOOPS)
    return loops


def _describe_warmup(case: Case, sample_seconds: float) -> str:
    calls = f"{case.warmup_calls or 'no'} untimed call{'' if case.warmup_calls == 1 else 's'}"
    if _is_calibrated(case):
        return (
            f"{calls}, then untimed batches that grow until one lasts {sample_seconds * 1e3:g} ms"
        )
    return f"{calls}, and an untimed set-up before each sample" if case.setup else calls


def _time_batch(case: Case, loops: int, clock: Clock, usages: list[Usage] | None = None) -> float:
    call, synchronize = case.call, case.synchronize

    def batch() -> None:
        for _ in itertools.repeat(None, loops):
            call()

    meter = Meter()
    if case.setup:
        case.setup()
    collecting = gc.isenabled()
    gc.disable()
    try:
        if synchronize:
            synchronize()
        meter.start()
        if case.stopwatch:
            elapsed = float(case.stopwatch(batch))
        else:
            start = clock()
            batch()
            if synchronize:
                synchronize()
            elapsed = clock() - start
        if usages is not None:
            usages.append(meter.read())
    finally:
        if collecting:
            gc.enable()
    # A clock that did not tick says only that the batch took less than one tick.
    return max(elapsed, CLOCK_RESOLUTION)
