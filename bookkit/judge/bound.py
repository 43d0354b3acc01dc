"""The least time of a workload on a machine. It needs no measurement."""

from dataclasses import dataclass
from math import inf

from bookkit.judge.roofs import CacheLevel, Roof, Roofs
from bookkit.workloads.collectives import Collective
from bookkit.workloads.kernel import Call, Kernel
from bookkit.workloads.work import Workload


@dataclass(slots=True)
class Bound:
    """T ≥ max(W/P, Q/B, L/link). None is unknown."""

    work: Workload
    roofs: Roofs
    level: CacheLevel | None
    """The measured cache whose bandwidth stands in for main memory's."""
    traffic_bytes: float | None
    """The compulsory traffic, or more where the work is too large for the cache."""
    bandwidth: Roof | None
    """B for this mixture of reads and writes."""
    compute_seconds: float | None
    memory_seconds: float | None
    link_seconds: float | None

    @property
    def seconds(self) -> float | None:
        """The bound when everything overlaps, which no schedule beats."""
        terms = (self.compute_seconds or 0, self.memory_seconds or 0, self.link_seconds or 0)
        return max(terms) or None

    @property
    def switch_gain(self) -> float:
        """How far under the ring's time a switch that reduces may take a collective."""
        kind, count = self.work.kind, self.work.count
        if not isinstance(kind, Collective) or self.roofs.switch_reduces is False:
            return 1.0
        return max(kind.factor(count) / kind.switch_factor(count), 1) if kind.switch_factor else 1

    @property
    def fits_in_cache(self) -> bool | None:
        footprint, cache = self.work.traffic_bytes, self.roofs.cache
        return None if footprint is None or cache is None else footprint <= cache

    @property
    def cold_seconds(self) -> float | None:
        """The bound when every byte comes from main memory."""
        return self.seconds if self.level is None else self._seconds_from(self.roofs)

    @property
    def warm_seconds(self) -> float | None:
        """The bound when the data start in cache: W/P alone, unless that cache was measured."""
        if not self.fits_in_cache or self.traffic_bytes is None:
            return None
        return self._seconds_from(self.roofs.level_holding(self.traffic_bytes))

    def _seconds_from(self, memory: Roofs | CacheLevel | None) -> float | None:
        traffic = self.traffic_bytes
        bandwidth = memory and _bandwidth(memory, self.work, traffic)
        moving = traffic / bandwidth.value if traffic and bandwidth else 0
        return max(self.compute_seconds or 0, moving, self.link_seconds or 0) or None


def bound_of(work: Workload, roofs: Roofs, cold: bool) -> Bound:
    """`cold` holds the data to main memory's roof, even if they fit in cache."""
    footprint = traffic = work.traffic_bytes
    level = None if cold or footprint is None else roofs.level_holding(footprint)
    kind, call = work.kind, work.detail
    past_cache = kind.traffic_past if isinstance(kind, Kernel) else None
    if past_cache and isinstance(call, Call) and footprint and footprint > (roofs.cache or inf):
        traffic = max(footprint, past_cache(roofs.cache, **call.sizes))
    bandwidth = _bandwidth(level or roofs, work, traffic)
    memory = traffic / bandwidth.value if traffic is not None and bandwidth else None
    link = work.link_bytes / roofs.link.value if work.link_bytes and roofs.link else None
    compute = work.flop / roofs.peak.value if work.flop is not None and roofs.peak else None
    return Bound(work, roofs, level, traffic, bandwidth, compute, memory, link)


def _bandwidth(memory: Roofs | CacheLevel, work: Workload, traffic: float | None) -> Roof | None:
    """B, or less where the reads alone would take longer at the rate of a loop that only reads."""
    whole, reads = memory.bandwidth, memory.read_bandwidth
    if not (whole and reads):
        return whole
    if not work.is_sized and isinstance(work.kind, Kernel) and not work.kind.options:
        # A rate with no size has the mixture of any large call.
        work = work.kind.workload((2**20,) * len(work.kind.dimensions), "fp32")
        traffic = work.traffic_bytes
    if not (traffic and (read_bytes := work.read_bytes)):
        return whole
    allowed = reads.value * traffic / read_bytes
    if allowed >= whole.value:
        return whole
    scaled = "" if read_bytes == traffic else ", times Q over the bytes read"
    return reads._replace(value=allowed, source=reads.source + scaled)
