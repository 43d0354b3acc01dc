"""Each side against its bound, as `judge` would have it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bookkit.compare.benchmark import ANY_RATE, Benchmark
from bookkit.compare.matching import Pair
from bookkit.compare.wording import quoted
from bookkit.errors import InputError
from bookkit.judge.gather import gather
from bookkit.judge.machines import Machine
from bookkit.judge.operator_result import judge_operator
from bookkit.judge.options import OPTIONS, SEEN, checked, names_in
from bookkit.judge.result import Result
from bookkit.judge.statement import work_options
from bookkit.readers.pytorch_trace.records import OperatorRecord
from bookkit.units import Quantity

_MOST_WARNINGS = 4


@dataclass(frozen=True)
class Headroom:
    before: Result
    after: Result

    @property
    def further_speedup(self) -> float | None:
        """The most that is left to gain: the new time over its bound, and at least 1."""
        share = self.after.fraction_of_bound
        return max(1 / share, 1.0) if share else None

    @property
    def passes_bound(self) -> bool:
        """Whether the change took it past what the roofs allow, or further past."""
        is_faster = (self.after.seconds or 0) <= (self.before.seconds or 0)
        is_new = self.before.verdict != "above-bound"
        return self.after.verdict == "above-bound" and (is_faster or is_new)


class Roofs:
    """The options about roofs and work. With none, a file that names its device is still judged."""

    def __init__(self, options: Mapping[str, object]) -> None:
        self._stated = checked(options)
        for name in self._stated.keys() & names_in(SEEN):
            raise TypeError(f"compare() has no option {name!r}")
        self._machine, self._work = Machine.of(self._stated), work_options(self._stated)
        self._notes: dict[str, None] = {}

    @property
    def warnings(self) -> list[str]:
        return list(self._notes)[:_MOST_WARNINGS]

    def headrooms(self, pairs: Sequence[Pair]) -> list[Headroom | None]:
        if "shape" in self._work and len({new.shape for _, new in pairs} - {()}) > 1:
            raise InputError(
                "The benchmarks have different shapes of their own. Leave out --shape, or pick "
                "one with --match."
            )
        rooms: list[Headroom | None] = []
        refused: dict[str, str] = {}
        for old, new in pairs:
            try:
                is_wanted = self._stated or "device" in dict(new.conditions)
                rooms.append(self._headroom(old, new) if is_wanted else None)
            except InputError as error:
                rooms.append(None)
                refused[new.label] = str(error)
        if self._stated and refused:
            why = next(iter(refused.values()))
            if not any(rooms):
                raise InputError(why)
            self._notes = {f"No bound for {quoted(refused, 3)}: {why}": None} | self._notes
        return rooms

    def _headroom(self, old: Benchmark, new: Benchmark) -> Headroom:
        return Headroom(self._result(old, new), self._result(new, old))

    def _result(self, one: Benchmark, other: Benchmark) -> Result:
        if one.unit in ("", ANY_RATE):
            raise InputError("A bound needs times with a unit. Give one: --columns time_ms")
        record = one.records[0]
        if isinstance(record, OperatorRecord):
            for name in self._work.keys() - {"threads"}:
                raise InputError(f"A trace states its own work. Leave {OPTIONS[name].flag} out.")
            call = replace(record, samples=(one.time,), total_seconds=one.time)
            return judge_operator(call, self._machine, self._work.get("threads"))
        if one.unit == "s":
            record = replace(record, samples=(one.time,), rate=None)
        else:
            record = replace(record, samples=(), rate=Quantity(1 / one.time, one.unit))
        if one.is_bare:
            # A plain list says nothing of its work, and the other side may.
            record = replace(record, name=other.name, parameters=other.records[0].parameters)
        (measurement, *_), notes = gather([record], self._work)
        if self._stated and not measurement.lacks:
            self._notes |= dict.fromkeys(notes)
        return Result(measurement, self._machine)
