"""What was seen of one call."""

from dataclasses import dataclass

from bookkit.units import Quantity
from bookkit.workloads.kernel import Kernel
from bookkit.workloads.kernels import kernels_named_in
from bookkit.workloads.work import Workload


@dataclass(slots=True)
class Measurement:
    """A call with its time, its rate, or neither when only the bound is wanted."""

    name: str
    work: Workload
    seconds: float | None = None
    rate: Quantity | None = None
    repeats: int = 1
    threads: int | None = None
    series: str = ""
    """What the sizes of one sweep have in common."""
    statistic: str = "median"
    whole_process: bool = False
    on_device: bool = False
    """A profiler read the time on the device, so it holds no launch and no missing wait."""
    is_steady: bool = False
    """A benchmark tool warmed up, waited for the device, and counted the work itself."""
    measured_bytes: float | None = None
    """The traffic that a counter saw."""
    taken_share: float | None = None
    """The share of the time for which it was ready to run, and had no CPU."""
    device: str | None = None
    bandwidth: float | None = None
    unit: str | None = None
    """The device, its bandwidth and the arithmetic unit, where the file states them."""
    lacks: str | None = None
    """What to add, where the work is not known and the time is reported without a verdict."""
    stated_mfu: float | None = None
    own_seconds: float | None = None
    """A time that the file measured apart from the rate that is judged."""

    @property
    def is_misnamed(self) -> bool:
        """Whether its name mentions other kernels, and not the one that it is judged as."""
        if not (self.series and isinstance(self.work.kind, Kernel)):
            return False
        named = kernels_named_in(self.series)
        return bool(named) and self.work.kind not in named
