"""Put a report into words: the headline and the table, with the working and the causes."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bookkit.judge.answers import voice_of
from bookkit.judge.causes import Cause
from bookkit.judge.names import short_names
from bookkit.judge.result import Result
from bookkit.judge.wording import Step, seconds_text, share_text, shortened, trimmed
from bookkit.units import display

CAUSES_SHOWN = 3
ROWS_SHOWN = 20
NAME_WIDTH = 40
_HEADINGS = (
    "name",
    "time",
    "rate",
    "MFU",
    "measured",
    "roof",
    "of bound",
    "verdict",
    "likeliest cause",
)


class Answer(NamedTuple):
    """All that a report says, ready to be laid out as text or as HTML."""

    headline: str
    table: list[list[str]]
    steps: list[Step]
    warnings: list[str]
    causes_heading: str
    causes: Sequence[Cause]
    other_causes: Sequence[Cause]
    left_columns: tuple[str, ...] = ("name", "roof", "verdict", "likeliest cause")
    """The headings of the table's columns of words. The others hold numbers."""


def explain(results: Sequence[Result], more: Sequence[Step], warnings: Sequence[str]) -> Answer:
    """`more` are the steps about the results as a whole."""
    said = list(warnings)
    bounded = [result for result in results if result.fraction or result.bound_seconds]
    heading = "Causes that the numbers allow, likeliest first (a bound is not a diagnosis)"
    if len(results) > 1:
        result = _most_in_need(bounded or results)
        headline, table, steps = _tally(results), _table(results), _shared_working(bounded)
        heading = f"Causes that the numbers allow for {shortened(result.name)}, likeliest first"
    elif bounded:
        result = results[0]
        voice = voice_of(result)
        headline, table, steps = voice.sentence(result), [], voice.working(result)
    else:
        result = results[0]
        headline, table, steps = _without_verdict(result), [], []
    causes = result.causes
    if not causes and result.verdict == "below-bound":
        said.append("The numbers point to no particular cause. A profiler is the next step.")
    shown, others = causes[:CAUSES_SHOWN], causes[CAUSES_SHOWN:]
    return Answer(headline, table, [*steps, *more], said, heading, shown, others)


def _without_verdict(result: Result) -> str:
    seen = seconds_text(result.seconds) if result.seconds else _rate(result)
    if result.measured_bytes is not None:
        seen += f", and moves {trimmed(result.measured_bytes, 'B')}"
    verb = "takes" if result.seconds else "runs at"
    return f"No verdict: {shortened(result.name, 60)} {verb} {seen}."


def _shared_working(results: Sequence[Result]) -> list[Step]:
    families: dict[str, list[Result]] = {}
    for result in results:
        families.setdefault(result.work.kind.family, []).append(result)
    steps = (step for some in families.values() for step in voice_of(some[0]).shared_working(some))
    return list(dict.fromkeys(steps))


def _most_in_need(results: Sequence[Result]) -> Result:
    """An impossible result matters more than a slow one."""
    best = max(results, key=lambda result: result.fraction)
    if best.verdict == "above-bound":
        return best
    return min(results, key=lambda result: result.fraction)


def _tally(results: Sequence[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    fractions = [result.fraction for result in results if result.fraction]
    if not fractions:
        return f"{len(results):,} results, with no verdict."
    parts = [
        f"{counts[verdict]:,} {verdict.removesuffix('-bound')}"
        for verdict in ("above-bound", "near-bound", "below-bound")
        if counts[verdict]
    ]
    unjudged = f"; {counts[None]:,} with no verdict" if counts[None] else ""
    return (
        f"{len(results):,} results: {', '.join(parts)} the bound, "
        f"from {share_text(min(fractions))} to {share_text(max(fractions))} of it{unjudged}."
    )


def _rate(result: Result) -> str:
    if result.fraction or result.bound_seconds:
        return voice_of(result).rate_text(result)
    rate, moved = result.measurement.rate, result.measured_bytes
    if moved is not None and result.seconds:
        return display(moved / result.seconds, "B/s")
    return display(*rate) if rate else ""


def _table(results: Sequence[Result]) -> list[list[str]]:
    half = ROWS_SHOWN // 2
    shown = results if len(results) <= ROWS_SHOWN else [*results[:half], *results[-half:]]
    rows = [list(_HEADINGS)]
    for result, name in zip(shown, short_names([r.name for r in shown], NAME_WIDTH), strict=True):
        causes, verdict, measured = result.causes, result.verdict, result.measured_bytes
        roof = result.level.name if result.limit == "memory" and result.level else result.limit
        moved = "" if measured is None else display(measured, "B")
        if measured is not None and result.bytes:
            moved += f" ({display(measured / result.bytes, 'ratio')} Q)"
        mfu = result.own_keys.get("mfu") if result.work.kind.name == "train" else None
        rows.append(
            [
                name,
                "" if result.seconds is None else display(result.seconds, "s"),
                _rate(result),
                display(mfu, "fraction") if mfu else "",
                moved,
                roof if verdict else "",
                share_text(result.fraction) if verdict else "",
                (verdict or "").removesuffix("-bound"),
                causes[0].id if causes else "",
            ]
        )
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    table = [list(row) for row in zip(*columns, strict=True)]
    if len(results) > ROWS_SHOWN:
        omitted = f"… {len(results) - ROWS_SHOWN:,} more in --json"
        table.insert(1 + half, [omitted, *[""] * (len(columns) - 1)])
    return table
