"""What every reader returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bookkit.errors import InputError
from bookkit.units import Quantity

ROW_LIMIT = 500_000
SOME_TIME, SOME_RATE = "time_s", "B/s"
OF_PEAK = "fraction"
"""The unit of an MFU, which is a rate of arithmetic once the peak is known."""


# Not frozen, because a frozen class is several times slower to build, and tables are long.
@dataclass(slots=True)
class Record:
    """One observation as its file states it, with a time or a rate."""

    place: str
    """Where a message should say that it is: "line 7", or "benchmark 'copy'"."""
    name: str = ""
    samples: tuple[float, ...] = ()
    """Seconds for each call."""
    rate: Quantity | None = None
    """In FLOP/s, B/s, token/s or `OF_PEAK`. Where it stands beside samples, the rate is judged."""
    parameters: Mapping[str, object] = field(default_factory=dict)
    """What the file says of the work, under the names of `judge`'s options or of dimensions."""
    runs: tuple[tuple[float, ...], ...] = ()
    """The same samples by process, where the file tells processes apart."""
    statistic: str | None = None
    """"median", "mean" or "min", where the file keeps that summary in place of the samples."""
    defaults: Mapping[str, object] = field(default_factory=dict)
    """What the file only suggests of the work, and an option may overrule."""
    stated_rate: Quantity | None = None
    """A rate that the file gives beside the time. The two should agree."""
    stated_mfu: float | None = None
    """An MFU that the file gives beside the measurement."""
    rate_of: str | None = None
    """"device" or "sequence", if its rates are of one of those; "bus", if bus bandwidths."""
    workload: Any = None
    """A ready `Workload`, which takes the place of `parameters`."""
    measured_bytes: float | None = None
    """One call's traffic as a counter saw it. Modelled traffic is `parameters["bytes"]`."""
    device: str | None = None
    """The device's name, as the tool prints it."""
    bandwidth: float | None = None
    """The device's memory bandwidth in B/s, where the file states it."""
    calls: int | None = None
    """How often the program made this call, in a profile."""
    stack: Mapping[str, str] = field(default_factory=dict)
    """What it ran on and with: the host, the CPU, and versions of software."""
    whole_process: bool = False
    may_span_tokens: bool = False
    """Its time stands beside a count of tokens, and may be that of them all."""
    is_steady: bool = False
    """Its tool warmed up, waited for the device, and counted the work itself."""
    problem: str | None = None
    """Why it cannot be judged. That is an error only if `--match` picks it."""
    lacks: str | None = None
    """What to add for a verdict. If nobody does, the time is reported without one."""
    settings: tuple[tuple[str, str], ...] = ()
    """The heading and cell of each unknown column that may tell two programs apart."""
    marks: tuple[tuple[str, str], ...] = ()
    """Its "run" and "round" in a table; the "rounds" that it shares; a lasting "id"."""
    taken_share: float | None = None
    """The share of its time in which other processes held the CPU."""


@dataclass(frozen=True)
class Reading:
    """All that one file says."""

    format: str
    records: Sequence[Record]
    notes: Sequence[str] = ()
    """Sentences for the reader: what was left out, and what was chosen."""
    timeline: Any = None
    """A trace's span and busy time."""


class NoUnit(InputError):
    """The file's numbers could be times or rates, and nothing says in which unit."""

    def __init__(self, message: str, columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.columns = columns
        """Where only the unit is lacking, headings that read it as `SOME_TIME` or `SOME_RATE`."""


def refuse_too_many(rows: int) -> None:
    if rows > ROW_LIMIT:
        raise InputError(f"more than the limit of {ROW_LIMIT:,} rows. Split it.")
