"""A device and its published figures."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple

from bookkit.errors import InputError
from bookkit.models.precision import precision_name
from bookkit.units import to_base

# Vendors call the same kind of unit a tensor core or a matrix core.
_UNIT_KINDS = {"vector": "vector", "tensor": "matrix", "matrix": "matrix"}
PRECISIONS = ("fp64", "fp32", "tf32", "bf16", "fp16", "fp8", "int8", "fp4")
PEAK_NAMES = {f"{p}_{unit}": (p, unit) for p in PRECISIONS for unit in _UNIT_KINDS}
# How far a card may pass a peak that is quoted at a reference clock. The most that the catalogue
# records is 21%, on an RTX 5090.
REFERENCE_HEADROOM = 1.25


@dataclass(frozen=True)
class Fact:
    """One figure, in the unit in which it was published."""

    name: str
    value: float
    unit: str
    source: str
    url: str | None
    from_vendor: bool
    derived: bool = False
    note: str = ""
    conflicts: tuple["Fact", ...] = ()
    target: str = ""
    """Its link, `device:ID#name`."""

    @property
    def base(self) -> float:
        """The value in its base unit: FLOP/s, B/s, B or Hz."""
        return to_base(self.value, self.unit).value

    @property
    def provenance(self) -> str:
        """How far the figure is from the vendor's own word."""
        return "derived" if self.derived else "vendor" if self.from_vendor else "second-hand"


class Peak(NamedTuple):
    """The dense peak of one kind of arithmetic unit at one precision."""

    precision: str
    unit: str
    fact: Fact
    default: bool


@dataclass(frozen=True)
class Device:
    """An entry of the catalogue. With `has_sparsity`, headline figures are twice the dense."""

    id: str
    name: str
    vendor: str
    kind: str
    aliases: tuple[str, ...]
    note: str
    has_sparsity: bool
    default_peaks: tuple[str, ...]
    facts: Mapping[str, Fact]
    link_name: str | None = None
    switch_reduces: bool = False
    """Its links meet in a switch that can add, so that an all-reduce sends less than a ring."""
    unified_memory: bool = False
    """Its memory is the host's too, so nothing can spill from one to the other."""
    clock_is_reference: bool = False
    """Its peaks are quoted at a clock that real cards exceed."""
    die: str | None = None
    """The ID of one die, where software sees each die as a device."""

    def fact(self, field: str) -> Fact:
        """Return one figure by its name."""
        if field not in self.facts:
            choices = get_close_matches(field, self.facts) or self.facts
            raise InputError(
                f"Device {self.id} has no field {field!r}. Choose from {', '.join(choices)}; "
                f"`bookkit devices {self.id}` lists them all."
            )
        return self.facts[field]

    @property
    def peaks(self) -> tuple[Peak, ...]:
        """Every dense peak."""
        return tuple(
            Peak(*PEAK_NAMES[name], fact, name in self.default_peaks)
            for name, fact in self.facts.items()
            if name in PEAK_NAMES
        )

    @property
    def precisions(self) -> tuple[str, ...]:
        """The precisions that have a peak, widest first."""
        present = {peak.precision for peak in self.peaks}
        return tuple(precision for precision in PRECISIONS if precision in present)

    def peak(self, precision: str, unit: str | None = None) -> Fact:
        """Return a precision's dense peak: on its default unit, or on the `unit` named."""
        precision = precision_name(precision)
        peaks = [peak for peak in self.peaks if peak.precision == precision]
        if not peaks:
            raise InputError(
                f"There is no {precision} peak for {self.id}. "
                + (f"Choose from {', '.join(self.precisions)}, or state" if self.peaks else "State")
                + " it with --peak."
            )
        if unit is None:
            return next(peak.fact for peak in peaks if peak.default)
        for peak in peaks:
            if _UNIT_KINDS[peak.unit] == _UNIT_KINDS.get(unit.strip().lower()):
                return peak.fact
        raise InputError(
            f"There is no {precision} peak on the unit {unit!r} for {self.id}. "
            f"Choose from {', '.join(peak.unit for peak in peaks)}."
        )

    def fp16_accumulate_peak(self, precision: str) -> Fact | None:
        """The higher peak of a consumer GPU whose sums are kept in FP16, and not in FP32."""
        return self._first(f"{precision}_tensor_fp16_accumulate")

    @property
    def bandwidth(self) -> Fact:
        """The default bandwidth of main memory."""
        return self.fact("memory_bandwidth")

    @property
    def capacity(self) -> Fact | None:
        """The size of main memory."""
        return self._first("memory_capacity")

    @property
    def link(self) -> Fact | None:
        """The bandwidth to its peers, each way, over all its links."""
        return self._first("link_bandwidth")

    @property
    def host_link(self) -> Fact | None:
        """The bandwidth to the host's memory, each way."""
        on_the_bus = (self.link_name or "").startswith("PCIe")
        return self._first("host_link_bandwidth") or (self.link if on_the_bus else None)

    @property
    def dies(self) -> int:
        """How many devices software sees in this one."""
        count = self._first("die_count")
        return int(count.value) if count else 1

    @property
    def cache(self) -> Fact | None:
        """The size of the last-level cache."""
        return self._first("l3_cache", "l2_cache")

    @property
    def cores(self) -> Fact | None:
        """The number of cores, streaming multiprocessors or compute units."""
        return self._first("core_count", "sm_count", "cu_count")

    @property
    def clock_headroom(self) -> float | None:
        """The highest reported clock over the lowest behind a peak, if they differ."""
        highest = self._first("clock_highest_reported", "clock_max")
        quoted = self._first("clock_tensor", "clock_base", "clock_max")
        if highest is None or quoted is None or highest is quoted:
            return None
        return highest.base / quoted.base

    def _first(self, *fields: str) -> Fact | None:
        return next((self.facts[field] for field in fields if field in self.facts), None)

    def to_json(self) -> dict[str, Any]:
        """Return the whole entry as plain data."""
        return {**vars(self), "facts": {name: asdict(fact) for name, fact in self.facts.items()}}
