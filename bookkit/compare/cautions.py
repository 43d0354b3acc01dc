"""What a reader should know before trusting the verdicts."""

from collections.abc import Iterable, Iterator, Sequence

from bookkit.compare.benchmark import Benchmark
from bookkit.compare.comparison import Comparison
from bookkit.compare.difference import CONFIDENCE
from bookkit.compare.side import Side
from bookkit.compare.wording import percent, quoted
from bookkit.models.statistics import drift

_MOST_OF_A_KIND = 8
_MANY = 20
_AGAINST_DRIFT = "Warm up for longer, and interleave the sides."
_FEWEST_FOR_DRIFT, _NOTABLE_DRIFT, _SURE_CHANCE = 8, 0.05, 0.005


def cautions(before: Side, after: Side, comparisons: Sequence[Comparison]) -> list[str]:
    found = [*_unlike(comparisons), *_other_names(comparisons), *_evidence(comparisons)]
    for when, side in (("Before", before), ("After", after)):
        compared = [one.before if side is before else one.after for one in comparisons]
        sentences = [*_left_out(side), *_absences(side)]
        if not side.is_profile:
            sentences += _drifts(compared, all(one.paired for one in comparisons))
        notes = dict.fromkeys(note for run in side.runs for note in run.reading.notes)
        found += [f"{when}: {text}" for text in (*sentences, *list(notes)[:_MOST_OF_A_KIND])]
    return found


def _setting(one: Benchmark) -> dict[str, str]:
    """How a benchmark ran and was summed up, as far as its files say."""
    values: dict[str, dict[str, None]] = {}
    for record in one.records:
        timed = "whole processes" if record.whole_process else "calls"
        stated = {"statistic": record.statistic or "median", "what was timed": timed}
        for key, value in (*record.stack.items(), *stated.items(), *one.conditions):
            values.setdefault(key, {})[value] = None
    return {key: " and ".join(sorted(found)[:3]) for key, found in values.items()}


def _unlike(comparisons: Sequence[Comparison]) -> Iterator[str]:
    changes: dict[tuple[str, str, str], list[str]] = {}
    for one in comparisons:
        old, new = _setting(one.before), _setting(one.after)
        # A plain list does not say what was timed, so it cannot differ in that.
        if not (one.before.name and one.after.name):
            del old["what was timed"]
        for key, value in old.items():
            if new.get(key, value) != value:
                changes.setdefault((key, value, new[key]), []).append(one.name)
    by_reach = sorted(changes.items(), key=lambda item: -len(item[1]))
    for (key, old_value, new_value), names in by_reach[:_MOST_OF_A_KIND]:
        where = "" if len(names) == len(comparisons) else f", for {quoted(names, 3)}"
        yield f"The sides differ in {key}: {old_value[:80]} before, {new_value[:80]} after{where}."
    if rest := by_reach[_MOST_OF_A_KIND:]:
        yield f"They differ also in {quoted(key for (key, _, _), _ in rest)}."


def _other_names(comparisons: Sequence[Comparison]) -> Iterator[str]:
    names = ((one.before.records[0].name, one.after.records[0].name) for one in comparisons)
    if pairs := list(dict.fromkeys(pair for pair in names if all(pair) and pair[0] != pair[1])):
        (old, new), *others = pairs
        more = f", and {len(others):,} more are matched alike" if others else ""
        yield f"Before is '{old[:120]}' and after is '{new[:120]}'{more}."
    if recounted := quoted((c.name for c in comparisons if _is_recounted(c)), 3):
        yield f"The number of calls differs for {recounted}. Ratios and the gate are of one call."


def _is_recounted(one: Comparison) -> bool:
    return bool(one.before.calls and one.after.calls) and one.before.calls != one.after.calls


def _evidence(comparisons: Sequence[Comparison]) -> Iterator[str]:
    def which(chosen: Sequence[Comparison]) -> str:
        is_all = len(chosen) == len(comparisons) or chosen == tested
        return "" if is_all else f" for {quoted((one.name for one in chosen), 3)}"

    tested = [one for one in comparisons if one.interval]
    if not comparisons[0].after.unit:
        yield "The numbers have no unit, and are taken for times: more is slower."
    if bare := [one for one in comparisons if not one.interval]:
        yield (
            f"A side has a single value{which(bare)}, which gives a ratio and no evidence that it "
            "is more than noise. Repeat the measurement, and keep every sample."
        )
    if lone := [one for one in tested if one.rests_on_one_run and not one.paired]:
        yield (
            f"The verdict rests on one run a side{which(lone)}. Separate runs often differ by "
            "more than their own samples suggest. Make several, taking turns, and compare folders."
        )
    elif lone := [one for one in tested if one.rests_on_one_run]:
        yield (
            f"The verdict rests on one run of paired rounds{which(lone)}. Pairing cancels drift, "
            "but a new process or build can differ again."
        )
    elif any(one.rests_on_one_file and not one.paired for one in tested):
        yield (
            "Each side is one file of several runs. The intervals hold the spread between those "
            "runs, but no change in the machine from one side to the other. Take turns for that."
        )
    if borrowed := [c for c in tested if (len(c.before.runs) == 1) != (len(c.after.runs) == 1)]:
        yield f"One side has one run{which(borrowed)}, taken to vary as the other side's runs do."
    if tested and all(one.before.samples == one.after.samples for one in tested):
        yield "The two sides hold the very same samples. Check the paths."
    if len(tested) >= _MANY and any(one.verdict in ("faster", "slower") for one in tested):
        yield (
            f"Of {len(tested):,} unchanged benchmarks, up to {len(tested) * (1 - CONFIDENCE):.0f} "
            "would be called faster or slower by chance. --max-slowdown allows for that."
        )


def _left_out(side: Side) -> Iterator[str]:
    if names := quoted((one.label for one in side.benchmarks if not one.is_measured), 3):
        yield f"left out {names}, whose time is zero."


def _absences(side: Side) -> Iterator[str]:
    most = max((len(one.files) for one in side.benchmarks), default=0)
    if names := quoted(one.label for one in side.benchmarks if len(one.files) < most):
        yield f"some runs lack {names}. If those runs failed, the rest may flatter it."


def _drifts(benchmarks: Iterable[Benchmark], is_paired: bool) -> Iterator[str]:
    changes = {one.label: change for one in benchmarks if (change := _drift(one))}
    if changes:
        advice = "Pairing cancels what both sides feel." if is_paired else _AGAINST_DRIFT
        yield (
            f"the times of {quoted(changes, 3)} drift, by up to {percent(max(changes.values()))} "
            f"from one part of the series to another. {advice}"
        )


def _drift(one: Benchmark) -> float:
    """How far apart the parts of a series lie, if that is more than luck and enough to matter."""
    times = one.observations
    if len(times) < _FEWEST_FOR_DRIFT or min(times) <= 0:
        return 0.0
    parts = one.spells
    if parts is None:
        return change if (change := abs(drift(times))) > 2 * _NOTABLE_DRIFT else 0.0
    change = max(parts.medians) / min(parts.medians) - 1
    is_sure = parts.chance < _SURE_CHANCE or abs(drift(times)) > 2 * _NOTABLE_DRIFT
    return change if is_sure and change > _NOTABLE_DRIFT else 0.0
