"""What may stand for one side: a file, a folder of runs, or times held in Python."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

from bookkit.errors import InputError
from bookkit.readers import Reading, Record, read_file, read_rows
from bookkit.readers.findings import benchmark
from bookkit.readers.parameters import known_parameters
from bookkit.readers.record import NoUnit
from bookkit.readers.source import Progress
from bookkit.units import positive

FILE_LIMIT = 10_000
_NOT_A_RUN = re.compile(r"readme.*|thumbs\.db|desktop\.ini|.*\.(png|svg|pdf|jpe?g)", re.I)


@dataclass(frozen=True)
class Run:
    """One file, or what stands for one."""

    reading: Reading
    path: Path | None = None
    has_unit: bool = True
    needed_columns: bool = False

    @cached_property
    def origin(self) -> Path | None:
        return self.path and self.path.resolve()


def read_sides(
    sources: Sequence[object], columns: Sequence[str] | None, progress: Progress | None
) -> list[list[Run]]:
    """The runs that each argument of `compare` stands for.

    `columns` are meant for the files that cannot be read without them or, if none, for all.
    """
    sides = [
        _runs(source, partial(_read, columns=columns, progress=progress)) for source in sources
    ]
    if columns is None or any(run.needed_columns for side in sides for run in side):
        return sides
    return [_runs(source, lambda path: Run(read_file(path, columns), path)) for source in sources]


def _runs(source: object, read: Callable[[Path], Run]) -> list[Run]:
    if isinstance(source, str | PathLike):
        return [read(path) for path in _files(Path(source))]
    if isinstance(source, Mapping):
        records = [_record(str(name), times) for name, times in source.items()]
        return [Run(Reading("Python", records))]
    if isinstance(source, Real) or hasattr(source, "samples"):
        return [Run(Reading("Python", [_record("", source)]))]
    items = _listed(source)
    if all(isinstance(item, Real) for item in items):
        return [Run(Reading("Python", [_record("", items)]))]
    if all(_is_row(item) for item in items):
        return [Run(read_rows(items))]
    return [run for item in items for run in _runs(item, read)]


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found: list[Path] = []
    for file in path.rglob("*"):
        is_hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
        if not (is_hidden or _NOT_A_RUN.fullmatch(file.name) or file.is_dir()):
            found.append(file)
        if len(found) > FILE_LIMIT:
            raise InputError(f"{path}: more than the limit of {FILE_LIMIT:,} files.")
    if not found:
        raise InputError(f"{path}: the folder holds no runs. Put one file in it for each run.")
    return sorted(found, key=_numbers_in_order)


def _numbers_in_order(path: Path) -> list[str]:
    """Puts run 2 before run 10."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in path.parts]


def _read(path: Path, columns: Sequence[str] | None, progress: Progress | None) -> Run:
    try:
        return Run(read_file(path, progress=progress), path)
    except InputError as error:
        if columns is not None:
            return Run(read_file(path, columns), path, needed_columns=True)
        # A ratio needs no unit, so long as the other side has none either.
        if isinstance(error, NoUnit) and error.columns:
            with suppress(InputError):
                reading = read_file(path, error.columns)
                if not all(record.problem for record in reading.records):
                    return Run(reading, path, has_unit=False)
        raise


def _listed(source: object) -> list[Any]:
    if not isinstance(source, Iterable) or isinstance(source, bytes | str):
        raise InputError(
            f"Cannot compare a {type(source).__name__}. Pass a path, a list of times in seconds, "
            "a timer's record, a mapping from names to either, or a list of runs."
        )
    items = list(source)
    if not items:
        raise InputError("A side holds no times.")
    return items


def _is_row(item: object) -> bool:
    return isinstance(item, Mapping) and all(
        value is None or isinstance(value, Real | str) for value in item.values()
    )


def _record(name: str, times: Any) -> Record:
    values = [times] if isinstance(times, Real) else _listed(getattr(times, "samples", times))
    if any(isinstance(value, bool) or not isinstance(value, Real) for value in values):
        raise InputError(f"The times of {name[:80]!r} must be numbers, in seconds.")
    record = Record(benchmark(name), name)
    record.samples = tuple(positive(float(value), "A time") for value in values)
    record.parameters = known_parameters(getattr(times, "parameters", {}))
    if rounds := getattr(times, "rounds", None):
        # The results of one interleaved call share the very same description of the machine.
        record.marks = (("rounds", f"{rounds} {id(times.machine)}"),)
    return record
