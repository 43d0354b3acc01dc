"""From the rows of one table to records."""

from bookkit import units
from bookkit.errors import InputError
from bookkit.readers.findings import Findings
from bookkit.readers.parameters import plain
from bookkit.readers.record import OF_PEAK, NoUnit, Record
from bookkit.readers.source import ENCODING, STRAY_BYTE
from bookkit.readers.tables.cells import Numbers, stated_mfu
from bookkit.readers.tables.headings import VALUE, without_unit, word_set
from bookkit.readers.tables.plan import Column, qualifier
from bookkit.readers.tables.settings import are_choices, are_names
from bookkit.readers.tables.status import means_failure
from bookkit.readers.tables.table import Table, result_rows

_TEXTS = word_set(
    "shape dtype out_dtype kernel causal backward nonzeros written phase parameters "
    "active_parameters weights weight_bytes kv_dtype"
)
_AMOUNTS = {"flop": "FLOP", "bytes": "B", "size_in_bytes": "B"}
_RATES_CHECKED = 1000


def add_table(table: Table, findings: Findings) -> None:
    """Add a record for each measurement in the table, and name each row that has none."""
    plan = table.plan
    for note in plan.notes:
        findings.note(note)
    for column in (*plan.observed, *plan.parameters.values()):
        if "bit" in (column.heading.unit or "") and "bit" not in column.heading.text.lower():
            findings.note(f"{column} is read as bits, eight to a byte. For bytes, write a large B.")
    reader = _RowReader(table)
    start = len(findings.records)
    for line, row in result_rows(table, findings):
        reader.add(f"{table.place} {line}", row, findings)
    added = findings.records[start:]
    if reader.no_unit and all(record.problem for record in added):
        is_alone = len(plan.observed) == 1
        raise NoUnit(reader.no_unit, without_unit(table.headings, plan.observed[0].at) * is_alone)
    if stray := next((r for r in added if "\\x" in r.name and STRAY_BYTE.search(r.name)), None):
        findings.note(f"The name on {stray.place} {ENCODING}")


def _is_program(column: Column, table: Table) -> bool:
    return table.is_named and column.heading.is_bracketed and bool(qualifier(column))


def _word(column: Column) -> str:
    return plain(column.heading.text).removesuffix("name")


def _cells(column: Column, table: Table) -> set[str]:
    return {row[column.at] for _, row in table.rows if len(row) > column.at}


def _stack(table: Table) -> dict[str, str]:
    """A device or a version that every row shares says what the table ran on, and names no row."""
    found = {}
    for column in table.plan.columns("name"):
        if _word(column) in ("device", "gpu", "machine", "version") and not table.is_named:
            cells = {row[column.at] if len(row) > column.at else "" for _, row in table.rows}
            if len(cells) == 1:
                found[_word(column)] = cells.pop()
    return found


def _varying(columns: list[Column], table: Table) -> list[Column]:
    """Those of the columns in which two rows differ."""
    first: dict[int, str] = {}
    rows = table.rows if columns else ()
    places = {
        at for _, row in rows for at, cell in enumerate(row) if first.setdefault(at, cell) != cell
    }
    return [column for column in columns if column.at in places]


class _RowReader:
    def __init__(self, table: Table) -> None:
        plan = self._plan = table.plan
        self._table, self._width = table, len(table.headings)
        others = [(role, c) for role, c in plan.parameters.items() if role not in _TEXTS]
        measures = [*plan.observed, *([plan.rate] if plan.rate else [])]
        measures += [column for role, column in others if role in _AMOUNTS]
        sizes = [column for role, column in others if role not in _AMOUNTS]
        sizes += [plan.divisor] if plan.divisor else []
        self._numbers = Numbers(table.rows, measures, sizes, table.delimiter)
        self._stack = _stack(table)
        self._device = next(
            (c.at for c in plan.columns("name") if _word(c) in ("device", "gpu")), None
        )
        self._names = [c.at for c in plan.columns("name") if _word(c) not in self._stack]
        self._model = next((c.at for c in plan.columns("name") if _word(c) == "model"), None)
        settings = [*plan.columns("setting"), *_varying(plan.columns("more settings"), table)]
        settings += [c for c in plan.columns("readings") if are_choices(_cells(c, table))]
        # A "pass" of fwd or bwd is no status.
        settings += [c for c in plan.columns("status") if _word(c) == "pass"]
        runs = plan.columns("run", "round")
        named = [c for c in runs if _word(c) == "run" and are_names(_cells(c, table))]
        settings += named
        self._settings = [(c.heading.text, c.at) for c in settings]
        self._reach = max(column.at for column in (*plan.used, *settings)) + 1
        self._marks = [(c.heading.role, c.at) for c in runs if c not in named]
        self._parameters = [
            (role, c, c.at, role not in _AMOUNTS) for role, c in plan.parameters.items()
        ]
        self._unit = next((column.at for column in plan.columns("unit")), None)
        is_bare = self._unit is None and plan.divisor is None
        self._observed = [
            (
                column,
                column.heading.label
                if len(plan.observed) > 1 or _is_program(column, table)
                else "",
                self._numbers.bare_reader(column) if is_bare else lambda cell: 0.0,
                units.base_unit(column.heading.unit or ""),
                column.heading.statistic or ("mean" if plan.divisor else None),
            )
            for column in plan.observed
        ]
        # With decimal commas and no quotes, "1,5" becomes a time of 1 and a comment of 5.
        after = [c for c in plan.columns("note", "unit") if c.at == plan.observed[0].at + 1]
        self._text_after = after[0] if after and table.delimiter == "," else None
        self._mfu = next((c for c in plan.columns("other") if c.heading.is_mfu), None)
        self._rates_left = _RATES_CHECKED if plan.rate else 0
        self._is_qualified = plan.has_tokens or any(
            c.heading.rate_of or c.heading.phase or c.heading.is_mfu for c in measures
        )
        self.no_unit = ""

    def _qualify(self, record: Record, column: Column) -> None:
        """Add what the headings say of the measurement, beside its unit."""
        record.rate_of = (self._plan.rate or column).heading.rate_of
        record.may_span_tokens = self._plan.has_tokens
        if phase := column.heading.phase:
            record.parameters = {"phase": phase, **record.parameters}
        if column.heading.is_mfu:
            record.defaults = {"phase": "train", **record.defaults}

    def add(self, place: str, row: list[str], findings: Findings) -> None:
        if len(row) < self._reach:
            row = row + [""] * (self._reach - len(row))
        name = self._name(row) if self._names else self._table.title
        try:
            if len(row) > self._width or self._text_after:
                self._check_commas(row)
            parameters: dict[str, object] = {}
            for role, column, at, is_size in self._parameters:
                cell = row[at]
                is_plain = is_size and cell.isdecimal()
                parameters[role] = cell if is_plain else self._parameter(role, column, cell)
        except InputError as error:
            findings.records.append(Record(place, name, problem=str(error)))
            return
        for column, program, read_quickly, base, statistic in self._observed:
            cell = row[column.at]
            if program and cell.lower() in ("", "nan", "-", "n/a", "inf", "0", "0.0", "0.000000"):
                findings.leave_out(f"{place} under {column}", "no measurement")
                continue
            own_name = f"{name} {program}".strip() if program else name
            record = Record(place, own_name, (), None, parameters, (), statistic)
            value = read_quickly(cell)
            if not units.SMALLEST <= value <= units.LARGEST:
                if means_failure(cell):
                    findings.leave_out(place, f"{column} is {cell!r}")
                    continue
                self._measure(record, column, row)
            elif base == "s":
                record.samples = (value,)
            else:
                record.rate = units.Quantity(value, base)
            if self._rates_left:
                self._add_rate(record, row)
            if self._mfu and len(row) > self._mfu.at:
                record.stated_mfu = stated_mfu(row[self._mfu.at], self._mfu)
            if self._settings:
                record.settings = tuple((key, row[at]) for key, at in self._settings if row[at])
            if self._model is not None and row[self._model]:
                record.defaults = {"model": row[self._model].rpartition("/")[2]}
            if self._is_qualified:
                self._qualify(record, column)
            if self._stack:
                record.stack = self._stack
            if self._device is not None:
                record.device = row[self._device] or None
            if self._marks:
                record.marks = tuple((key, row[at]) for key, at in self._marks if row[at])
            findings.records.append(record)

    def _name(self, row: list[str]) -> str:
        name = " ".join(filter(None, map(row.__getitem__, self._names)))
        return f"{self._table.title} {name}".strip() if self._table.title else name

    def _check_commas(self, row: list[str]) -> None:
        advice = "With decimal commas, separate the cells with semicolons."
        if any(row[self._width :]):
            raise InputError(f"it has {len(row)} cells for {self._width} columns. {advice}")
        if after := self._text_after:
            whole, fraction = row[after.at - 1 : after.at + 1]
            if whole.isdecimal() and fraction.isdecimal():
                raise InputError(
                    f"{whole},{fraction} could be one number with a decimal comma, or {whole} and "
                    f"a {after} of {fraction}. {advice} Or skip that column with --columns."
                )

    def _measure(self, record: Record, column: Column, row: list[str]) -> None:
        cell, role = row[column.at], column.heading.role
        try:
            stated = "" if self._unit is None else row[self._unit]
            value = self._numbers.quantity(cell, column, stated)
            is_either = column.heading.statistic or column.heading.words == VALUE
            if value.unit in (*units.RATES, OF_PEAK) and (role == "rate" or is_either):
                record.rate = value
            elif value.unit == "s" and role == "time":
                record.samples = (value.value / self._calls(row),)
            else:
                raise InputError(f"{cell[:40]!r} is in {value.unit}, and {column} is a {role}.")
        except InputError as error:
            record.problem = str(error)
            if isinstance(error, NoUnit):
                self.no_unit = self.no_unit or f"{record.place}: {error}"

    def _calls(self, row: list[str]) -> int:
        column = self._plan.divisor
        if column is None:
            return 1
        return units.parse_count(self._numbers.size(row[column.at], column), str(column))

    def _add_rate(self, record: Record, row: list[str]) -> None:
        self._rates_left -= 1
        if (column := self._plan.rate) and record.samples:
            try:
                record.stated_rate = self._numbers.quantity(row[column.at], column)
            except InputError:
                # The time is what is judged, so a rate that was rounded to zero does no harm.
                record.stated_rate = None

    def _parameter(self, role: str, column: Column, cell: str) -> object:
        if not cell or role in _TEXTS:
            return cell
        if role not in _AMOUNTS:
            return self._numbers.size(cell, column)
        value = self._numbers.quantity(cell, column)
        if value.unit != _AMOUNTS[role]:
            raise InputError(f"{cell[:40]!r} under {column} is not in {_AMOUNTS[role]}.")
        return value.value
