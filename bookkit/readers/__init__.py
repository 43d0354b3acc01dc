"""Read observations from tables and from the files of tools. Content sets the format."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from itertools import islice
from pathlib import Path

from bookkit.errors import InputError
from bookkit.readers.record import ROW_LIMIT, Reading, Record, refuse_too_many
from bookkit.readers.source import ENCODING, STRAY_BYTE, Format, Progress, Source

__all__ = ["Format", "Reading", "Record", "Source", "formats", "read_file", "read_rows"]

# The first to recognise a file reads it. Traces, which may be huge, are first; tables are last.
_MODULES = (
    "pytorch_trace",
    "nsight_compute",
    "llama_bench",
    "timing_file",
    "google_benchmark",
    "pytest_benchmark",
    "hyperfine",
    "pyperf",
    "vllm",
    "nvbench",
    "nccl_tests",
    "cutlass",
    "stream",
    "babelstream",
    "triton",
    "json_rows",
    "tables",
)


def formats() -> Iterator[Format]:
    """The table of formats. Each is imported only when a file has got that far down it."""
    return (import_module(f"{__name__}.{module}").FORMAT for module in _MODULES)


def read_file(
    path: Path, columns: Sequence[str] | None = None, progress: Progress | None = None
) -> Reading:
    """Return what a file says. `columns` names the columns of a table."""
    try:
        with path.open("rb") as file, collector_paused():
            return _read(Source(file, columns, progress))
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    except InputError as error:
        error.args = (f"{path}: {error}",)
        raise error from None


def read_rows(rows: Iterable[object]) -> Reading:
    """Read mappings, such as a data frame's records, as a table."""
    from bookkit.readers.json_rows import read_mappings

    with collector_paused():
        return read_mappings(list(islice(rows, ROW_LIMIT + 1)))


@contextmanager
def collector_paused() -> Iterator[None]:
    """Records and results make no cycles, and a long table would spend long looking for them."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _read(source: Source) -> Reading:
    if source.start.startswith(b"PK\x03\x04"):
        raise InputError("this is a spreadsheet or an archive. Export it as CSV.")
    if "\x00" in source.head:
        raise InputError("this is not text. Save it as CSV or JSON, in UTF-8.")
    if not source.head.strip() and not source.text.strip():
        raise InputError("the file is empty.")
    found = next((each for each in formats() if each.recognises(source)), None)
    if found is None:
        if STRAY_BYTE.search(source.head):
            raise InputError(f"format not recognised: the text {ENCODING}")
        *tools, last = (each.name for each in formats())
        raise InputError(
            f"format not recognised. The formats are: {', '.join(tools)} and {last}. A table needs "
            "a column such as time_ms or GFLOP/s; or name its columns, as in "
            "--columns m,n,k,time_ms,-"
        )
    if source.columns is not None and not found.has_columns:
        raise InputError(f"--columns names the columns of a table, and this is {found.name}.")
    reading = found.read(source)
    if not reading.records and reading.timeline is None:
        hint = ["If its rows have no header, name them with --columns."] * found.has_columns
        raise InputError(" ".join(["it holds no measurements.", *(reading.notes or hint)]))
    refuse_too_many(len(reading.records))
    for record in reading.records if found.is_steady else ():
        record.is_steady = True
    return reading
