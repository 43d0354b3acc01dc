"""`compare`: from two sides to a report."""

from collections.abc import Sequence

from bookkit.compare import difference
from bookkit.compare.benchmark import ANY_RATE, Benchmark, label_rows
from bookkit.compare.bounds import Headroom, Roofs
from bookkit.compare.cautions import cautions
from bookkit.compare.comparison import Comparison
from bookkit.compare.gate import gate
from bookkit.compare.matching import match as match_benchmarks
from bookkit.compare.naming import Renames, namings
from bookkit.compare.report import Report
from bookkit.compare.side import Side, gather
from bookkit.compare.sources import read_sides
from bookkit.compare.wording import quoted
from bookkit.errors import InputError
from bookkit.readers.record import OF_PEAK
from bookkit.readers.source import Progress
from bookkit.readers.tables.settings import tell_sides_apart
from bookkit.units import parse_number

MARGIN = 0.02
_NARROWEST_MARGIN = 1e-6


def compare(
    before: object,
    after: object = None,
    *,
    margin: str | float = MARGIN,
    max_slowdown: str | float | None = None,
    allow_missing: bool = False,
    paired: bool | None = None,
    match: str | None = None,
    rename: Renames = (),
    columns: str | Sequence[str] | None = None,
    progress: Progress | None = None,
    **options: object,
) -> Report:
    """Say whether each benchmark became faster or slower, with an interval for the ratio.

    A side is the path of a file or of a folder of runs, a list of times in seconds, a timer's
    record, a mapping from names to either, rows, or a list of any of these, one for each run.
    Two callables are timed in interleaved rounds. With no `after`, `before` holds both programs.
    The keywords are the options of `bookkit compare`, among them `judge`'s for roofs and work.

    Raises `InputError` for anything missing or ambiguous. A gate that fails raises nothing: see
    `Report.require`.
    """
    width = _fraction(margin, "--margin")
    if width < _NARROWEST_MARGIN:
        raise InputError("--margin must be at least 0.0001%: no interval fits inside nothing.")
    limit = None if max_slowdown is None else _fraction(max_slowdown, "--max-slowdown")
    roofs = Roofs(options)
    names = [name.strip() for name in columns.split(",")] if isinstance(columns, str) else columns
    if callable(before) and callable(after):
        from bookkit.measure import time_interleaved

        before, after = time_interleaved({"before": before, "after": after}).values()
    sides = read_sides([before] if after is None else [before, after], names, progress)
    tell_sides_apart([[one for run in side for one in run.reading.records] for side in sides])
    old_runs, new_runs = sides[0], sides[-1]
    old_naming, new_naming = namings(old_runs, match, rename, holds_both=after is None)
    old, new = gather(old_runs, old_naming), gather(new_runs, new_naming)

    measured = [[one for one in side.benchmarks if one.is_measured] for side in (old, new)]
    pairs = match_benchmarks(measured[0], measured[1], old.formats == new.formats)
    if after is None and len(measured[0]) == len(measured[1]) == 1:
        pairs = [(measured[0][0], measured[1][0])]
    matched = {one for pair in pairs for one in pair}
    only_old, only_new = ([one for one in side if one not in matched] for side in measured)
    label_rows([*pairs, *([one] for one in (*only_old, *only_new))])
    if not pairs:
        raise InputError(_nothing_matched(old, new))
    rooms = roofs.headrooms(pairs)
    comparisons = [
        _compare(*pair, room, width, paired) for pair, room in zip(pairs, rooms, strict=True)
    ]
    # A call that became too short for a profiler's clock is not lost.
    too_short = {one.name for one in new.benchmarks if not one.is_measured}
    lost = [one.label for one in only_old if not (allow_missing or one.name in too_short)]
    warnings = [*cautions(old, new, comparisons), *roofs.warnings]
    decision = None if limit is None else gate(comparisons, limit, lost)
    return Report(old, new, comparisons, only_old, only_new, width, warnings, decision)


def _compare(
    old: Benchmark, new: Benchmark, room: Headroom | None, margin: float, paired: bool | None
) -> Comparison:
    if old.unit == new.unit == OF_PEAK:
        _require_one_peak(old, new)
    if old.unit != new.unit:
        found = difference.unpaired(old, new, _between_units(old, new, room))
    elif rounds := difference.rounds_of(old, new, paired):
        found = difference.paired(*rounds)
    else:
        found = difference.unpaired(old, new)
    return Comparison(new.label, old, new, found, margin, room)


def _require_one_peak(old: Benchmark, new: Benchmark) -> None:
    was, now = (dict(one.shape + one.conditions) for one in (old, new))
    for key in ("device", "dtype", "threads", "count"):
        if key in was and key in now and was[key].casefold() != now[key].casefold():
            raise InputError(
                f"The MFUs are shares of different peaks: {key} is {was[key][:60]} before and "
                f"{now[key][:60]} after. Compare tokens a second, or a step's time."
            )


def _between_units(old: Benchmark, new: Benchmark, room: Headroom | None) -> float:
    """What turns the ratio of a time and an inverse rate into a ratio of times."""
    if {"", ANY_RATE} & {old.unit, new.unit}:
        raise InputError(
            "One side's numbers have no unit, and the other's have. Head the list with one, as in "
            "time_ms, or give --columns time_ms."
        )
    if room is None or not (room.before.seconds and room.after.seconds):
        raise InputError(
            f"{new.label[:80]!r} is in {old.unit} before and in {new.unit} after, and only its "
            "work relates the two. Give --kernel, or --flop and --bytes, with a --device."
        )
    return (room.after.seconds / new.time) / (room.before.seconds / old.time)


def _fraction(value: str | float, option: str) -> float:
    text = str(value).strip()
    is_percent = text.endswith("%")
    try:
        number = parse_number(text.removesuffix("%").strip()) / (100 if is_percent else 1)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None
    # A bare 5 or 1.05 is far likelier a slip for 5% than a wish to allow 500%.
    if not 0 <= number < (100 if is_percent else 1):
        raise InputError(f"{option} takes a share such as 5% or 0.05, not {text[:40]!r}.")
    return number


def _nothing_matched(old: Side, new: Side) -> str:
    def holds(side: Side) -> str:
        return quoted(one.label for one in side.benchmarks if one.is_measured) or "none"

    has_settings = any(one.records[0].settings for one in old.benchmarks)
    skip = " If a column only logs each run, skip it with - in --columns." * has_settings
    return (
        f"No benchmark is on both sides. Before: {holds(old)}. After: {holds(new)}. "
        f"If they are the same under other names, give --rename OLD=NEW.{skip}"
    )
