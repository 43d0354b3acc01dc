"""Warnings where a file suggests other work than that which is judged."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from bookkit.errors import InputError
from bookkit.judge import shapes
from bookkit.judge.group import Group, to_whole
from bookkit.judge.measurement import Measurement
from bookkit.judge.model_figures import ModelFigures
from bookkit.judge.verdict import Assessment
from bookkit.models.precision import STORAGE_BYTES
from bookkit.readers.record import Record
from bookkit.readers.repeats import doubt_about_repeats
from bookkit.units import display
from bookkit.wording import listed
from bookkit.workloads.kernel import Kernel
from bookkit.workloads.work import Shape, shape_text

# Wider than the gap between GB and GiB, or than a rate's rounding.
_COUNTS_AGREE = 1.2


def doubts(measurements: list[Measurement], groups: list[Group]) -> Iterator[str]:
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
    for find in (_uneven_repeats, _rate_conflict, _flop_conflict):
        if warning := next(filter(None, (find(*pair) for pair in pairs)), None):
            yield warning


def _uneven_repeats(measurement: Measurement, group: Group) -> str | None:
    doubt = len(group.records) > 1 and doubt_about_repeats(group.records)
    return f"The repeats of {measurement.name!r} {doubt}" if doubt else None


def _rate_conflict(measurement: Measurement, group: Group) -> str | None:
    record = group.records[0]
    if record.stated_rate is None or not (amount := group.work.amount(record.stated_rate.unit)):
        return None
    (stated, unit), time = record.stated_rate, record.samples[0]
    if 1 / _COUNTS_AGREE < amount / time / stated / to_whole(record, group.work) < _COUNTS_AGREE:
        return None
    return (
        f"On {record.place} the time, {display(time, 's')}, makes {display(amount / time, unit)}, "
        f"and the file's own rate is {display(stated, unit)}. The time is judged: check that it is "
        "one call's, and that the work is counted alike."
    )


def about_mfu(results: Sequence[Assessment]) -> Iterator[str]:
    """Name the first row whose own MFU fits none of the usual counts of its work."""
    for result in results:
        stated = result.measurement.stated_mfu
        if not stated or result.work.kind.family != "model":
            continue
        figures = ModelFigures(result)
        if not (mfu := figures.mfu):
            continue
        least = mfu * figures.step.weight_flop / figures.step.usual_flop if result.flop else mfu
        if not least / _COUNTS_AGREE < stated < mfu * _COUNTS_AGREE:
            yield (
                f"The file's own MFU of {result.name[:60]!r} is {display(stated, 'fraction')}, and "
                f"its measurement makes {display(mfu, 'fraction')}. Check that the batch and the "
                "rate are those of all the devices, and that --count has them all."
            )
            return


def _flop_conflict(measurement: Measurement, group: Group) -> str | None:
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


def _is_judged_forward(group: Group) -> bool:
    kind = group.work.kind
    if not (group.name and isinstance(kind, Kernel) and "backward" in kind.accepts):
        return False
    return shapes.names_backward(group.name) and "backward" not in group.work.label


def _other_precision(measurement: Measurement, group: Group) -> bool:
    dtype = measurement.work.dtype
    first = group.records[0]
    if not ((group.name or first.settings) and dtype) or "dtype" in first.parameters:
        return False
    widths = shapes.bits_in_name(" ".join([group.name, *(cell for _, cell in first.settings)]))
    is_kernel = measurement.work.kind.family == "kernel"
    return bool(is_kernel and widths and 8 * STORAGE_BYTES[dtype] not in widths)


def about_own_shapes(records: Sequence[Record], kernel: Kernel, given: Shape) -> Iterator[str]:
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
