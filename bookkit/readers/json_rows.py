"""A JSON list of rows, JSON Lines, a JSON list of times, or mappings from Python."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, cast

from bookkit.errors import InputError
from bookkit.readers.findings import Findings
from bookkit.readers.record import ROW_LIMIT, SOME_TIME, NoUnit, Reading, refuse_too_many
from bookkit.readers.source import Format, Source
from bookkit.readers.tables.header import measured_at
from bookkit.readers.tables.headings import classify
from bookkit.readers.tables.rows import add_table
from bookkit.readers.tables.settings import tell_apart
from bookkit.readers.tables.table import MOST_COLUMNS, Table, refuse_many_cells
from bookkit.wording import listed

_Numbered = tuple[int, Mapping[Any, Any]]
_OF_ONE_ROW = ("time", "rate", "status", "name")


def _cell(value: object) -> str:
    """A float is written so that no reader of cells could take its point for a separator."""
    if isinstance(value, float):
        text = str(value)
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return "" if value is None else str(value).strip()


def read_mappings(rows: Sequence[object], columns: Sequence[str] | None = None) -> Reading:
    """Read each mapping as a row of one table, whose headings are their keys."""
    refuse_too_many(len(rows))
    mappings = [row for row in rows if isinstance(row, dict | Mapping)]
    if len(mappings) != len(rows):
        raise InputError(
            "Each row must be a mapping, such as {'n': 512, 'time_ms': 0.15}. "
            "For a data frame, pass frame.to_dict('records')."
        )
    if mappings and any(isinstance(value, dict) for value in mappings[0].values()):
        mappings = [_flat(mapping) for mapping in mappings]
    keys = list(dict.fromkeys(key for mapping in mappings for key in mapping))
    if len(keys) > MOST_COLUMNS:
        raise InputError(
            f"its rows have {len(keys):,} different keys, past the limit of {MOST_COLUMNS} columns."
        )
    if columns is not None and len(columns) != len(keys):
        raise InputError(f"--columns names {len(columns)} columns, and the rows have {len(keys)}.")
    findings = Findings()
    if mappings:
        table = Table(list(columns or map(str, keys)), place="row", is_named=columns is not None)
        may_tell_apart = table.plan.columns("more settings", "readings")
        used = {column.at for column in (*table.plan.used, *may_tell_apart)}
        wanted = [key if at in used else None for at, key in enumerate(keys[: max(used) + 1])]
        samples = [keys[column.at] for column in table.plan.observed]
        numbered: Iterable[_Numbered] = enumerate(mappings, 1)
        count = len(mappings)
        if len(samples) == 1 and isinstance(mappings[0].get(samples[0]), list):
            numbered = list(islice(_spread(numbered, samples[0]), ROW_LIMIT + 1))
            refuse_too_many(count := len(numbered))
        refuse_many_cells(count * len(wanted))
        table.rows = [
            (number, ["" if key is None else _cell(mapping.get(key)) for key in wanted])
            for number, mapping in numbered
        ]
        add_table(table, findings)
        tell_apart(findings)
    return findings.reading(FORMAT.name)


def _rows(source: Source) -> list[Any]:
    documents = source.documents
    if len(documents) == 1 and isinstance(documents[0], dict):
        return _unwrapped(documents[0]) or documents
    return source.entries


def _is_row(found: object) -> bool:
    return (
        isinstance(found, dict)
        and _has_measure(key for key, value in found.items() if not isinstance(value, dict))
        and not all(isinstance(value, list) for value in found.values())
    )


def _has_measure(keys: Iterable[str]) -> bool:
    return bool(measured_at(list(islice(keys, MOST_COLUMNS))))


def _unwrapped(document: dict[str, Any]) -> list[Any]:
    """The rows of {"results": [...]}, or of a data frame that was saved by columns or split."""
    values = list(document.values())
    if isinstance(names := document.get("columns"), list) and "data" in document:
        rows = document["data"]
        if isinstance(rows, list) and all(
            isinstance(r, list) and len(r) == len(names) for r in rows
        ):
            return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    if _has_measure(document) and all(isinstance(value, list | dict) for value in values):
        columns = [v if isinstance(v, dict) else dict(enumerate(v)) for v in values]
        is_indexed = all(str(index).isdecimal() for index in columns[0])
        if is_indexed and all(column.keys() == columns[0].keys() for column in columns):
            refuse_too_many(len(columns[0]))
            return [dict(zip(document, (c[at] for c in columns), strict=True)) for at in columns[0]]
    lists = {k: v for k, v in document.items() if isinstance(v, list) and v and _is_row(v[0])}
    if lists and _is_row(document):
        raise InputError(
            f"it has a time of its own, and others under {next(iter(lists))[:40]!r}. "
            "Save those that are meant alone."
        )
    if len(lists) > 1:
        keys = listed(repr(key[:40]) for key in lists)
        raise InputError(f"the rows could be in {keys}. Save one of them alone.")
    shared = {key: value for key, value in document.items() if not isinstance(value, list)}
    # What stands beside the rows holds for them all, unless it sums them up.
    shared = {k: v for k, v in _flat(shared).items() if classify(k).role not in _OF_ONE_ROW}
    rows = next(iter(lists.values()), [])
    refuse_many_cells(len(rows) * len(shared))
    return [shared | _flat(row) if isinstance(row, dict) else row for row in rows]


def _flat(row: Mapping[Any, Any]) -> dict[Any, Any]:
    """Lift {"config": {"n": 512}} into the row. A key that is taken keeps its parent's name."""
    flat = {key: value for key, value in row.items() if not isinstance(value, dict)}
    for key, inner in row.items():
        if isinstance(inner, dict):
            for name, value in inner.items():
                is_measure = {classify(str(k)).role for k in (key, name)} & {"time", "rate"}
                is_alone = name == "unit" or not (is_measure or name in flat)
                flat[name if is_alone else f"{key}_{name}"] = value
    return flat


def _spread(rows: Iterable[_Numbered], key: object) -> Iterator[_Numbered]:
    """A row with a list of times under this key is a row for each."""
    for number, row in rows:
        found = row.get(key)
        for each in (found or [None]) if isinstance(found, list) else [found]:
            yield number, ChainMap({key: each}, cast("dict[Any, Any]", row))


def _recognises(source: Source) -> bool:
    if not source.documents:
        return False
    first = source.documents[0]
    if isinstance(first, list):
        return True
    return bool(source.columns or _is_row(_flat(first)) or _unwrapped(first))


def _read(source: Source) -> Reading:
    refuse_too_many(sum(len(each) if isinstance(each, list) else 1 for each in source.documents))
    rows = _rows(source)
    if rows and all(isinstance(row, int | float) for row in rows):
        if source.columns is None:
            raise NoUnit(
                "it is a list of numbers with no unit. Give one: --columns time_ms", [SOME_TIME]
            )
        rows = [{"value": row} for row in rows]
    return read_mappings(rows, source.columns)


FORMAT = Format("JSON rows", _recognises, _read, has_columns=True)
