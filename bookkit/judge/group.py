"""The repeats of one call, and the measurement that they make."""

from collections import Counter
from dataclasses import dataclass
from statistics import median

from bookkit.judge import shapes
from bookkit.judge.measurement import Measurement
from bookkit.judge.options import Stated
from bookkit.readers.record import Record
from bookkit.units import Quantity
from bookkit.workloads.collectives import Collective
from bookkit.workloads.work import Workload, shape_text


@dataclass(slots=True)
class Group:
    """The repeats of one call."""

    name: str
    work: Workload
    stated: Stated
    lacks: str | None
    by_rate: bool
    apart: tuple[tuple[str, str], ...]
    records: list[Record]
    measured_bytes: list[float]

    @property
    def threads(self) -> int | None:
        return self.stated.get("threads")


def merged(groups: list[Group]) -> list[Measurement]:
    """Each at its median, and named by what tells it from the others."""
    varied = len({(group.work.dtype, group.threads) for group in groups}) > 1
    seen = {item for group in groups for item in group.apart}
    telling = {name for name, count in Counter(name for name, _ in seen).items() if count > 1}
    found = [_merge(group, varied, telling) for group in groups]
    if len({measurement.name for measurement in found}) < len(found):
        _part_namesakes(found, groups)
    return found


def _part_namesakes(measurements: list[Measurement], groups: list[Group]) -> None:
    """Add to each shared name the options in which its bearers differ."""
    by_name: dict[str, list[tuple[Measurement, Stated]]] = {}
    for measurement, group in zip(measurements, groups, strict=True):
        by_name.setdefault(measurement.name, []).append((measurement, group.stated))
    for namesakes in by_name.values():
        first = namesakes[0][1]
        differing = {
            key
            for _, own in namesakes
            for key in own.keys() | first.keys()
            if own.get(key) != first.get(key)
        }
        for measurement, own in namesakes:
            measurement.name += "".join(
                f", {key}={_option_text(own[key])}" for key in own if key in differing
            )


def _option_text(value: object) -> str:
    if isinstance(value, tuple):
        return shape_text(value)
    return f"{value:g}" if isinstance(value, float) else str(getattr(value, "name", value))


def _name(group: Group, series: str, varied: bool, telling: set[str]) -> str:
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


def to_whole(record: Record, work: Workload) -> float:
    """What turns the record's rate into the rate that is judged, which is of the whole work."""
    if record.rate_of is None:
        return 1
    if isinstance(work.kind, Collective):
        return 1 / (work.kind.factor(work.count) or 1) if record.rate_of == "bus" else 1
    if record.rate_of == "sequence" and work.kind.family == "model":
        return work.batch
    return work.count if record.rate_of == "device" else 1


def _merge(group: Group, varied: bool, telling: set[str]) -> Measurement:
    records, first = group.records, group.records[0]
    series = group.name and shapes.series_name(group.name)
    seconds = rate = None
    if first.rate and group.by_rate:
        values = [record.rate.value for record in records if record.rate]
        rate = Quantity(median(values) * to_whole(first, group.work), first.rate.unit)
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
        stated_mfu=first.stated_mfu and median(r.stated_mfu for r in records if r.stated_mfu),
        own_seconds=median(own) if rate and (own := first.samples) and first.statistic else None,
    )
