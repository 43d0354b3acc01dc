"""Which columns of a table to read, and as what. A doubt about that is a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bookkit.errors import InputError
from bookkit.readers.tables.headings import (
    NOT_ITS_TIME,
    NOT_THE_CALL,
    ONE_OF_THEM,
    RATES,
    STATISTICS,
    TIMES,
    TOTALS,
    Heading,
    classify_all,
    word_set,
)
from bookkit.wording import listed

_NOT_PARAMETERS = frozenset(
    ("time", "rate", "unit", "name", "status", "calls", "repeats", "run", "round", "note")
) | {"setting", "other"}
_MOST_OF_A_ROLE = 12
_EMPTY_WORDS = TIMES.union(RATES, TOTALS, *STATISTICS.values())
_WALL = {"real", "wall", "realtime", "walltime"}
_ON_THE_CALL = _WALL | word_set(
    "kernel gpu cpu cuda device exec execution run call iter iteration compute measured clock of "
    "in gemm matmul step"
)
_OF_A_STEP = word_set("tpot itl step token")
_GENERATED = word_set("output out gen generation generated decode completion response")
_CHOOSE = "Choose by naming every column with --columns, using - for those to skip."


class Column(NamedTuple):
    at: int
    heading: Heading

    def __str__(self) -> str:
        return repr(self.heading.text)


@dataclass(frozen=True)
class Plan:
    observed: list[Column]
    """The time or the rate. There are several where each program has a column."""
    rate: Column | None
    """A rate beside the time, to check it by."""
    divisor: Column | None
    """The calls of which the time is the total."""
    parameters: dict[str, Column]
    by_role: dict[str, list[Column]]
    notes: list[str]
    has_tokens: bool
    """Whether the time may be that of all the tokens that another column counts."""

    def columns(self, *roles: str) -> list[Column]:
        return [column for role in roles for column in self.by_role.get(role, ())]

    @property
    def used(self) -> list[Column]:
        others = self.columns("name", "unit", "status", "setting", "note", "run", "round")
        optional = [column for column in (self.rate, self.divisor) if column]
        return [*self.observed, *optional, *self.parameters.values(), *others]


def make_plan(names: Sequence[str], is_named: bool = False) -> Plan:
    """`is_named` says that the reader named these columns, and so means each of them."""
    by_role: dict[str, list[Column]] = {}
    for at, heading in enumerate(classify_all(names)):
        by_role.setdefault(heading.role, []).append(Column(at, heading))
    parameters = {role: own[0] for role, own in by_role.items() if role not in _NOT_PARAMETERS}
    # Each column that is used costs every row some time. These are used only if they vary.
    by_role["more settings"] = by_role.get("setting", [])[_MOST_OF_A_ROLE:]
    by_role["readings"] = [c for c in by_role.get("other", []) if c.heading.names_a_reading]
    for role in ("name", "status", "setting", "note", "readings"):
        del by_role.get(role, [])[_MOST_OF_A_ROLE:]
    for role in (*parameters, "unit"):
        if len(own := by_role.get(role, [])) > 1:
            raise InputError(f"both {own[0]} and {own[1]} give {role}. Rename one. Or: {_CHOOSE}")
    times, rates = by_role.get("time", []), by_role.get("rate", [])
    if "bytes" in parameters and "flop" not in parameters and len(times + rates) > 1:
        # Beside a count of bytes, "flops" is a plural and not a rate.
        for column in [column for column in rates if column.heading.text.lower() == "flops"]:
            parameters["flop"] = Column(column.at, Heading(column.heading.text, "flop"))
            rates.remove(column)
    # The rate of the whole needs no conversion.
    rates = [column for column in rates if not column.heading.rate_of] or rates
    notes: list[str] = []
    counts = [*by_role.get("calls", []), *by_role.get("repeats", [])]
    if not is_named:
        counts += [c for c in by_role.get("setting", []) if _counts_tokens(c)]
        if any(column.heading.words & TOTALS for column in times):
            counts += [c for c in by_role.get("other", []) if c.heading.words & ONE_OF_THEM]
    observed = _observed(times, rates, counts, is_named, notes)
    is_timed = observed[0].heading.role == "time"
    for column in observed if is_timed and not is_named else ():
        if count := column.heading.own_count:
            raise InputError(
                f"{column} could be the time of one call, or of {count}. If of one, name it "
                "time_ms, say, with --columns. If not, head it total_ms and add a column of calls."
            )
    beside = [c for c in rates if c.heading.unit and not c.heading.words & NOT_THE_CALL]
    rate = beside[0] if is_timed and len(beside) == len(observed) == 1 else None
    divisor = _divisor(observed[0], counts, notes) if is_timed else None
    is_of_a_step = observed[0].heading.is_per_call or observed[0].heading.words & _OF_A_STEP
    tokens = [c for c in counts if _counts_tokens(c) and is_timed and not is_of_a_step]
    return Plan(observed, rate, divisor, parameters, by_role, notes, bool(tokens))


def _counts_tokens(column: Column) -> bool:
    words = column.heading.words
    return bool(words & {"tokens", "osl"} or (words & _GENERATED and words & {"len", "length"}))


def _observed(
    times: list[Column], rates: list[Column], counts: list[Column], is_named: bool, notes: list[str]
) -> list[Column]:
    if not times and not rates:
        raise InputError("no column holds a time or a rate. Name one time_ms or GFLOP/s, say.")
    passed = [c for c in times if c.heading.words & NOT_ITS_TIME]
    passed = [] if is_named else passed + [c for c in rates if c.heading.words & NOT_THE_CALL]
    times, rates = ([c for c in own if c not in passed] for own in (times, rates))
    totals = [column for column in times if column.heading.words & TOTALS]
    if any(counts or _is_one_call(c) for c in times if c not in totals):
        times, passed = [column for column in times if column not in totals], passed + totals
    if not times and not rates:
        raise InputError(
            f"{listed(map(str, passed))} does not look like the time or the rate of the call. "
            "If it is, name it time_ms, say, with --columns."
        )
    if times and rates and not is_named and all(qualifier(c) - _ON_THE_CALL for c in times):
        raise InputError(f"the measurement could be in {times[0]} or {rates[0]}. {_CHOOSE}")
    chosen = _choose(times or rates, is_named)
    if passed:
        notes.append(f"Judged {listed(map(str, chosen))}, and not {listed(map(str, passed))}.")
    return chosen


def _is_one_call(column: Column) -> bool:
    return bool(column.heading.statistic or column.heading.is_per_call)


def qualifier(column: Column) -> frozenset[str]:
    """The words that say whose time it is: "gpu" in "gpu_time_median_ms"."""
    return column.heading.words - _EMPTY_WORDS


def _choose(candidates: list[Column], is_named: bool) -> list[Column]:
    """One column; or one for each program, where each is headed "Program (unit)"."""
    walls = [column for column in candidates if column.heading.words & _WALL]
    if walls and all(qualifier(c) <= {"cpu"} for c in candidates if c not in walls):
        candidates = walls
    groups: dict[frozenset[str], list[Column]] = {}
    for column in candidates:
        groups.setdefault(qualifier(column), []).append(column)
    best = [_most_telling(group) for group in groups.values()]
    chosen = [column for group in best for column in group]
    are_programs = (
        len(chosen) == len(groups)
        and all(groups)
        and len({column.heading.unit for column in chosen}) == 1
        and (is_named or all(c.heading.is_bracketed or c.heading.phase for c in chosen))
    )
    if len(chosen) > 1 and not are_programs:
        options = " or ".join(map(str, chosen[:8]))
        several = " For a result from each, write them as 'Old (ms),New (ms)'."
        raise InputError(f"the {chosen[0].heading.role} could be in {options}. {_CHOOSE}{several}")
    return chosen


def _most_telling(group: list[Column]) -> list[Column]:
    """Of one quantity's summaries, the median; else the mean, the plain one or the least."""
    for statistic in ("median", "mean", None, "min"):
        if found := [column for column in group if column.heading.statistic == statistic]:
            return found
    return group


def _divisor(time: Column, counts: list[Column], notes: list[str]) -> Column | None:
    if not time.heading.words & TOTALS or _is_one_call(time):
        if counts:
            notes.append(
                f"{time} is taken as the time of one call, not of all its {counts[0]}. "
                "If it is their total, name the columns total_ms and calls, say, with --columns."
            )
        return None
    if not counts:
        notes.append(f"{time} is taken as the time of one call.")
        return None
    if len(counts) > 1 or counts[0].heading.role != "calls":
        raise InputError(
            f"{time} could be the time of one call, or of all its {listed(map(str, counts))}. "
            "With --columns, name the count 'calls' to divide by it, or - to skip it."
        )
    notes.append(f"{time} is divided by {counts[0]}, to give the time of one call.")
    return counts[0]
