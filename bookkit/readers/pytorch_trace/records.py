"""Sum a trace up: a record for each operator and shape, and the timeline."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bookkit.errors import InputError
from bookkit.readers.pytorch_trace.events import Trace
from bookkit.readers.pytorch_trace.join import Join
from bookkit.readers.pytorch_trace.owners import Owners, Share
from bookkit.readers.pytorch_trace.timeline import (
    MICROSECOND,
    Timeline,
    covered_seconds,
    idle_time,
    merged,
)
from bookkit.readers.record import Reading, Record
from bookkit.workloads.operators import Group


@dataclass(slots=True)
class OperatorRecord(Record):
    """Its `samples` are the device time of each call, and `lacks` says why it has no workload."""

    operator: str | None = None
    """None for kernels that no operator in the trace launched."""
    group: Group = "other"
    kernels: Mapping[str, float] = field(default_factory=dict)
    """The seconds of each kernel, copy or fill, over all calls."""
    total_seconds: float = 0.0


def summarise(trace: Trace, format_name: str) -> Reading:
    """The records are in order of their time."""
    _refuse_without_device_time(trace)
    join = Join(trace)
    owners = Owners(trace, join)
    shares = list(owners.on_device() if trace.device_events else owners.on_cpu())
    timeline = _timeline(trace, join, shares)
    if not timeline.busy_seconds:
        raise InputError("none of the trace's events takes any time. Profile a longer run.")
    return Reading(format_name, _records(trace, shares), timeline=timeline)


def _refuse_without_device_time(trace: Trace) -> None:
    if trace.device_events:
        return
    if any("Launch" in call.name for call in trace.runtime):
        raise InputError(
            "the trace has launches but no kernels, and an operator's own duration is only the "
            "host's. Record it again with ProfilerActivity.CUDA, and look for warnings from CUPTI."
        )
    if not trace.calls:
        raise InputError(
            "this trace holds no PyTorch operators and no kernels. Record one with "
            "torch.profiler.profile, while the work runs, and export_chrome_trace."
        )


def _timeline(trace: Trace, join: Join, shares: list[Share]) -> Timeline:
    spans = [span for share in shares for span in share.spans]
    busy_seconds, first = covered_seconds(spans), min(start for start, _ in spans)
    by_device: dict[int, list[tuple[float, float]]] = {}
    for event in trace.device_events:
        by_device.setdefault(event.device, []).append((event.start, event.duration))
    exposed = 0.0
    if any(share.work.group == "collective" for share in shares):
        others = (span for s in shares if s.work.group != "collective" for span in s.spans)
        exposed = busy_seconds - covered_seconds(others)
    return Timeline(
        span_seconds=max(start - first + duration for start, duration in spans) * MICROSECOND,
        busy_seconds=busy_seconds,
        counted_seconds=min(
            covered_seconds(span for s in shares if s.work.workload for span in s.spans),
            busy_seconds,
        ),
        events=len(trace.device_events) or sum(map(len, trace.calls.values())),
        on_cpu=not by_device,
        devices={at: trace.devices.get(at, {}) for at in sorted(by_device or trace.devices)},
        busy_by_device={at: covered_seconds(by_device[at]) for at in sorted(by_device)},
        exposed_seconds=exposed,
        idle=idle_time(trace, join, merged((start, start + length) for start, length in spans)),
        has_stacks=trace.has_stacks,
    )


def _device_name(trace: Trace, share: Share) -> str | None:
    if not share.events:
        return None
    if (properties := trace.devices.get(share.events[0].device)) is None:
        # ROCm's older versions number a GPU by its place among all agents, CPUs included.
        names = {str(each.get("name") or "") for each in trace.devices.values()}
        return names.pop() or None if len(names) == 1 else None
    return str(properties.get("name") or "") or None


def _records(trace: Trace, shares: list[Share]) -> list[OperatorRecord]:
    alike: dict[tuple[object, ...], list[Share]] = {}
    for share in shares:
        work = share.work
        counts = work.workload.amounts if work.workload else work.unknown
        key = work.operator, work.label, counts, _device_name(trace, share)
        alike.setdefault(key, []).append(share)
    records = _told_apart([_record(trace, calls) for calls in alike.values()])
    return sorted(records, key=lambda record: -record.total_seconds)


def _record(trace: Trace, calls: list[Share]) -> OperatorRecord:
    work = calls[0].work
    calls.sort(key=lambda share: share.spans[0])
    samples = tuple(sum(length for _, length in share.spans) * MICROSECOND for share in calls)
    kernels: dict[str, float] = {}
    for event in (event for share in calls for event in share.events):
        kernels[event.name] = kernels.get(event.name, 0.0) + event.duration * MICROSECOND
    name = f"{work.operator or ''} {work.label}".strip() or "unnamed"
    return OperatorRecord(
        place=f"operator {name[:80]!r}",
        name=name,
        samples=samples,
        workload=work.workload,
        device=_device_name(trace, calls[0]),
        calls=len(calls),
        lacks=work.unknown,
        operator=work.operator,
        group=work.group,
        kernels=kernels,
        total_seconds=sum(samples),
    )


def _told_apart(records: list[OperatorRecord]) -> list[OperatorRecord]:
    """Number the few that share a name but not their work, in an order that time does not sway."""

    def size(record: OperatorRecord) -> tuple[float, float, str, str]:
        work = record.workload
        amounts = (work.flop or 0, work.traffic_bytes or 0) if work else (0, 0)
        return *amounts, record.lacks or "", record.device or ""

    seen: Counter[str] = Counter()
    named = []
    for record in sorted(records, key=size):
        seen[record.name] += 1
        number = seen[record.name]
        named.append(replace(record, name=f"{record.name} #{number}") if number > 1 else record)
    return named
