"""What to try next on a whole trace. Each finding is a cause that weighs the seconds at stake."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from bookkit.judge.causes import Cause, first_of_each, traces
from bookkit.judge.causes.clue import Clue
from bookkit.judge.causes.models import COMMUNICATION, HOST_BOUND, INPUT_PIPELINE
from bookkit.judge.causes.overheads import SMALL_LAUNCHES
from bookkit.judge.operator_result import OperatorResult
from bookkit.judge.wording import shortened
from bookkit.readers.pytorch_trace import owners
from bookkit.readers.pytorch_trace.timeline import LOADER, LONG_GAP, Timeline
from bookkit.units import display

WORTH_SAYING = 0.03
"""The least share of the span that a finding must have at stake."""
_OPERATORS_TRIED = 200

REMEDIES = {
    owners.NO_SHAPES: "Record it again with torch.profiler.profile(record_shapes=True).",
    owners.REPLAYED: "Profile one step with graphs off, as with vLLM's --enforce-eager.",
    owners.NO_LAUNCH: "Call torch.cuda.synchronize() just before the profiler starts to record.",
    owners.NO_OPERATOR: "Record ProfilerActivity.CPU too, with record_shapes=True.",
}

Results = Sequence[OperatorResult]


def findings_of(timeline: Timeline, results: Results) -> tuple[Cause, ...]:
    """The most that each could save comes first. They overlap, so they do not add up."""
    attention = _unfused_attention(results)
    others = [result for result in results if result not in attention]
    found = [
        *(_between_operators(timeline, results) if timeline.on_cpu else _idle(timeline, results)),
        *_attention(attention),
        *_fusion(timeline, others),
        *_precision(results),
        *_movement(timeline, results),
        *_hidden(timeline, results),
        *_slowest(others),
    ]
    found.sort(key=lambda cause: -cause.clue.weight)
    least = WORTH_SAYING * timeline.span_seconds
    weighty = (cause for cause in found if cause.clue.weight >= least)
    kept = first_of_each(weighty, key=lambda cause: cause.experiment)
    if kept or not any(result.verdict for result in results):
        return kept
    clue = Clue(0, "No cause has {} of the span at stake.", (WORTH_SAYING, "fraction"))
    return (Cause(traces.AT_THE_BOUND, clue),)


def hidden_seconds(results: Results) -> list[tuple[str, float, str]]:
    """Each reason for unknown work, with its time and a word on its largest part. Most first."""
    parts: dict[str, list[OperatorResult]] = {}
    for result in sorted(results, key=lambda result: -result.total_seconds):
        if why := result.record.lacks:
            parts.setdefault(why, []).append(result)
    found = [
        (why, _total(each), f"The largest part is {each[0].short_name(60)}.")
        for why, each in parts.items()
    ]
    return sorted(found, key=lambda item: -item[1])


def _total(results: Iterable[OperatorResult]) -> float:
    return sum(result.total_seconds for result in results)


def _idle(timeline: Timeline, results: Results) -> Iterator[Cause]:
    idle = timeline.idle
    short = timeline.idle_seconds - idle.long_seconds
    if timeline.events > 1 and short > 0:
        typical = median(sample for result in results for sample in result.record.samples)
        yield Cause(
            SMALL_LAUNCHES,
            Clue(
                short,
                "Short gaps among {} kernels and copies add up to {}; the median call takes {}.",
                f"{timeline.events:,}",
                (short, "s"),
                (typical, "s"),
                experiment='Replay it as a graph, with torch.compile(mode="reduce-overhead"); or '
                "double the batch, and see the time hardly grow.",
            ),
        )
    yield from _long_gaps(timeline)
    if idle.allocating_seconds:
        template = "That takes {} of the idle time."
        clue = Clue(idle.allocating_seconds, template, (idle.allocating_seconds, "s"))
        yield Cause(traces.ALLOCATION, clue)
    if idle.refilling_seconds:
        ((name, _),) = Counter(idle.waits).most_common(1)
        waits = sum(idle.waits.values())
        times = "once, in" if waits == 1 else f"{waits:,} times, mostly in"
        values = times, shortened(name), (idle.refilling_seconds, "s")
        clue = Clue(idle.refilling_seconds, "It waits {} {}, and gaps of {} follow.", *values)
        yield Cause(traces.HOST_WAITS, clue)


def _long_gaps(timeline: Timeline) -> Iterator[Cause]:
    idle = timeline.idle
    work = dict(idle.host_work)
    if loading := work.pop(LOADER, 0.0):
        template = "For {} of the idle time, the program is in its DataLoader."
        experiment = (
            "Feed one batch again and again: if the gaps close, give the DataLoader more workers."
        )
        yield Cause(INPUT_PIPELINE, Clue(loading, template, (loading, "s"), experiment=experiment))
    if (rest := idle.long_seconds - loading) > LONG_GAP / 2:
        name = max(work, key=work.__getitem__, default="")
        doing = (
            f"in {shortened(name)}" if work.get(name, 0) > rest / 3 else "outside any one operator"
        )
        template = "Gaps of over {} add up to {}, spent largely {}."
        experiment = (
            "Open the trace in Perfetto at a gap, recorded with with_stack=True, to see which code "
            "runs."
        )
        clue = Clue(rest, template, (LONG_GAP, "s"), (rest, "s"), doing, experiment=experiment)
        yield Cause(HOST_BOUND, clue)


def _between_operators(timeline: Timeline, results: Results) -> Iterator[Cause]:
    yield from _long_gaps(timeline)
    if (short := timeline.idle_seconds - timeline.idle.long_seconds) > 0:
        template = "Python takes {} in short gaps among {} operators."
        experiment = "Double the batch, and see the time hardly grow; or use torch.compile."
        clue = Clue(short, template, (short, "s"), f"{timeline.events:,}", experiment=experiment)
        yield Cause(SMALL_LAUNCHES, clue)


def _unfused_attention(results: Results) -> set[OperatorResult]:
    """Each softmax, with the products that make and take a matrix of its shape."""
    making: dict[tuple[int, ...], list[OperatorResult]] = {}
    taking: dict[tuple[int, ...], list[OperatorResult]] = {}
    for result in results:
        if result.work.kind.name == "gemm" and result.work.batch > 1:
            m, n, k = result.work.shape
            making.setdefault((result.work.batch * m, n), []).append(result)
            taking.setdefault((result.work.batch * m, k), []).append(result)
    return {
        each
        for result in results
        if result.work.kind.name == "softmax"
        if (scores := result.work.shape) in making and scores in taking
        for each in (result, *making[scores], *taking[scores])
    }


def _attention(parts: set[OperatorResult]) -> Iterator[Cause]:
    if parts:
        total = sum(sorted(result.total_seconds for result in parts))
        products = (result for result in parts if result.record.group == "product")
        least = sum(sorted(r.calls * (r.bound.compute_seconds or 0) for r in products))
        template = "The softmax and its products take {}" + "; their arithmetic needs {}" * bool(
            least
        )
        clue = Clue(total - least, template + ".", (total, "s"), (least, "s"))
        yield Cause(traces.UNFUSED_ATTENTION, clue)


def _fusion(timeline: Timeline, results: Results) -> Iterator[Cause]:
    streaming = [r for r in results if r.record.group in ("element-wise", "copy", "reduction")]
    total, calls = _total(streaming), sum(result.calls for result in streaming)
    if len({r.operator for r in streaming}) > 1 and total >= 0.15 * timeline.busy_seconds:
        template = "With copies and reductions, {} calls take {}: {} of the busy time."
        share = min(total / timeline.busy_seconds, 1), "fraction"
        yield Cause(
            traces.UNFUSED_OPERATORS, Clue(total, template, f"{calls:,}", (total, "s"), share)
        )


def _precision(results: Results) -> Iterator[Cause]:
    total = saved = gain = 0.0
    for result in results:
        device, peak = result.roofs.datasheet, result.roofs.peak
        is_product = result.record.group in ("product", "convolution", "attention")
        if is_product and result.work.dtype == "fp32" and result.limit == "compute" and device:
            faster = next((name for name in ("tf32", "fp16") if name in device.precisions), None)
            if faster and peak and device.peak(faster).base > 1.5 * peak.value:
                gain, best = device.peak(faster).base / peak.value, faster
                total += result.total_seconds
                saved += result.total_seconds * (1 - 1 / gain)
    if saved:
        template = "They take {}, and the peak in {} is {} as high."
        yield Cause(
            traces.SLOW_PRECISION, Clue(saved, template, (total, "s"), best, (gain, "ratio"))
        )


def _movement(timeline: Timeline, results: Results) -> Iterator[Cause]:
    transfers = [result for result in results if result.record.group == "transfer"]
    if total := _total(transfers):
        pageable = _total(result for result in transfers if "pageable" in result.name)
        template = "They take {}" + ", {} of it through pageable memory" * bool(pageable) + "."
        clue = Clue(total, template, (total, "s"), (pageable / total, "fraction"))
        yield Cause(traces.HOST_TRANSFERS, clue)
    if exposed := timeline.exposed_seconds:
        template = "For {} only a collective runs, which includes its wait for the slowest rank."
        experiment = (
            "Compare the ranks' traces for a late one; then overlap, or accumulate over more "
            "batches."
        )
        yield Cause(COMMUNICATION, Clue(exposed, template, (exposed, "s"), experiment=experiment))


def _hidden(timeline: Timeline, results: Results) -> Iterator[Cause]:
    for why, seconds, largest in hidden_seconds(results)[:1]:
        if seconds >= timeline.busy_seconds / 3:
            values = (seconds, "s"), why, largest
            clue = Clue(seconds, "For {}, {}. {}", *values, experiment=REMEDIES.get(why))
            yield Cause(traces.HIDDEN_WORK, clue)


def _slowest(results: Results) -> Iterator[Cause]:
    """The likeliest causes for the operators that lose most. One experiment may serve several."""
    alike: dict[str, list[tuple[OperatorResult, Cause]]] = {}
    for result in results[:_OPERATORS_TRIED]:
        for cause in result.causes[:1] if result.verdict == "below-bound" else ():
            alike.setdefault(cause.experiment, []).append((result, cause))
    for (result, cause), *others in alike.values():
        lost, more = result.lost_seconds or 0, sum(each.lost_seconds or 0 for each, _ in others)
        also = f", and {len(others)} more like it {display(more, 's')}" if others else ""
        values = result.short_name(50), (lost, "s"), also, cause.evidence
        clue = Clue(lost + more, "{} loses {}{}. {}", *values, experiment=cause.experiment)
        yield Cause(cause.guide, clue)
