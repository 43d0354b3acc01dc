"""From records and the reader's options to measurements: one for each call, at its median."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

from bookkit.errors import InputError
from bookkit.judge import shapes
from bookkit.judge.describe import describe, kind_named
from bookkit.judge.measurement import Measurement
from bookkit.judge.options import Stated
from bookkit.judge.statement import statement, work_options
from bookkit.models.precision import STORAGE_BYTES
from bookkit.readers.record import Record
from bookkit.readers.repeats import doubt_about_repeats
from bookkit.units import Quantity, display
from bookkit.wording import listed
from bookkit.workloads.collectives import Collective
from bookkit.workloads.kernel import Kernel
from bookkit.workloads.work import Shape, Workload, shape_text

__all__ = ["gather", "pick", "work_options"]

_MOST_PROBLEMS = 8
# Wider than the gap between GB and GiB, or than a rate's rounding.
_COUNTS_AGREE = 1.2


@dataclass(slots=True)
class _Group:
    """The repeats of one call."""

    name: str
    work: Workload
    threads: int | None
    lacks: str | None
    by_rate: bool
    apart: tuple[tuple[str, str], ...]
    records: list[Record]
    measured_bytes: list[float]


def pick(records: Sequence[Record], match: str | None) -> Sequence[Record]:
    """The records whose names contain `match`, in any letter case."""
    if match is None:
        return records
    picked = [record for record in records if match.casefold() in record.name.casefold()]
    if not picked:
        names = listed(repr(record.name[:60]) for record in records if record.name)
        there = f"The names are {names}." if names else "It has no column of names."
        raise InputError(f"no benchmark's name contains {match!r}. {there}")
    return picked


def gather(records: Sequence[Record], options: Stated) -> tuple[list[Measurement], list[str]]:
    """Return the measurements in order of first appearance, and warnings about them.

    `options`, from `work_options`, hold wherever a record does not say for itself.
    """
    groups: dict[object, _Group] = {}
    overruled: dict[str, None] = {}
    problems: dict[str, list[str]] = {}
    for record in records:
        try:
            _add(record, options, groups, overruled)
        except InputError as error:
            problems.setdefault(str(error), []).append(record.place)
            if len(problems) > _MOST_PROBLEMS:
                break
    if problems:
        raise InputError("\n".join(_problem(why, places) for why, places in problems.items()))
    found = list(groups.values())
    if "shape" in options and isinstance(kernel := options.get("kernel"), Kernel):
        overruled |= dict.fromkeys(_about_own_shapes(records, kernel, options["shape"]))
    varied = len({(group.work.dtype, group.threads) for group in found}) > 1
    seen = {item for group in found for item in group.apart}
    telling = {name for name, count in Counter(name for name, _ in seen).items() if count > 1}
    measurements = [_merge(group, varied, telling) for group in found]
    return measurements, [*_warnings(measurements, found), *overruled]


def _add(
    record: Record, options: Stated, groups: dict[object, _Group], warnings: dict[str, None]
) -> None:
    if record.problem:
        raise InputError(record.problem)
    stated, apart, sizes, moved = statement(record, options, warnings)
    # A total rate goes with the batch that the file suggests. A step's time holds for any.
    by_rate = record.rate is not None and not (
        record.samples and record.defaults.get("batch") not in (None, stated.get("batch"))
    )
    if record.may_span_tokens and stated.get("phase") == "decode":
        raise InputError(
            "the time could be one step's, or that of all its tokens. If one step's, name it "
            "ms/token, say, with --columns. If not, name it total_s and the tokens calls."
        )
    seen = record.rate.unit if record.rate and by_rate else "s" if record.samples else None
    name = record.name
    if not name and (program := record.parameters.get("kernel")) and not kind_named(program):
        name = str(program)
    ready = record.workload
    if ready and options.keys() & {"kernel", "flop", "bytes"}:
        ready = None
    key = (name, record.device, seen, sizes, apart, id(ready), *stated.items())
    if (group := groups.get(key)) is None:
        work, lacks = (ready, None) if ready else _described(record, stated, seen, sizes)
        threads = stated.get("threads")
        group = groups[key] = _Group(name, work, threads, lacks, by_rate, apart, [], [])
    group.records.append(record)
    if (measured := moved if record.measured_bytes is None else record.measured_bytes) is not None:
        group.measured_bytes.append(measured)


def _described(
    record: Record, stated: Stated, seen: str | None, sizes: Shape
) -> tuple[Workload, str | None]:
    """The workload; or, for a record that may go without one, what it lacks."""
    if record.lacks and not stated.keys() & {"kernel", "flop", "bytes"}:
        stated = {name: stated[name] for name in ("dtype", "count") if name in stated}
    try:
        work = describe(stated, seen, sizes)
    except InputError as error:
        if record.place and "needs a shape" in str(error):
            hint = ", name a column for it, or leave this out with --match."
            raise InputError(str(error).removesuffix(".") + hint) from None
        raise
    if work.is_sized or (seen not in ("s", None) and not record.lacks):
        return work, None
    if record.lacks is None:
        raise InputError(
            "the work is not known. Give --kernel with --shape, --model, or --flop and --bytes."
        )
    return work, record.lacks


def _about_own_shapes(records: Sequence[Record], kernel: Kernel, given: Shape) -> Iterator[str]:
    """With --shape given, the records' own sizes need not make a shape, but must not differ."""
    names = shapes.size_names(kernel)
    sizes = {
        tuple(str(own[name]) for name in names if not shapes.is_blank(own.get(name)))
        for own in (record.parameters for record in records)
    }
    if len(sizes - {()}) > 1:
        raise InputError(
            "the rows have different shapes of their own. Leave out --shape, "
            "or pick one benchmark with --match."
        )
    others = []
    for record in {record.name: record for record in records}.values():
        with suppress(InputError):
            if (own := shapes.shape_of(record, kernel)) and own != given:
                others.append(shape_text(own))
    if others:
        yield f"Judged as --shape {shape_text(given)}, though the file suggests {listed(others)}."


def _problem(why: str, places: list[str]) -> str:
    more = f" and {len(places) - 1:,} more" if len(places) > 1 else ""
    return f"{places[0]}{more}: {why}" if places[0] else why[:1].upper() + why[1:]


def _name(group: _Group, series: str, varied: bool, telling: set[str]) -> str:
    """The record's own name, and whatever else tells it from the others."""
    name, work, threads = group.name, group.work, group.threads
    if not name:
        name = work.label
    elif work.shape and series == name and group.records[0].parameters:
        is_kind = name.lower() == work.kind.name
        name = name + work.label[len(name) :] if is_kind else f"{name}, {work.label}"
    extras = []
    if varied:
        extras = [work.dtype or "", f"{threads} thread{'s' * (threads > 1)}" if threads else ""]
    if telling:
        extras += [
            f"{key.removesuffix('_in_bytes')}={text}" for key, text in group.apart if key in telling
        ]
    return ", ".join([name, *(e for e in extras if e and e not in name)]) if extras else name


def _to_whole(record: Record, work: Workload) -> float:
    """What turns the record's rate into the rate that is judged, which is of the whole work."""
    if record.rate_of is None:
        return 1
    if isinstance(work.kind, Collective):
        return 1 / (work.kind.factor(work.count) or 1) if record.rate_of == "bus" else 1
    if record.rate_of == "sequence" and work.kind.family == "model":
        return work.batch
    return work.count if record.rate_of == "device" else 1


def _merge(group: _Group, varied: bool, telling: set[str]) -> Measurement:
    records, first = group.records, group.records[0]
    series = group.name and shapes.series_name(group.name)
    seconds = rate = None
    if first.rate and group.by_rate:
        values = [record.rate.value for record in records if record.rate]
        rate = Quantity(median(values) * _to_whole(first, group.work), first.rate.unit)
    else:
        values = [sample for record in records for sample in record.samples]
        if values:
            seconds = values[0] if len(values) == 1 else median(values)
    unit = first.parameters.get("unit")
    return Measurement(
        _name(group, series, varied, telling),
        group.work,
        seconds,
        rate,
        len(values),
        group.threads,
        " ".join([series, *map("=".join, group.apart)]) if group.apart else series,
        statistic=(len(values) == 1 and first.statistic) or "median",
        whole_process=first.whole_process,
        is_steady=first.is_steady,
        on_device=first.calls is not None,
        measured_bytes=median(group.measured_bytes) if group.measured_bytes else None,
        taken_share=first.taken_share,
        device=first.device,
        bandwidth=first.bandwidth,
        unit=None if unit is None else str(unit),
        lacks=group.lacks,
        own_seconds=median(own) if rate and (own := first.samples) and first.statistic else None,
    )


def _warnings(measurements: list[Measurement], groups: list[_Group]) -> Iterator[str]:
    yield from dict.fromkeys(group.lacks for group in groups if group.lacks)
    named = [measurement for measurement in measurements if measurement.series]
    if names := listed(repr(m.name) for m in named if m.is_misnamed):
        yield f"Named like another kernel, but judged as told: {names}. See --match."
    pairs = list(zip(measurements, groups, strict=True))
    if names := listed(repr(m.name) for m, group in pairs if _other_precision(m, group)):
        yield f"Named for another precision, but judged as told: {names}. See --match."
    if names := listed(repr(m.name) for m, group in pairs if _is_judged_forward(group)):
        yield f"Named for a backward pass, but judged as the forward one: {names}. See --backward."
    profiled = [
        m for m, group in pairs if m.on_device and not (m.lacks or group.records[0].workload)
    ]
    if len(profiled) > 1:
        yield f"All {len(profiled):,} kernels are judged as the same work. Pick one with --match."
    for find in (_doubt, _rate_conflict, _flop_conflict):
        if warning := next(filter(None, (find(*pair) for pair in pairs)), None):
            yield warning


def _doubt(measurement: Measurement, group: _Group) -> str | None:
    doubt = len(group.records) > 1 and doubt_about_repeats(group.records)
    return f"The repeats of {measurement.name!r} {doubt}" if doubt else None


def _rate_conflict(measurement: Measurement, group: _Group) -> str | None:
    record = group.records[0]
    if record.stated_rate is None or not (amount := group.work.amount(record.stated_rate.unit)):
        return None
    (stated, unit), time = record.stated_rate, record.samples[0]
    if 1 / _COUNTS_AGREE < amount / time / stated / _to_whole(record, group.work) < _COUNTS_AGREE:
        return None
    return (
        f"On {record.place} the time, {display(time, 's')}, makes {display(amount / time, unit)}, "
        f"and the file's own rate is {display(stated, unit)}. The time is judged: check that it is "
        "one call's, and that the work is counted alike."
    )


def _flop_conflict(measurement: Measurement, group: _Group) -> str | None:
    record, work = group.records[0], group.work
    own = record.parameters.get("flop")
    if not (isinstance(own, int | float) and isinstance(work.kind, Kernel) and work.flop):
        return None
    if 1 / _COUNTS_AGREE < own / work.flop < _COUNTS_AGREE:
        return None
    return (
        f"On {record.place} the file counts {display(own, 'FLOP')}, and {work.label} has "
        f"{display(work.flop, 'FLOP')}. The kernel's count is used."
    )


def _is_judged_forward(group: _Group) -> bool:
    kind = group.work.kind
    if not (group.name and isinstance(kind, Kernel) and "backward" in kind.accepts):
        return False
    return shapes.names_backward(group.name) and "backward" not in group.work.label


def _other_precision(measurement: Measurement, group: _Group) -> bool:
    dtype = measurement.work.dtype
    first = group.records[0]
    if not ((group.name or first.settings) and dtype) or "dtype" in first.parameters:
        return False
    widths = shapes.bits_in_name(" ".join([group.name, *(cell for _, cell in first.settings)]))
    is_kernel = measurement.work.kind.family == "kernel"
    return bool(is_kernel and widths and 8 * STORAGE_BYTES[dtype] not in widths)
