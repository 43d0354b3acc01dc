"""A workload: the arithmetic and the traffic that one call cannot do without."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Literal

Shape = tuple[int, ...]
Limit = Literal["compute", "memory", "link"]
Family = Literal["kernel", "collective", "model"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Kind:
    """A kind of work. Its family chooses the words of an answer, and the causes to consider."""

    name: str
    family: Family = "kernel"
    near: float | None = None
    """The fraction of the bound from which a run is near it, if not that of a lone kernel."""
    good: tuple[float, float] | None = None
    """The fractions of a datasheet's bound that well-tuned published runs reach."""
    above: float = 1.05
    """The fraction past which a result is impossible."""
    needs: Limit | None = None
    """The resource without whose roof a verdict would mislead."""

    def link_factor(self, count: int) -> float:
        """The bytes that a link carries each way for each byte that a rate in B/s counts."""
        return 0.0


OWN = Kind(name="measurement")
"""Work that the reader counted, or did not."""


@dataclass(slots=True)
class Workload:
    """The least that a kernel, a collective or one step of a model must do. None is unknown."""

    kind: Kind
    label: str
    _: KW_ONLY
    flop: float | None = None
    arithmetic_gain: float = 1
    """How far under W/P a true run may be, by work that it spares or does more cheaply."""
    traffic_bytes: float | None = None
    """Read plus written, at main memory. Like `flop`, it is summed over the devices."""
    written_bytes: float | None = None
    link_bytes: float = 0.0
    """What one device's link carries, each way."""
    dtype: str | None = None
    widened_to: str | None = None
    """The precision of its arithmetic, if not `dtype`."""
    is_product: bool = True
    """Whether it may run on a matrix unit. Other work is held to the vector unit's peak."""
    shape: Shape = ()
    batch: int = 1
    count: int = 1
    """The devices that share the work evenly."""
    counted: Mapping[str, float] | None = None
    """What a rate counts in one call, by the rate's unit, if not `flop` and `traffic_bytes`."""
    detail: object = None
    """Whatever else its family's answer and causes need."""

    @property
    def precision(self) -> str | None:
        """That of its arithmetic, which chooses the peak."""
        return self.widened_to or self.dtype

    @property
    def amounts(self) -> tuple[object, ...]:
        """Equal for two workloads that ask the same of a machine."""
        return self.flop, self.precision, self.traffic_bytes, self.written_bytes, self.link_bytes

    @property
    def read_bytes(self) -> float | None:
        if self.traffic_bytes is None or self.written_bytes is None:
            return None
        return self.traffic_bytes - self.written_bytes

    @property
    def is_sized(self) -> bool:
        """Whether anything is known of one call's size."""
        return bool(self.flop or self.traffic_bytes or self.link_bytes)

    def amount(self, rate_unit: str) -> float | None:
        """What a rate in this unit counts in one call, so that the time is this over the rate."""
        if self.counted and rate_unit in self.counted:
            return self.counted[rate_unit]
        return {"FLOP/s": self.flop, "B/s": self.traffic_bytes}.get(rate_unit)


def shape_text(shape: Shape) -> str:
    return "x".join(map(str, shape))
