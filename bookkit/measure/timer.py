"""The public timer: any callable in, raw samples and a full contract out."""

import math
import os
import shlex
import sys
import time
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from bookkit.errors import InputError
from bookkit.formats.contract import Contract, build_contract
from bookkit.formats.timing_file import timing_document
from bookkit.home import enclosing_book
from bookkit.measure import fingerprint
from bookkit.measure.cpu_time import cpu_share, taken_share
from bookkit.measure.machine import describe_machine
from bookkit.measure.sampling import Case, CaseOptions, Clock, Hook, Sampled, sample_in_rounds
from bookkit.measure.saving import published_by, require_run_path, unused_name, write_timing_file
from bookkit.measure.stability import instabilities
from bookkit.models.statistics import Summary, summarize

# `bookkit reproduce` sets it, so that a script leaves the pinned run alone.
SAVE_FOLDER_VARIABLE = "BOOKKIT_SAVE_RUNS_IN"
REPETITIONS = 15
SAMPLE_SECONDS = 0.01
NO_BOUNDARY = "not stated"


class UnstableTimingWarning(UserWarning):
    """The samples vary too much for their median to be trusted."""


@dataclass(frozen=True)
class Timing:
    """Seconds per call in every sample, with all that a reader needs to interpret them.

    `cpu_share` is the process's CPU time over wall time: near 1 for one busy thread, more for
    several, and less for a call that sleeps or waits. `taken_share` is the part of the median
    sample for which the call was ready to run while other processes, or a quota, kept it from a
    CPU. Either is None where it is unknown. Timings of one run with the same `rounds` were sampled
    in turn, so their samples pair.
    """

    samples: tuple[float, ...]
    inner_loops: int
    parameters: Mapping[str, Any]
    contract: Contract
    machine: Mapping[str, Any] = field(repr=False)
    cpu_share: float | None = None
    taken_share: float | None = None
    rounds: str | None = None

    @property
    def summary(self) -> Summary:
        return summarize(self.samples)

    @property
    def median(self) -> float:
        return self.summary.median

    @property
    def flop_per_second(self) -> float | None:
        """The rate at the median time, if the work of a call was given."""
        return self._rate("flop")

    @property
    def bytes_per_second(self) -> float | None:
        """The rate at the median time, if the traffic of a call was given."""
        return self._rate("bytes")

    @property
    def warnings(self) -> tuple[str, ...]:
        """Reasons to distrust this run, each with a remedy."""
        return instabilities(self.samples, self.inner_loops, self.taken_share)

    def to_series(self) -> dict[str, Any]:
        """This timing as one series of a timing file."""
        shares = {"cpu_share": self.cpu_share, "taken_share": self.taken_share}
        return {
            "samples": list(self.samples),
            "inner_loops": int(self.inner_loops),
            **{name: round(share, 3) for name, share in shares.items() if share is not None},
            **({"rounds": self.rounds} if self.rounds is not None else {}),
            "parameters": _as_json(self.parameters),
        }

    def to_json(self, name: str = "call") -> dict[str, Any]:
        """This timing as a whole timing file."""
        command = "bookkit.measure.time_callable"
        return timing_document(name, command, self.contract, self.machine, {name: self.to_series()})

    def _rate(self, amount: str) -> float | None:
        return self.parameters[amount] / self.median if amount in self.parameters else None


def _as_json(value: Any) -> Any:
    """NumPy's values as Python's, and as text whatever else JSON cannot hold."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    is_finite = isinstance(value, float) and math.isfinite(value)
    return value if is_finite or isinstance(value, int | None) else str(value)


class Interleaved(dict[str, Timing]):
    """The timings of one interleaved run, by name."""

    def to_json(self, name: str = "interleaved", command: str | None = None) -> dict[str, Any]:
        """The whole run as a timing file. `command` repeats it: by default, the running script."""
        if not self:
            raise InputError("A run needs at least one timing.")
        first = next(iter(self.values()))
        contract = first.contract.copy()
        contract["warmup"] = describe_warmups(self)
        series = {str(key): timing.to_series() for key, timing in self.items()}
        script = _this_script()
        # A timing file holds no paths.
        usual = (
            shlex.join(["python", script.name]) if script else "bookkit.measure.time_interleaved"
        )
        document = timing_document(name, command or usual, contract, first.machine, series)
        if script and script.name in document["command"]:
            with suppress(InputError):  # The run is worth more than the record of its code.
                document["code"] = str(fingerprint.of_script(script, enclosing_book(script.parent)))
        return document

    def save(self, path: Path | str, command: str | None = None) -> None:
        """Write the run, named after its file. It replaces only an unpublished run of that name.

        Onto anything else it raises `InputError`, having kept the run in a file beside it.
        """
        path = Path(path)
        name = path.name.partition(".")[0] or "interleaved"
        document = self.to_json(name, command)
        if folder := os.environ.get(SAVE_FOLDER_VARIABLE):
            path = Path(folder, f"{name}.json")
        try:
            require_run_path(path, name)
        except InputError as refusal:
            spare = unused_name(path.with_name(f"{name}.json"), document["date"])
            write_timing_file(spare, document)
            if claim_id := published_by(path):
                raise InputError(
                    f"{path} is published, and was left as it is. The new run is in {spare}: "
                    f"`bookkit supersede {claim_id} --run {spare}` puts it in its place."
                ) from None
            raise InputError(f"{refusal} The new run is in {spare}.") from None
        write_timing_file(path, document)


def _this_script() -> Path | None:
    script = Path(getattr(sys.modules.get("__main__"), "__file__", None) or "")
    return script if script.suffix == ".py" and script.stem != "__main__" else None


def describe_warmups(timings: Mapping[str, Timing]) -> str:
    """One contract's account of how several series were warmed up."""
    by_warmup: dict[str, list[str]] = {}
    for name, timing in timings.items():
        by_warmup.setdefault(timing.contract["warmup"], []).append(str(name))
    if len(by_warmup) == 1:
        return next(iter(by_warmup))
    return "; ".join(f"{_abridge(names)}: {warmup}" for warmup, names in by_warmup.items())


def _abridge(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more series"


def time_callable(
    call: Hook,
    *,
    repetitions: int = REPETITIONS,
    sample_seconds: float = SAMPLE_SECONDS,
    traffic_boundary: str = NO_BOUNDARY,
    device: str | None = None,
    clock: Clock = time.perf_counter,
    **options: Unpack[CaseOptions],
) -> Timing:
    """Time `call()` after a warm-up, in `repetitions` samples of at least `sample_seconds` each.

    Other keywords are those of `Case`. `device` names the hardware when it is not this CPU.
    An unstable run is still returned, with an `UnstableTimingWarning`.
    """
    cases = {"call": Case(call, **options)}
    return _time(cases, repetitions, sample_seconds, traffic_boundary, device, clock)["call"]


def time_interleaved(
    cases: Mapping[str, Case | Hook],
    *,
    repetitions: int = REPETITIONS,
    sample_seconds: float = SAMPLE_SECONDS,
    traffic_boundary: str = NO_BOUNDARY,
    device: str | None = None,
    clock: Clock = time.perf_counter,
) -> Interleaved:
    """Time several callables in rounds, so that a slow minute slows them all alike.

    Sample i of every result comes from round i, so the samples can be compared in pairs.
    """
    prepared = as_cases(cases)
    return Interleaved(
        _time(prepared, repetitions, sample_seconds, traffic_boundary, device, clock)
    )


def as_cases(cases: Mapping[str, Case | Hook]) -> dict[str, Case]:
    """Give bare callables the default treatment."""
    return {name: case if isinstance(case, Case) else Case(case) for name, case in cases.items()}


def make_timing(
    sampled: Sampled,
    parameters: Mapping[str, Any],
    machine: Mapping[str, Any],
    traffic_boundary: str,
    device: str | None,
) -> Timing:
    """Join samples to their contract."""
    contract = build_contract(
        machine, sampled.warmup, len(sampled.samples), traffic_boundary, device=device
    )
    return Timing(
        sampled.samples,
        sampled.inner_loops,
        parameters,
        contract,
        machine,
        cpu_share(sampled.usages),
        taken_share(sampled.usages),
        sampled.rounds,
    )


def _time(
    cases: Mapping[str, Case],
    repetitions: int,
    sample_seconds: float,
    traffic_boundary: str,
    device: str | None,
    clock: Clock,
) -> dict[str, Timing]:
    sampled = sample_in_rounds(cases, repetitions, sample_seconds, clock)
    # Described afterwards, so that a BLAS which the callable itself loaded is recorded.
    machine = describe_machine()
    timings = {}
    for name, case in cases.items():
        parameters = case.recorded_parameters()
        timings[name] = make_timing(sampled[name], parameters, machine, traffic_boundary, device)
        for warning in timings[name].warnings:
            message = warning if len(cases) == 1 else f"{name}: {warning}"
            warnings.warn(message, UnstableTimingWarning, stacklevel=3)
    return timings
