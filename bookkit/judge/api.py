"""`judge`: from a measurement and a machine to a report."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from bookkit.devices import reported_device
from bookkit.errors import InputError
from bookkit.judge.doubts import about_mfu
from bookkit.judge.gather import gather, pick
from bookkit.judge.machines import Machine
from bookkit.judge.measurement import Measurement
from bookkit.judge.options import OPTIONS, SEEN, Stated, checked, names_in
from bookkit.judge.report import Report
from bookkit.judge.result import Result
from bookkit.judge.statement import work_options
from bookkit.judge.sweep import fit_sweeps
from bookkit.judge.verdict import MissingRoofError
from bookkit.readers import Reading, Record, collector_paused, read_file, read_rows
from bookkit.readers.parameters import known_parameters
from bookkit.readers.source import Progress
from bookkit.units import Quantity, positive
from bookkit.wording import listed
from bookkit.workloads.collectives import Collective

if TYPE_CHECKING:
    from bookkit.measure import Timing

    Observation = (
        str | PathLike[str] | Callable[[], object] | Timing | Iterable[Mapping[str, object]]
    )


def judge(
    observation: "Observation | Reading | None" = None,
    *,
    match: str | None = None,
    columns: str | Sequence[str] | None = None,
    name: str | None = None,
    progress: Progress | None = None,
    **options: object,
) -> Report:
    """Say whether a measurement is what the machine allows, and if not, what may explain it.

    Give one of `time`, `rate`, `mfu` and `observation`, or none of them for the bound alone. An
    observation is a file's path, a callable to time, a record of `bookkit.measure.time_callable`,
    or rows such as `[{"n": 512, "time_ms": 0.15}, ...]`. The keywords are the options of
    `bookkit judge`: `device`, `kernel`, `shape`, `dtype`, `model`, `phase` and the rest.
    A quantity is text with a unit ("13 µs"), or a number in s, B, FLOP, FLOP/s or B/s.

    Raises `InputError` for anything missing or ambiguous.
    """
    stated = checked(options)
    is_file = isinstance(observation, str | PathLike)
    if (observation is not None) + len(stated.keys() & {"time", "rate", "mfu"}) > 1:
        raise InputError("Give exactly one measurement: --time, --rate, --mfu, or a file.")
    if (not is_file and columns is not None) or (observation is None and match is not None):
        raise InputError("--match and --columns apply to a file. Give one, or leave them out.")
    machine, work = Machine.of(stated), work_options(stated)
    if observation is None:
        return _judge_typed(stated, work, machine, name or "")
    for option in stated.keys() & names_in(SEEN):
        raise InputError(f"{OPTIONS[option].flag} goes with --time or --rate. Leave it out.")
    reading = _read(observation, columns, name or "", progress)
    try:
        return _judge_reading(reading, work, machine, match)
    except InputError as error:
        raise InputError(f"{observation}: {error}" if is_file else str(error)) from None


@collector_paused()
def _judge_reading(reading: Reading, work: Stated, machine: Machine, match: str | None) -> Report:
    if not reading.records:
        raise InputError("There are no measurements to judge.")
    if reading.timeline is not None:
        # Only a trace should pay for importing the operators.
        from bookkit.judge.timeline import judge_trace

        return judge_trace(reading, work, machine, match)
    measurements, about_records = gather(pick(reading.records, match), work)
    results, about_roofs = _results(measurements, machine)
    sweep, about_sweeps = fit_sweeps(results)
    notes = (*reading.notes, *about_records, *about_roofs, *_about_devices(results, machine))
    return Report(tuple(results), sweep, (*notes, *about_mfu(results), *about_sweeps))


def _about_devices(results: list[Result], machine: Machine) -> list[str]:
    """--device overrules the file, but not in silence where the file plainly names another."""
    named = {r.measurement.device: r.roofs for r in results if r.measurement.device and r.fraction}
    if machine.device is None or not named:
        return []
    roofs = next(iter(named.values()))
    known = [found for name in islice(named, 20) if (found := reported_device(name))]
    is_other = roofs.datasheet and any(found.id != roofs.datasheet.id for found in known)
    if len(named) == 1 and not is_other:
        return []
    names = listed(repr(name[:60]) for name in named)
    return [f"Judged against {roofs.device}, as --device says, though the file names {names}."]


def _results(measurements: list[Measurement], machine: Machine) -> tuple[list[Result], list[str]]:
    """A row whose roof is missing goes without a verdict, so long as another row has one."""
    results, missing = [], dict[str, str]()
    for measurement in measurements:
        try:
            results.append(Result(measurement, machine))
        except MissingRoofError as error:
            missing.setdefault(str(error), measurement.name)
            results.append(
                Result(
                    replace(measurement, lacks=str(error), device=None, bandwidth=None), Machine()
                )
            )
    if missing and not any(result.fraction for result in results):
        raise InputError(next(iter(missing)))
    return results, [f"No verdict on {name[:60]!r}. {why}" for why, name in missing.items()]


def _judge_typed(stated: Stated, work: Stated, machine: Machine, name: str) -> Report:
    """A time or a rate that was typed, with an earlier one or not; or only the bound."""
    seen = Quantity(stated["time"], "s") if "time" in stated else stated.get("rate")
    if "mfu" in stated:
        seen = stated["mfu"]
        work = work if "kernel" in work else {"phase": "train", **work}
    if seen is None and (extra := stated.keys() & names_in(SEEN)):
        raise InputError(f"{OPTIONS[min(extra)].flag} goes with --time or --rate. Give one.")

    def result_of(seen: Quantity | None) -> Result:
        (measurement,), _ = gather([_record(name, seen, stated, work)], work)
        return Result(measurement, machine)

    result = result_of(seen)
    before = result_of(stated["before"]) if "before" in stated else None
    now, then = result.measurement.rate, before and before.measurement.rate
    if before and now and not result.seconds and not (then and then.unit == now.unit):
        raise InputError(
            f"With no size, only rates of one kind compare. Give --before in {now.unit}."
        )
    return Report((result,), before=before)


def _record(name: str, seen: Quantity | None, stated: Stated, work: Stated) -> Record:
    if seen is None:
        return Record("", name)
    if "tokens" in stated:
        if seen.unit != "s":
            raise InputError("--tokens goes with --time, and a rate needs no count of tokens.")
        seen = Quantity(stated["tokens"] / seen.value, "token/s")
    if stated.get("bus"):
        kind, count = work.get("kernel"), work.get("count", 1)
        if not isinstance(kind, Collective) or seen.unit != "B/s":
            raise InputError("--bus says that a collective's --rate is its bus bandwidth.")
        seen = Quantity(seen.value / (kind.factor(count) or 1), "B/s")
    return Record("", name, (seen.value,)) if seen.unit == "s" else Record("", name, rate=seen)


def _read(
    observation: "Observation | Reading",
    columns: str | Sequence[str] | None,
    name: str,
    progress: Progress | None,
) -> Reading:
    if isinstance(observation, Reading):
        return observation
    if isinstance(observation, str | PathLike):
        names = columns.split(",") if isinstance(columns, str) else columns
        return read_file(Path(observation), names and [each.strip() for each in names], progress)
    if isinstance(observation, Iterable):
        return read_rows(observation)
    return _timed(observation, name)


def _timed(observation: object, name: str) -> Reading:
    from bookkit.measure import Timing, time_callable

    timing = time_callable(observation) if callable(observation) else observation
    if not isinstance(timing, Timing):
        raise InputError(
            f"Cannot judge a {type(timing).__name__}. Pass a path, a callable, a timer's record "
            "or a list of rows; or pass a time as time=."
        )
    samples = tuple(positive(sample, "A time") for sample in timing.samples)
    record = Record(
        "",
        name,
        samples,
        parameters=known_parameters(timing.parameters),
        taken_share=timing.taken_share,
    )
    return Reading("timer", [record], timing.warnings)
