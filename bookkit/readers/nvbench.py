"""nvbench's JSON, CSV and Markdown."""

import re
from collections.abc import Mapping
from typing import Any

from bookkit import units
from bookkit.readers.documents import first_entry
from bookkit.readers.findings import Findings, benchmark, number
from bookkit.readers.logs import Row, ToolTable, numbered_lines, split
from bookkit.readers.parameters import known_parameters, plain
from bookkit.readers.record import Reading, refuse_too_many
from bookkit.readers.source import Format, Source

_CSV = ToolTable("skipped", ("benchmark", "devicename", "skipped", "samples"))
_MARKDOWN = ToolTable("gpu time", ("samples", "noise", "gputime"))
# The mean of single runs with a cold cache, which is what nvbench's own bandwidth rests on.
_TIMES = (
    "nv/cold/time/gpu/mean",
    "Average GPU Time (Cold)",
    "nv/batch/time/gpu/mean",
    "nv/cpu_only/time/cpu/mean",
)
_RATES = (
    "nv/cold/bw/global/bytes_per_second",
    "Average Global Memory Throughput",
    "nv/cpu_only/bw/global/bytes_per_second",
)
_TIME_HEADINGS = ("GPU Time", "Batch GPU", "CPU Time")
_DEVICE_HEADING = re.compile(r"#{2,3} \[(\d+)\] `?([^`]*)`?")
_BUS_PEAK = re.compile(r"\* Global Memory Bus Peak: (\d+) GB/sec")
_NOT_AN_AXIS = re.compile(
    r"(?i)benchmark|device( name)?|skipped|samples|noise|bwutil|clock (rate|scaling)"
    r"|.* \((sec|pow2|bytes|\w+/sec|%)\)"
)
_LACKS = (
    "A benchmark that declares no memory traffic has no bound. Call add_global_memory_reads and "
    "_writes in it, or pick it with --match and give --kernel and --shape, or --flop and --bytes."
)


def _recognises(source: Source) -> bool:
    if source.documents:
        return "states" in first_entry(source.document, "benchmarks")
    return _CSV.is_in(source.lowered) or _MARKDOWN.is_in(source.lowered)


def _read(source: Source) -> Reading:
    findings = Findings()
    if source.documents:
        findings.add_documents(FORMAT.name, source.documents, _read_document)
    elif _CSV.is_in(source.lowered):
        _read_csv(source, findings)
    else:
        _read_markdown(source, findings)
    return findings.reading(FORMAT.name)


def _add(
    findings: Findings,
    title: str,
    axes: Mapping[str, object],
    time: float,
    rate: float | None,
    device: str | None,
    bandwidth: float | None,
) -> None:
    name = " ".join([title, *(f"{axis}={value}" for axis, value in axes.items())])
    # CUB marks its axes, as in Elements{io}.
    own = known_parameters({axis.partition("{")[0]: value for axis, value in axes.items()})
    own.pop("threads", None)
    findings.add_times(
        benchmark(name),
        name,
        [time],
        parameters=own | ({"bytes": round(rate * time)} if rate and rate * time >= 1 else {}),
        statistic="mean",
        device=device,
        bandwidth=bandwidth and units.positive(bandwidth, "the device's bandwidth"),
        lacks=_LACKS,
    )


def _named(entries: Any, key: str) -> dict[str, Any]:
    """Before version 1.0 of the JSON, these lists were objects."""
    return entries if isinstance(entries, dict) else {each[key]: each for each in entries or ()}


def _summary(summaries: Mapping[str, Any], tags: tuple[str, ...]) -> float | None:
    found = next((summaries[tag] for tag in tags if tag in summaries), None)
    return found and number(_named(found.get("data", found), "name")["value"]["value"])


def _read_document(document: Any, findings: Findings) -> None:
    devices = {device["id"]: device for device in document.get("devices") or ()}
    for entry in document["benchmarks"]:
        states = entry["states"] or ()
        for state in states.values() if isinstance(states, dict) else states:
            axes = {k: v["value"] for k, v in _named(state.get("axis_values"), "name").items()}
            title = entry["name"] + (f" Device={state['device']}" if len(devices) > 1 else "")
            summaries = _named(state.get("summaries"), "tag")
            time = None if state.get("is_skipped") else _summary(summaries, _TIMES)
            if time is None:
                findings.leave_out(benchmark(f"{entry['name']} {state.get('name', '')}"), "skipped")
                continue
            device = devices.get(state.get("device"), {})
            bandwidth = number(device.get("global_memory_bus_bandwidth", 0)) or None
            rate = _summary(summaries, _RATES)
            _add(findings, title, axes, time, rate, device.get("name"), bandwidth)


def _read_csv(source: Source, findings: Findings) -> None:
    rows = list(_CSV.rows(source, findings))
    has_several = len({row.cells["device"] for row in rows} - {""}) > 1
    summaries = _own_summaries(rows)
    for row in rows:
        cells = row.cells
        key = next((k for h in _TIME_HEADINGS if cells.get(k := plain(f"{h} (sec)"))), None)
        if key is None or cells["skipped"] != "No":
            # Cells are not quoted, so a comma in an axis's value moves all that follow.
            is_moved = cells["skipped"] not in ("Yes", "No")
            findings.leave_out(row.place, "a cell holds a comma" if is_moved else "skipped")
            continue
        axes = {
            row.headings[key]: cell
            for key, cell in cells.items()
            if cell and key not in summaries and not _NOT_AN_AXIS.fullmatch(row.headings[key])
        }
        rate, share, percent = (
            row.number(key) if cells.get(key) else 0
            for key in ("globalmembwbytessec", "bwutil", "bwpeak")
        )
        title = cells["benchmark"] + (f" Device={cells['device']}" if has_several else "")
        bandwidth = _peak(rate, share or percent / 100)
        _add(findings, title, axes, row.number(key), rate, cells["devicename"] or None, bandwidth)


def _own_summaries(rows: list[Row]) -> set[str]:
    """Columns are added as they are met, so all that the first row fills after "Skipped" is one."""
    cells = rows[0].cells if rows else {"skipped": ""}
    keys = list(cells)
    return {key for key in keys[keys.index("skipped") :] if cells[key]}


def _peak(rate: float | None, share: float) -> float | None:
    return rate / share if rate and share else None


def _read_markdown(source: Source, findings: Findings) -> None:
    title, device, index = "benchmark", None, ""
    bandwidths: dict[str, float] = {}
    headings: list[str] = []
    for at, line in numbered_lines(source.text):
        if found := _DEVICE_HEADING.fullmatch(line):
            index, device = found.groups()
        elif line.startswith("## "):
            # A benchmark of the CPU alone has no device's heading.
            title, device, index = line[3:].strip(), None, ""
        elif peak := _BUS_PEAK.match(line):
            bandwidths[index] = number(peak[1]) * 1e9
        elif line.startswith("|") and "Samples" in (row := split(line, "|")):
            headings = row
        elif line.startswith("|") and headings and line.strip("|-: "):
            cells = dict(zip(headings, split(line, "|"), strict=False))
            if not (time := next(filter(None, map(cells.get, _TIME_HEADINGS)), None)):
                findings.leave_out(f"line {at}", "no time")
                continue
            first = headings[: headings.index("Samples")]
            axes = {axis: cells[axis].rpartition("= ")[2] for axis in first}
            rate = units.parse(text, "B/s").value if (text := cells.get("GlobalMem BW")) else None
            # A table that is quoted without its devices' facts still gives the share of the peak.
            percent = (cells.get("BWUtil") or cells.get("BWPeak") or "0").removesuffix("%")
            _add(
                findings,
                title + (f" Device={index}" if len(bandwidths) > 1 or index > "0" else ""),
                axes,
                units.parse(time, "s").value,
                rate,
                device,
                bandwidths.get(index) or _peak(rate, number(percent) / 100),
            )
            refuse_too_many(len(findings.records))


FORMAT = Format("nvbench", _recognises, _read, is_steady=True)
