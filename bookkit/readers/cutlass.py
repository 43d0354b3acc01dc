"""The CUTLASS profiler's CSV, and what it prints."""

import re
from collections.abc import Iterator
from contextlib import suppress

from bookkit.errors import InputError
from bookkit.models.precision import STORAGE_BYTES, precision_name
from bookkit.readers.findings import Findings, what_differs
from bookkit.readers.logs import Row, ToolTable, numbered_lines
from bookkit.readers.parameters import plain
from bookkit.readers.record import Reading, refuse_too_many
from bookkit.readers.source import Format, Source

_CSV = ToolTable("operationkind", ("provider", "operationkind", "operation", "runtime"))
_PRINTED = re.compile(
    r"(Tags|Provider|OperationKind|Operation|Status|Disposition|Bytes|FLOPs|Runtime):"
)
_ARGUMENT = re.compile(r"--(\w+)=(\S+)")
_NOT_SETTINGS = re.compile(r"problem|disposition|status|bytes|g?flops.*|runtime|gbs|[mnk]")
# f32 operands are narrowed on their way into a tensor core. Only the name says to what.
_NARROWED = re.compile(r"_s\d+(bf16|f16|tf32)[a-z]")
_SPELLINGS = {
    "s8": "int8",
    "u8": "int8",
    "fe4m3": "fp8",
    "fe5m2": "fp8",
    "fe2m1": "fp4",
    "e2m1": "fp4",
}


def _recognises(source: Source) -> bool:
    text = source.lowered
    return _CSV.is_in(text) or ("problem id: " in text and "operationkind: " in text)


def _printed_rows(source: Source) -> Iterator[Row]:
    row = None
    for number, line in numbered_lines(source.text):
        if line.startswith("Problem ID:"):
            if row:
                yield row
            row = Row(number, {}, {}, " ")
        elif row and (field := _PRINTED.match(line)):
            value = line[field.end() :].strip()
            row.cells[plain(field[1])] = value.split(" ")[0] if value[:1].isdigit() else value
        elif row and line.startswith(("Arguments:", "--")):
            row.cells.update((plain(key), value) for key, value in _ARGUMENT.findall(line))
    if row:
        yield row


def _read(source: Source) -> Reading:
    findings, rows = Findings(), []
    for row in _CSV.rows(source, findings) if _CSV.is_in(source.lowered) else _printed_rows(source):
        status, disposition = (plain(row.cells.get(key, "")) for key in ("status", "disposition"))
        if status != "success" or disposition in ("failed", "incorrect"):
            why = disposition if status == "success" else status
            findings.leave_out(row.place, f"the run did not succeed ({why[:40]})")
        elif "runtime" not in row.cells or row.number("runtime") == 0:
            findings.leave_out(row.place, "it was not timed")
        else:
            rows.append(row)
            refuse_too_many(len(rows))
    settings = [
        {k: v for k, v in row.cells.items() if not _NOT_SETTINGS.fullmatch(k)} for row in rows
    ]
    names = what_differs(settings, [row.cells.get("operation", "") for row in rows])
    for row, name in zip(rows, names, strict=True):
        # Its GB/s are GiB/s, so the time and the counts are read, and not the rates.
        time = [row.number("runtime")]
        findings.add_times(row.place, name, time, "ms", parameters=_work(row), statistic="mean")
        if row.cells.get("operationkind") in ("spgemm", "sparse_gemm"):
            findings.note("A sparse kernel's FLOP count its zeros, so it may pass the dense peak.")
    return findings.reading(FORMAT.name)


def _precision(operand: str) -> str | None:
    """The precision in "f16:column"."""
    element = operand.partition(":")[0].removeprefix("c")
    with suppress(InputError):
        return precision_name(_SPELLINGS.get(element, element))
    return None


def _work(row: Row) -> dict[str, object]:
    cells = row.cells
    operands = [cells.get(key, "") for key in ("a", "b", "d" if "d" in cells else "c")]
    if "activation" in cells:
        operands = [cells.get(key, "") for key in ("activation", "filter", "output")]
    first, second, output = map(_precision, operands)
    # Of two different inputs, the narrower is widened.
    stored = max(first, second, key=lambda name: STORAGE_BYTES.get(name or "", 0))
    is_vector = cells.get("opclass") == "simt"
    dtype = stored
    if stored == "fp32" and not is_vector:
        narrowed = _NARROWED.search(cells.get("operation", ""))
        dtype = precision_name(narrowed[1]) if narrowed else "tf32"
    work: dict[str, object] = {"dtype": dtype} if dtype else {}
    if is_vector:
        work["unit"] = "vector"
    sizes = {key: row.count(key) for key in "mnk" if "m" in cells and cells.get(key)}
    widths = {STORAGE_BYTES.get(name or "") for name in (first, second, dtype)}
    is_real = not operands[0].startswith("c")
    if cells.get("operationkind") == "gemm" and is_real and dtype and output and len(widths) == 1:
        work |= {"kernel": "gemm", "batch": cells.get("batchcount") or 1}
        return work | sizes | ({} if STORAGE_BYTES[output] in widths else {"out_dtype": output})
    return work | sizes | {"flop": row.number("flops"), "bytes": row.number("bytes")}


FORMAT = Format("the CUTLASS profiler", _recognises, _read, is_steady=True)
