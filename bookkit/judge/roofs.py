"""The roofs that a verdict uses, with where each came from."""

from dataclasses import dataclass
from typing import NamedTuple

from bookkit.devices import Device

NEAR_DATASHEET = 0.6
NEAR_MEASURED = 0.8
ABOVE = 1.05

# Stated roofs do not say what they belong to. Few CPUs reach either of these.
_ACCELERATOR_PEAK = 8e12
_ACCELERATOR_BANDWIDTH = 520e9


class Roof(NamedTuple):
    """A peak in FLOP/s or a bandwidth in B/s."""

    value: float
    source: str
    measured: bool = False
    stated: bool = False

    @property
    def near(self) -> float:
        """The fraction from which a lone kernel counts as near this roof."""
        return NEAR_MEASURED if self.measured else NEAR_DATASHEET

    @property
    def origin(self) -> str:
        return "measured" if self.measured else "stated" if self.stated else "datasheet"


class CacheLevel(NamedTuple):
    """A cache whose bandwidth has been measured."""

    name: str
    capacity: float
    bandwidth: Roof
    read_bandwidth: Roof | None = None
    is_slope: bool = False
    """Sizes just past a cache, which it serves only in part."""


class Need(NamedTuple):
    """What a workload asks of the machine."""

    dtype: str | None
    does_arithmetic: bool
    is_product: bool = True
    """Other work runs on the vector unit."""
    threads: int | None = None
    devices: int = 1
    family: str = "kernel"
    device: str | None = None
    bandwidth: float | None = None
    unit: str | None = None
    """The device, its bandwidth and the unit, where a file states them. Options override each."""


@dataclass(frozen=True)
class Roofs:
    """`count` devices together, for one precision, unit and thread count. None is unknown."""

    device: str | None = None
    kind: str | None = None
    count: int = 1
    peak: Roof | None = None
    bandwidth: Roof | None = None
    read_bandwidth: Roof | None = None
    link: Roof | None = None
    """One device's, each way."""
    switch_reduces: bool | None = None
    cache: float | None = None
    levels: tuple[CacheLevel, ...] = ()
    capacity: float | None = None
    notes: tuple[str, ...] = ()

    # The rest sets no bound. It only admits or excludes causes.
    datasheet: Device | None = None
    threads: int | None = None
    cores: int | None = None
    """One CPU's."""
    processors: int | None = None
    """Those among which accelerators share a product's tiles."""
    one_thread_peak: float | None = None
    one_thread_bandwidth: float | None = None
    other_peaks: tuple[Roof, ...] | None = None
    dense_peak: float | None = None
    has_sparsity: bool = False
    call_seconds: float | None = None

    @property
    def is_accelerator(self) -> bool:
        """Known to be a GPU or TPU, or with stated roofs as high as theirs."""
        if self.kind is not None:
            return self.kind != "cpu"
        return bool(
            (self.peak and self.peak.value >= self.count * _ACCELERATOR_PEAK)
            or (self.bandwidth and self.bandwidth.value >= self.count * _ACCELERATOR_BANDWIDTH)
        )

    def level_holding(self, footprint: float) -> CacheLevel | None:
        """The fastest measured cache with room for the data, or the slope just past one."""
        measured = max((level.capacity for level in self.levels if not level.is_slope), default=0)
        # A smaller --cache leaves nothing of the rest.
        if self.cache is None or (footprint > self.cache and self.cache < measured):
            return None
        return next((level for level in self.levels if footprint <= level.capacity), None)
