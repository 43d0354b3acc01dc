"""From records and the reader's options to measurements: one for each call, at its median."""

from collections.abc import Sequence

from bookkit.errors import InputError
from bookkit.judge.describe import MissingShapeError, describe, kind_named
from bookkit.judge.doubts import about_own_shapes, doubts
from bookkit.judge.group import Group, merged
from bookkit.judge.measurement import Measurement
from bookkit.judge.options import Stated
from bookkit.judge.statement import statement
from bookkit.readers.record import OF_PEAK, Record
from bookkit.wording import listed
from bookkit.workloads.kernel import Kernel
from bookkit.workloads.work import Shape, Workload

_MOST_PROBLEMS = 8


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
    groups: dict[object, Group] = {}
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
        overruled |= dict.fromkeys(about_own_shapes(records, kernel, options["shape"]))
    measurements = merged(found)
    return measurements, [*doubts(measurements, found), *overruled]


def _add(
    record: Record, options: Stated, groups: dict[object, Group], warnings: dict[str, None]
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
    seen = "FLOP/s" if seen == OF_PEAK else seen
    name = record.name
    if not name and (program := record.parameters.get("kernel")) and not kind_named(program):
        name = str(program)
    ready = record.workload
    if ready and options.keys() & {"kernel", "flop", "bytes"}:
        ready = None
    key = (name, record.device, seen, sizes, apart, id(ready), *stated.items())
    if (group := groups.get(key)) is None:
        work, lacks = (ready, None) if ready else _described(record, stated, seen, sizes)
        group = groups[key] = Group(name, work, stated, lacks, by_rate, apart, [], [])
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
    except MissingShapeError as error:
        hint = ", name a column for it, or leave this out with --match" if record.place else ""
        raise InputError(f"{error}{hint}.") from None
    if work.is_sized or (seen not in ("s", None) and not record.lacks):
        return work, None
    if record.lacks is None:
        raise InputError(
            "the work is not known. Give --kernel with --shape, --model, or --flop and --bytes."
        )
    return work, record.lacks


def _problem(why: str, places: list[str]) -> str:
    more = f" and {len(places) - 1:,} more" if len(places) > 1 else ""
    return f"{places[0]}{more}: {why}" if places[0] else why[:1].upper() + why[1:]
