"""Nsight Compute's text, and its details and raw pages as CSV. None of them states the work."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bookkit import units
from bookkit.errors import InputError
from bookkit.readers.findings import Findings, what_differs
from bookkit.readers.logs import ToolTable, numbered_lines
from bookkit.readers.parameters import plain
from bookkit.readers.record import Reading, Record, refuse_too_many
from bookkit.readers.source import Format, Source

SIZE_LIMIT = 256 * 2**20

_DETAILS = ToolTable("metric unit", ("kernelname", "metricname", "metricunit", "metricvalue"), True)
_SUMMARY = ToolTable("metric unit", ("kernelname", "metricname", "metricunit", "average"), True)
_RAW = ToolTable("process name", ("id", "processname", "hostname", "kernelname"))
_LAUNCH = re.compile(
    r", (?:Context \d+, Stream \d+|Device \d+, (?:CC [\d.]+, )?(?:Invocations (\d+)|(\d+) invoc))"
)
_SUFFIX = re.compile(
    r"(?: (\(\d+, \d+, \d+\))x(\(\d+, \d+, \d+\))|, Block Size (\d+), Grid Size (\d+))?"
    r"(?:, \d{4}-\w+-\d+ [\d:]+)?$"
)
_FIRST_SECTION = "section: gpu speed of light"
_SECTOR_BYTES = 32
_DEVICE = "device__attribute_display_name"
_TIMES = ("gpu__time_duration.sum", "gpu__time_duration.avg", "Duration")
_METRICS = (
    *_TIMES,
    "dram__bytes.sum",
    "dram__bytes_read.sum",
    "dram__bytes_write.sum",
    "dram__sectors_read.sum",
    "dram__sectors_write.sum",
    "dram__bytes.sum.per_second",
    "Memory Throughput",
    "Elapsed Cycles",
    "SM Active Cycles",
    "device__attribute_memory_clock_rate",
    "device__attribute_global_memory_bus_width",
    _DEVICE,
)
_BY_KEY = {plain(name): name for name in _METRICS}
_TEXT_METRIC = re.compile(rf"({'|'.join(map(re.escape, _METRICS))}) +(\S.*)")
_LACKS = (
    "A profile has no shapes, so the least work is unknown. Pick a kernel with --match, and give "
    "--kernel, --shape and --dtype, or --flop and --bytes."
)


@dataclass
class _Launch:
    place: str
    kernel: str
    grid: str = ""
    block: str = ""
    calls: str = ""
    metrics: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The value and the unit of each."""

    def add(self, name: str, value: str, unit: str) -> None:
        # "Memory Throughput" is also the name of a percentage.
        if name in _METRICS and unit != "%" and value not in ("", "n/a", "nan"):
            self.metrics[name] = value, unit

    def amount(self, name: str, mark: str, base: str | None = None) -> float | None:
        if name not in self.metrics:
            return None
        value, unit = self.metrics[name]
        try:
            number = units.parse_number(value, mark)
            return units.convert(number, units.normalise(unit), base) if base else number
        except InputError as error:
            raise InputError(f"{self.place}, {name}: {error}") from None


def _is_profile(text: str) -> bool:
    if any(table.is_in(text) for table in (_DETAILS, _SUMMARY, _RAW)):
        return True
    if _FIRST_SECTION in text and "duration  " in text:
        return True
    has_metrics = "section: " in text or "gpu__time_duration" in text
    return has_metrics and re.search(_LAUNCH.pattern.lower(), text) is not None


def _recognises(source: Source) -> bool:
    """The program's own output comes first, and may be long."""
    head = source.head.lower()
    if head.startswith("==prof==") or _is_profile(head):
        source.limit = SIZE_LIMIT
    return _is_profile(head) or (source.has_more and _is_profile(source.lowered))


def _titled(place: str, title: str, calls: str) -> _Launch:
    suffix = _SUFFIX.search(title, max(len(title) - 100, 0))
    assert suffix is not None
    grid, block = suffix[1] or suffix[4] or "", suffix[2] or suffix[3] or ""
    return _Launch(place, title[: suffix.start()], grid, block, calls)


def _text_launches(source: Source) -> Iterator[_Launch]:
    launch = None
    for number, line in numbered_lines(source.text):
        if found := _LAUNCH.search(line):
            if launch:
                yield launch
            launch = _titled(f"line {number}", line[: found.start()], found[1] or found[2] or "")
        elif line.lower().startswith(_FIRST_SECTION) and "Roofline" not in line:
            # People quote a kernel's sections without the line that names it.
            if launch is None or "Duration" in launch.metrics:
                if launch:
                    yield launch
                launch = _Launch(f"line {number}", f"the kernel on line {number}")
        elif launch and (metric := _TEXT_METRIC.fullmatch(line)):
            # A summary prints the least, the most and then the mean.
            words = metric[2].split()
            unit = "" if words[0][0].isdigit() else words[0]
            if metric[1] == _DEVICE:
                launch.add(_DEVICE, metric[2], "")
            elif all(word[0].isdigit() for word in words[1:] or words):
                launch.add(metric[1], words[-1], unit)
    if launch:
        yield launch


def _details_launches(source: Source, table: ToolTable, findings: Findings) -> Iterator[_Launch]:
    launch, identity = None, None
    for row in table.rows(source, findings):
        cells = row.cells
        own = [cells.get(key, "") for key in ("kernelname", "gridsize", "blocksize", "invocations")]
        if (here := (cells.get("id"), cells.get("processid"), own)) != identity:
            if launch:
                yield launch
            launch, identity = _Launch(row.place, own[0], own[1], own[2], own[3]), here
        if launch:
            value = cells.get("metricvalue", cells.get("average", ""))
            launch.add(cells["metricname"], value, cells["metricunit"])
    if launch:
        yield launch


def _raw_launches(source: Source, findings: Findings) -> Iterator[_Launch]:
    """The row under the header holds each column's unit."""
    unit_of: dict[str, str] = {}
    for row in _RAW.rows(source, findings):
        cells = row.cells
        if not cells["id"]:
            unit_of = cells
            continue
        launch = _Launch(
            row.place, cells["kernelname"], cells.get("gridsize", ""), cells.get("blocksize", "")
        )
        for key, name in _BY_KEY.items():
            launch.add(name, cells.get(key, ""), unit_of.get(key, ""))
        yield launch


def _launches(source: Source, findings: Findings) -> Iterator[_Launch]:
    text = source.head.lower()
    text = text if _is_profile(text) else source.lowered
    for table in (_DETAILS, _SUMMARY):
        if table.is_in(text):
            return _details_launches(source, table, findings)
    return _raw_launches(source, findings) if _RAW.is_in(text) else _text_launches(source)


def _read(source: Source) -> Reading:
    findings, launches = Findings(), []
    for launch in _launches(source, findings):
        launches.append(launch)
        refuse_too_many(len(launches))
    # Numbers follow the locale of the profiled process.
    values = (value for each in launches[:100] for value, _ in each.metrics.values())
    mark = units.shared_mark(values) or "."
    grids = [
        {"block": each.block.replace(" ", ""), "grid": each.grid.replace(" ", "")}
        for each in launches
    ]
    names = what_differs(grids, [launch.kernel for launch in launches])
    for launch, name in zip(launches, names, strict=True):
        time = next(filter(None, (launch.amount(each, mark, "s") for each in _TIMES)), None)
        if time is None:
            findings.leave_out(launch.place, "no duration. Add the metric gpu__time_duration.sum")
        else:
            findings.records.append(_record(launch, name, units.positive(time, "a time"), mark))
    findings.note(
        "Unless told otherwise, Nsight Compute holds the GPU at its base clock and empties the "
        "caches before each kernel. The program itself may run faster."
    )
    return findings.reading(FORMAT.name)


def _record(launch: _Launch, name: str, time: float, mark: str) -> Record:
    clock_khz = launch.amount("device__attribute_memory_clock_rate", mark)
    bus_bits = launch.amount("device__attribute_global_memory_bus_width", mark)
    return Record(
        launch.place,
        name,
        (time,),
        statistic="mean" if launch.calls else None,
        measured_bytes=_traffic(launch, time, mark),
        device=launch.metrics.get(_DEVICE, (None,))[0],
        # Two transfers a cycle.
        bandwidth=2 * 1e3 * clock_khz * bus_bits / 8 if clock_khz and bus_bits else None,
        calls=units.parse_count(launch.calls or 1, "Invocations"),
        lacks=_LACKS,
    )


def _traffic(launch: _Launch, time: float, mark: str) -> float | None:
    """The bytes that crossed to and from main memory, from whichever metrics were collected."""
    for names, base, scale in (
        (["dram__bytes_read.sum", "dram__bytes_write.sum"], "B", 1),
        (["dram__bytes.sum"], "B", 1),
        (["dram__sectors_read.sum", "dram__sectors_write.sum"], None, _SECTOR_BYTES),
        (["dram__bytes.sum.per_second"], "B/s", time),
        (["Memory Throughput"], "B/s", time),
    ):
        if all(name in launch.metrics for name in names):
            return scale * sum(launch.amount(name, mark, base) or 0 for name in names)
    return None


FORMAT = Format("Nsight Compute", _recognises, _read)
