"""One side of a comparison: its runs' records, gathered into benchmarks."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from statistics import harmonic_mean, median

from bookkit.compare.benchmark import ANY_RATE, Benchmark, Stated, identity
from bookkit.compare.sources import Run
from bookkit.errors import InputError
from bookkit.readers import Record

Naming = Callable[[str], str | None]
"""Gives the name under which a benchmark is matched, or None to leave it out."""


@dataclass(frozen=True)
class Side:
    runs: Sequence[Run]
    benchmarks: Sequence[Benchmark]

    @property
    def formats(self) -> set[str]:
        return {run.reading.format for run in self.runs}

    @property
    def is_profile(self) -> bool:
        """Whether it records the calls of one program, whose times add up."""
        return any(one.calls for one in self.benchmarks)

    @property
    def program_times(self) -> dict[str, float]:
        """The time of all its operators and, for traces, the device's busy time and span."""
        times = {"total": sum(one.total_time for one in self.benchmarks)}
        if timelines := [run.reading.timeline for run in self.runs if run.reading.timeline]:
            times["busy"] = median(timeline.busy_seconds for timeline in timelines)
            times["span"] = median(timeline.span_seconds for timeline in timelines)
        return times


def gather(runs: Sequence[Run], naming: Naming) -> Side:
    found: dict[tuple[str, Stated, Stated], Benchmark] = {}
    for number, run in enumerate(runs):
        for record in run.reading.records:
            if (name := naming(record.name)) is None:
                continue
            if record.problem:
                raise InputError(f"{run.path or 'The rows'}: {record.place}: {record.problem}")
            key = (name, *identity(record))
            if key not in found:
                found[key] = Benchmark(*key, _unit(record, run))
            # With several files, each is a run, whatever processes it holds.
            _add(found[key], record, run, number, len(runs) > 1)
    return Side(runs, list(found.values()))


def _unit(record: Record, run: Run) -> str:
    if not run.has_unit:
        return ANY_RATE if record.rate else ""
    return record.rate.unit if record.rate else "s"


def _times(record: Record) -> Sequence[float]:
    """Seconds for each call or, where the file states a rate, for each thing that it counts."""
    if record.rate is None:
        return record.samples
    if not record.samples:
        return (1 / record.rate.value,)
    # A stated rate is the mean of the samples' rates.
    counted = record.rate.value * harmonic_mean(record.samples)
    return [sample / counted for sample in record.samples]


def _add(one: Benchmark, record: Record, run: Run, number: int, by_file: bool) -> None:
    one.records.append(record)
    one.files.add(number)
    if _unit(record, run) != one.unit:
        raise InputError(
            f"{record.place}: the repeats of {one.label[:80]!r} are not in one kind of unit."
        )
    samples = _times(record)
    marks = dict(record.marks)
    process: Hashable = marks.get("run")
    if record.runs and not by_file and not record.rate:
        for samples_of_one in filter(None, record.runs):
            one.runs[len(one.runs)] = list(samples_of_one)
    else:
        one.runs.setdefault(number if by_file else process, []).extend(samples)
    # Two tables may number the same rounds. Any other file's rounds are its own.
    if "round" in marks:
        one.rounds.append(
            (run.origin if by_file else None, process, marks["round"].removesuffix(".0"))
        )
    elif "rounds" in marks:
        one.rounds += [(run.origin, marks["rounds"], index) for index in range(len(samples))]
