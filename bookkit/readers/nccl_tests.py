"""The logs of nccl-tests and of rccl-tests, and the JSON that newer versions write."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bookkit import units
from bookkit.errors import InputError
from bookkit.readers.documents import first_entry
from bookkit.readers.findings import Findings, number, what_differs
from bookkit.readers.logs import numbered_lines
from bookkit.readers.record import Reading, refuse_too_many
from bookkit.readers.source import Format, Source
from bookkit.workloads.collectives import COLLECTIVES

_HEADER = re.compile(r"(?:# +)?(?:size +count|bytes +N) +type .{0,40}time +algbw +busbw")
_LAUNCHER = re.compile(r"\[\d+,\d+\]<stdout>:|\d+: |\[\d+\] ")
_RANK = re.compile(
    r"(?:# +)?(?:Rank|Device) +(\d+)(?: Group +(\d+))?(?: Pid +\d+)?"
    r" +(?:on +(\S+) device|uses device|->) +\d+ \[\S*\] (.*)"
)
_PROGRAM = re.compile(r"\b([a-z_]{1,20})_perf\b")
_LOGGED = re.compile(r"[^\s:]*:\d+:\d+ \[\d+\] [NR]CCL (?:INFO|WARN)")
_ROW = re.compile(r"\d+ +\d+ +[a-z]")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[ T][\d:]+")
_EMPTY, _WRONG = "nothing was sent", "the result was wrong (#wrong)"
_MOST_IN_A_HOST = 8
_BY_PROGRAM = {name.replace("-", ""): name for name in COLLECTIVES} | {"sendrecv": "send-receive"}


class _Row(NamedTuple):
    place: str
    size: int
    type: str
    operation: str
    has_root: bool
    microseconds: float
    algorithm_rate: float
    bus_rate: float


@dataclass
class _Run:
    """One start of a test program."""

    collective: str | None = None
    ranks: dict[int, tuple[str, str, str]] = field(default_factory=dict)
    """Each rank's group, host and device."""
    headings: list[str] = field(default_factory=list)
    rows: list[_Row] = field(default_factory=list)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The program's own lines. The library's messages may land in the middle of one."""
    begun = ""
    for at, line in numbered_lines(text):
        if prefix := _LAUNCHER.match(line):
            line = line[prefix.end() :].strip()
        if "CCL " in line and (logged := _LOGGED.search(line[:400])):
            begun += line[: logged.start()] if _ROW.match(line) else ""
        else:
            yield at, f"{begun} {line}".strip()
            begun = ""


def _runs(source: Source, findings: Findings) -> Iterator[_Run]:
    run = _Run()
    for at, line in _lines(source.text):
        if _ROW.match(line) and run.headings:
            _add_row(run, f"line {at}", line, findings)
            refuse_too_many(len(run.rows))
            continue
        rank, program = _RANK.match(line), _PROGRAM.search(line)
        header = _HEADER.match(line)
        if run.rows and (rank or header or (program and "concluded" not in line)):
            yield run
            run = _Run()
        if rank:
            run.ranks[int(rank[1][:9])] = (rank[2] or "", rank[3] or "", rank[4].strip())
        elif header:
            run.headings = [word for word in line.split() if word not in ("#", "timestamp")]
        elif program and "concluded" not in line:
            run.collective = _BY_PROGRAM.get(program[1].replace("_", ""))
    if run.rows:
        yield run


def _add_row(run: _Run, place: str, line: str, findings: Findings) -> None:
    """Cells are counted from the right, because some versions leave the operation's blank."""
    cells = _TIMESTAMP.sub("", line).split()
    if "time" not in run.headings:
        raise InputError("its times are the host's, in launching each call. Run without -C 1.")
    first = len(cells) - (len(run.headings) - run.headings.index("time"))
    try:
        time, algorithm, bus = (units.parse_number(cell) for cell in cells[first : first + 3])
    except ValueError:
        time = algorithm = bus = 0.0
    # The first versions, whose sizes are headed "bytes", print milliseconds.
    is_early = run.headings[0] == "bytes"
    time, rounding = (1e3 * time, 0.5e-3 / (time or 1)) if is_early else (time, 0)
    size, between = int(cells[0][:20]), cells[3:first]
    slack = 0.01 + (0.05 + rounding) * algorithm
    if size == 0:
        findings.leave_out(place, _EMPTY)
    elif first < 3 or time <= 0 or abs(size / time / 1e3 - algorithm) > slack:
        findings.leave_out(place, "the row is cut short, or mixed with other output")
    elif "#wrong" in run.headings and cells[first + 3] not in ("0", "N/A"):
        findings.leave_out(place, _WRONG)
    else:
        operation = next((cell for cell in between if cell.isalpha()), "none")
        has_root = any(cell.isdecimal() for cell in between)
        run.rows.append(_Row(place, size, cells[2], operation, has_root, time, algorithm, bus))


def _infer(row: _Row, count: int | None) -> tuple[str | None, int | None]:
    """The collective, by bus over algorithm bandwidth; and the ranks, if those are not listed."""
    if row.algorithm_rate < 0.2:
        return None, count
    factor, reduces = row.bus_rate / row.algorithm_rate, row.operation != "none"
    if count is None and abs(factor - 1) > 0.01 and factor < 1.99:
        count = round(2 / (2 - factor) if factor > 1 else 1 / (1 - factor))
    if row.has_root:
        candidates = ["reduce" if reduces else "broadcast", "gather"]
    elif reduces:
        candidates = ["all-reduce", "reduce-scatter", "send-receive"]
    else:
        candidates = ["all-gather", "send-receive", "all-reduce"]
    if count is None:
        return candidates[0] if row.has_root else None, None
    nearest = min(candidates, key=lambda name: abs(COLLECTIVES[name].factor(count) - factor))
    is_close = abs(COLLECTIVES[nearest].factor(count) - factor) < 0.01 + 0.02 / row.algorithm_rate
    return nearest if is_close else None, count


def _add_run(run: _Run, findings: Findings) -> None:
    groups = [rank[0] for rank in run.ranks.values()]
    # With one group, the highest rank counts them even if the list was cut.
    listed = groups.count(groups[0]) if len(set(groups)) > 1 else max(run.ranks, default=-1) + 1
    inferred, count = _infer(max(run.rows, key=lambda row: row.algorithm_rate), listed or None)
    stated = {"kernel": run.collective, "count": listed}
    guessed = {"kernel": inferred, "count": count}
    name = run.collective or inferred or "collective"
    if inferred and not run.collective:
        findings.note(
            f"The log does not name its collective. It is judged as {inferred}, which fits its "
            "ratio of bus to algorithm bandwidth. Any other that fits has the same bound."
        )
    hosts = len({rank[1] for rank in run.ranks.values()})
    if hosts > 1 or (not hosts and (count or 0) > _MOST_IN_A_HOST):
        why = f"The ranks are on {hosts} hosts" if hosts else f"{count} ranks seldom share a host"
        findings.note(
            f"{why}, so the network may be the limit, and not the device's own link. "
            "Give its rate as --link."
        )
    devices = {rank[2] for rank in run.ranks.values()}
    settings = [{"type": row.type, "redop": row.operation} for row in run.rows]
    for row, own in zip(run.rows, what_differs(settings, [name] * len(settings)), strict=True):
        findings.add_times(
            row.place,
            f"{own} {row.size} B",
            [row.microseconds],
            "µs",
            parameters={"size_in_bytes": row.size} | {k: v for k, v in stated.items() if v},
            defaults={key: value for key, value in guessed.items() if value},
            statistic="mean",
            device=next(iter(devices)) if len(devices) == 1 else None,
            lacks="The log does not tell which collective this is. Give --kernel and --count.",
        )


def _read_document(document: Any, findings: Findings) -> None:
    run = _Run()
    for each in document["config"].get("devices", ()):
        run.ranks[each["rank"]] = (str(each.get("group")), each["hostname"], each["device_info"])
    for at, entry in enumerate(document["results"], 1):
        run.collective = _BY_PROGRAM.get(entry.get("experiment_name", "").lower())
        place, timed = f"result {at}", entry["out_of_place"] or entry["in_place"]
        if not entry["size"] or timed["nwrong"]:
            findings.leave_out(place, _WRONG if entry["size"] else _EMPTY)
            continue
        figures = (number(timed[key]) for key in ("time", "alg_bw", "bus_bw"))
        has_root = int(entry["root"]) >= 0
        run.rows.append(
            _Row(place, entry["size"], entry["type"], entry["redop"], has_root, *figures)
        )
    if run.rows:
        _add_run(run, findings)


def _read(source: Source) -> Reading:
    findings = Findings()
    findings.add_documents(FORMAT.name, source.documents, _read_document)
    for run in () if source.documents else _runs(source, findings):
        _add_run(run, findings)
    findings.note("The times are the out-of-place ones.")
    return findings.reading(FORMAT.name)


def _recognises(source: Source) -> bool:
    if source.documents:
        return "out_of_place" in first_entry(source.document, "results")
    return "busbw" in source.text and _HEADER.search(source.text) is not None


FORMAT = Format("nccl-tests", _recognises, _read, is_steady=True)
