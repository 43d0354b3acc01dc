"""A machine's roofs, derived from the raw samples of `bookkit measure` and from nothing else."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from bookkit.errors import InputError
from bookkit.formats.timing_file import read_timing_file
from bookkit.measure.cautions import find_cautions, find_noise
from bookkit.measure.probes import Probe, read_probes, select
from bookkit.measure.storage import own_run_path
from bookkit.models.ceilings import ceiling_for, find_ceilings, raise_ceilings, scale_ceilings
from bookkit.models.levels import MAIN_MEMORY, Level, find_levels, levels_from_cold

__all__ = ["Level", "Profile", "load_profile"]


@dataclass(frozen=True)
class Profile:
    """Peaks, memory levels and fixed costs. In every method, `threads=None` means all of them."""

    date: str
    contract: Mapping[str, Any]
    machine: Mapping[str, Any]
    probes: tuple[Probe, ...]
    # Finding them takes milliseconds, and `level_for` may be asked about many sizes.
    _ceilings: dict[int, tuple[Level, ...]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    @classmethod
    def from_document(cls, document: Mapping[str, Any]) -> Self:
        """Read a parsed timing file."""
        contract = document["measurement_contract"]
        return cls(document["date"], contract, document["machine"], read_probes(document))

    @property
    def device(self) -> str:
        return str(self.contract["device"])

    @property
    def thread_counts(self) -> tuple[int, ...]:
        """The thread counts that were measured."""
        return tuple(sorted({probe.threads for probe in select(self.probes, "stream")}))

    @property
    def precisions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(probe.precision for probe in select(self.probes, "peak")))

    @property
    def lower_estimate(self) -> bool:
        """True if the roofs are a library's best, which other code may honestly beat."""
        return all(probe.kernel != "fma" for probe in select(self.probes, "peak"))

    @property
    def warnings(self) -> tuple[str, ...]:
        """What a reader should know before trusting these roofs."""
        return find_cautions(self.probes, self.advertised_caches, self.levels(1))

    @property
    def noisy(self) -> bool:
        """True if something disturbed the run enough to lower its roofs."""
        return find_noise(self.probes) is not None

    @property
    def advertised_caches(self) -> dict[str, float]:
        """The sizes that the operating system reported for one cache of each level."""
        sizes = self.machine.get("advertised_cache_bytes")
        if not isinstance(sizes, Mapping):
            return {}
        return {name: size for name, size in sizes.items() if isinstance(size, int | float)}

    @property
    def numpy_call_seconds(self) -> float | None:
        """The cost of one NumPy operation on a single element."""
        return next((p.median for p in select(self.probes, "call", kernel="numpy")), None)

    def peak(self, precision: str = "fp32", threads: int | None = None) -> float:
        """The highest FLOP/s that any kernel reached, BLAS included."""
        if precision not in self.precisions:
            raise InputError(
                f"This profile has no peak for {precision}; it has {', '.join(self.precisions)}."
            )
        fewer, more, scale = self._scaling(threads)
        at_fewer, at_more = (
            max(p.best_rate for p in select(self.probes, "peak", precision=precision, threads=n))
            for n in (fewer, more)
        )
        return _between(at_fewer, at_more, scale)

    def sweep(self, threads: int, kernel: str | None = None) -> dict[float, float]:
        """B/s by total working set at a measured thread count: one kernel's, or the best."""
        rates: dict[float, float] = {}
        for probe in select(self.probes, "stream", threads=threads):
            if kernel in (None, probe.kernel):
                rates[probe.working_set] = max(probe.best_rate, rates.get(probe.working_set, 0))
        return dict(sorted(rates.items()))

    def read_sweep(self, threads: int) -> dict[float, float]:
        """The most B/s that any kernel read, by working set; empty unless one only read."""
        rates: dict[float, float] = {}
        if select(self.probes, "stream", threads=threads, kernel="load"):
            for probe in select(self.probes, "stream", threads=threads):
                read = probe.read_share * probe.best_rate
                rates[probe.working_set] = max(read, rates.get(probe.working_set, 0))
        return dict(sorted(rates.items()))

    def latencies(self, threads: int) -> dict[float, float]:
        """Seconds per dependent load by total working set, at a measured thread count."""
        probes = select(self.probes, "latency", threads=threads)
        return {probe.working_set: probe.median / probe.amount for probe in probes}

    def levels(self, threads: int | None = None) -> tuple[Level, ...]:
        """The memory levels, fastest first. Sizes and rates are totals over the threads."""
        fewer, more, scale = self._scaling(threads)
        slower = {level.name: level for level in self._measured_levels(fewer)}
        *caches, memory = (
            _level_between(slower.get(level.name, level), level, scale)
            for level in self._measured_levels(more)
        )
        # A disturbed team can show a plateau below what one thread drew from memory.
        return *(cache for cache in caches if cache.bandwidth >= memory.bandwidth), memory

    def ceilings(self, threads: int | None = None) -> tuple[Level, ...]:
        """The levels and the slopes between them: each bounds working sets up to its capacity."""
        fewer, more, scale = self._bracket(threads)
        most = self._measured_ceilings(more)
        return (
            most if fewer == more else scale_ceilings(self._measured_ceilings(fewer), scale, most)
        )

    def level_for(self, working_set_bytes: float, threads: int | None = None) -> Level:
        """The level, or the slope between two, that bounds a kernel reusing this working set."""
        return ceiling_for(self.ceilings(threads), working_set_bytes)

    def bandwidth(self, threads: int | None = None) -> float:
        """The bandwidth of main memory."""
        return self.levels(threads)[-1].bandwidth

    def call_seconds(self, threads: int | None = None) -> float:
        """The fixed cost of a call that does nothing, with the fork and join of its threads."""
        fewer = self._bracket(threads)[0]
        calls = select(self.probes, "call")
        own = [p for p in calls if p.kernel != "numpy" and p.threads == fewer]
        return min(probe.median for probe in own or calls)

    def _measured_levels(self, threads: int) -> tuple[Level, ...]:
        last_name = "device memory" if "accelerator" in self.machine else MAIN_MEMORY
        best, sizes = self.sweep(threads), self._cache_totals(threads)
        if cold := select(self.probes, "cold", threads=threads):
            return levels_from_cold(best, max(p.best_rate for p in cold), sizes, last_name)
        edges = self.sweep(threads, "load") or best
        reads = self.read_sweep(threads)
        return find_levels(edges, self.latencies(threads), sizes, last_name, best, reads)

    def _measured_ceilings(self, threads: int) -> tuple[Level, ...]:
        if threads not in self._ceilings:
            levels = self.levels(threads)
            ceilings = find_ceilings(levels, self.sweep(threads), self.read_sweep(threads))
            for count in self.thread_counts:
                if count <= threads:
                    ceilings = raise_ceilings(ceilings, self.sweep(count), self.read_sweep(count))
            self._ceilings[threads] = ceilings
        return self._ceilings[threads]

    def _cache_totals(self, threads: int) -> dict[str, float]:
        """The most that each level could hold: every thread may have a cache of its own."""
        return {name: size * threads for name, size in self.advertised_caches.items()}

    def _scaling(self, threads: int | None) -> tuple[int, int, float]:
        """As `_bracket`, but a measured team is set beside one thread, which it can match."""
        fewer, more, scale = self._bracket(threads)
        return (self.thread_counts[0], more, math.inf) if fewer == more else (fewer, more, scale)

    def _bracket(self, threads: int | None) -> tuple[int, int, float]:
        """The measured counts on either side of `threads`, and its ratio to the lower."""
        counts = self.thread_counts
        if threads is not None and threads < 1:
            raise InputError(f"A thread count is at least 1, and {threads} is not.")
        wanted = min(max(threads or counts[-1], counts[0]), counts[-1])
        fewer = max(count for count in counts if count <= wanted)
        return fewer, min(count for count in counts if count >= wanted), wanted / fewer


def _between(at_fewer: float, at_more: float, scale: float) -> float:
    """A roof for an unmeasured thread count: perfect scaling, until it meets the next roof."""
    return min(at_fewer * scale, max(at_fewer, at_more))


def _level_between(fewer: Level, more: Level, scale: float) -> Level:
    read = more.read_bandwidth
    if read and fewer.read_bandwidth:
        read = _between(fewer.read_bandwidth, read, scale)
    bandwidth = _between(fewer.bandwidth, more.bandwidth, scale)
    return replace(more, bandwidth=bandwidth, read_bandwidth=read)


def load_profile(source: str | Path = "local") -> Profile:
    """Read a profile; "local" and "local-gpu" are those that `bookkit measure` saved."""
    path = Path(source)
    if source in ("local", "local-gpu"):
        protocol, command = ("roofs", "measure") if source == "local" else ("gpu", "measure --gpu")
        path = own_run_path(protocol)
        if not path.exists():
            raise InputError(f"This machine has no profile yet. Make one with `bookkit {command}`.")
    document = read_timing_file(path)
    try:
        return Profile.from_document(document)
    except InputError as error:
        raise InputError(f"{path}: {error} Make a profile with `bookkit measure`.") from None
