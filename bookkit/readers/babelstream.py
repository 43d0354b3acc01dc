"""BabelStream's text and CSV. Its times have few digits, so the rate is what is read."""

import math
import re
from collections.abc import Iterator

from bookkit import units
from bookkit.errors import InputError
from bookkit.readers.findings import Findings
from bookkit.readers.logs import ToolTable, numbered_lines
from bookkit.readers.record import Reading, Record, refuse_too_many
from bookkit.readers.source import Format, Source
from bookkit.readers.stream import streaming_record

_CSV = ToolTable("sizeof", ("function", "nelements", "sizeof"))
_CSV_RATE = re.compile(r"(?:max)?([kmgt]i?)b(?:ytes)?(?:persec|s)")
_HEADER = re.compile(r"function +([kmgt]i?b(?:ytes)?/s(?:ec)?) +min \(sec\)")
_ROW = re.compile(r"(Copy|Mul|Add|Triad|Dot|Nstream) +(\d+\.\d{1,3})")
_TRIAD_ALONE = re.compile(r"Bandwidth \((Gi?B/s)\): +([\d.]+)")
_FACT = re.compile(r"(Precision|Array size|Number of elements): +(.*)")
_DEVICE = re.compile(r"Using \w+ device:? (.*)")
_FAILED = re.compile("validation failed|failed validation")
_WIDTHS = {"float": 4, "double": 8, "REAL32": 4, "REAL64": 8}


def _recognises(source: Source) -> bool:
    text = source.lowered
    is_triad = "running triad" in text and "bandwidth (" in text
    return is_triad or _HEADER.search(text) is not None or _CSV.is_in(text)


def _elements(facts: dict[str, str], width: int | None) -> int | None:
    """A size is printed to a tenth of a megabyte. A power of two that rounds to it is taken."""
    if "Number of elements" in facts:
        return units.parse_count(facts["Number of elements"], "The number of elements")
    if "Array size" not in facts or width is None:
        return None
    count = units.parse(facts["Array size"].partition("(")[0], "B").value / width
    if count < 1:
        return None
    power = 2 ** round(math.log2(count))
    return int(power if abs(power - count) * width <= 0.05 * 2**20 else round(count))


def _text_records(source: Source) -> Iterator[Record]:
    facts: dict[str, str] = {}
    unit, device = "", None
    for number, line in numbered_lines(source.text):
        row, alone = _ROW.match(line), _TRIAD_ALONE.match(line)
        if found := alone or (row if unit else None):
            label, rate = ("Triad", found[2] + found[1]) if alone else (found[1], found[2] + unit)
            width = _WIDTHS.get(facts.get("Precision", ""))
            speed = units.parse(rate, "B/s").value
            record = streaming_record(
                f"line {number}", label, speed, _elements(facts, width), width
            )
            record.device, record.statistic = device, "mean" if alone else "min"
            yield record
        elif header := _HEADER.match(line.lower()):
            unit = header[1]
        elif fact := _FACT.match(line):
            facts[fact[1]] = fact[2].strip()
        elif found := _DEVICE.match(line):
            device = found[1].strip()
        elif line.startswith("Running ") or line == "BabelStream":
            facts = {}


def _csv_records(source: Source, findings: Findings) -> Iterator[Record]:
    """A log may hold several runs. Each table follows the line that names its device."""
    lines = numbered_lines(source.text)
    devices = [(at, found[1].strip()) for at, line in lines if (found := _DEVICE.search(line))]
    for row in _CSV.rows(source, findings):
        rate = next(filter(None, map(_CSV_RATE.fullmatch, row.cells)), None)
        if rate is None:
            raise InputError("this looks like BabelStream's CSV, but no column holds a rate.")
        speed = units.to_base(row.number(rate[0]), units.normalise(rate[1] + "B/s")).value
        size = row.count("nelements"), row.count("sizeof")
        record = streaming_record(row.place, row.cells["function"], speed, *size)
        record.device = row.latest(devices) or None
        # Triad alone is timed as one loop, and has no best.
        record.statistic = "min" if rate[0].startswith("max") else "mean"
        yield record


def _read(source: Source) -> Reading:
    findings = Findings()
    is_csv = _CSV.is_in(source.lowered)
    for record in _csv_records(source, findings) if is_csv else _text_records(source):
        findings.records.append(record)
        refuse_too_many(len(findings.records))
    if failed := _FAILED.search(source.lowered):
        line = source.lowered.count("\n", 0, failed.start()) + 1
        findings.note(f"BabelStream's check failed on line {line}: its rates may be false.")
    return findings.reading(FORMAT.name)


FORMAT = Format("BabelStream", _recognises, _read, is_steady=True)
