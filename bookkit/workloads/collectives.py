"""Collectives, held against the traffic of a ring, as the bus bandwidth of nccl-tests is."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bookkit.errors import InputError
from bookkit.units import display
from bookkit.workloads.work import Family, Kind, Limit, Workload


@dataclass(frozen=True, eq=False, kw_only=True)
class Collective(Kind):
    """For n devices: what a link carries each way, in whole arrays, and the ring's steps."""

    family: Family = "collective"
    needs: Limit | None = "link"
    # Rings of eight A100s and H200s level off at 78% and 82% (Stas Bekman, ml-engineering).
    good: tuple[float, float] | None = (0.75, 0.85)
    formula: str
    factor: Callable[[int], float]
    steps: Callable[[int], int] = lambda n: n - 1
    switch_factor: Callable[[int], float] | None = None
    """The same, where a switch that reduces and multicasts makes it less."""
    synonyms: tuple[str, ...] = ()

    def link_factor(self, count: int) -> float:
        return self.factor(count)

    def workload(self, size: float | None, count: int, dtype: str | None = None) -> Workload:
        """`size` is the whole array in bytes, also for gathers and scatters. None is unknown."""
        if count < 2:
            raise InputError(
                f"{self.name} runs between devices. Give their number, 2 or more, as --count."
            )
        if size is None:
            return Workload(self, self.name, dtype=dtype, count=count)
        return Workload(
            self,
            f"{self.name} {display(size, 'B')}",
            link_bytes=size * self.factor(count),
            dtype=dtype,
            count=count,
            counted={"B/s": size},
        )


_all_but_own = partial(Collective, formula="(n−1)/n", factor=lambda n: (n - 1) / n)
_whole = partial(Collective, formula="1", factor=lambda n: 1)

COLLECTIVES = {
    collective.name: collective
    for collective in (
        Collective(
            name="all-reduce",
            formula="2(n−1)/n",
            factor=lambda n: 2 * (n - 1) / n,
            steps=lambda n: 2 * (n - 1),
            switch_factor=lambda n: (n + 1) / n,
        ),
        _all_but_own(name="all-gather"),
        _all_but_own(name="reduce-scatter"),
        _all_but_own(name="all-to-all"),
        _all_but_own(name="gather"),
        _all_but_own(name="scatter"),
        _whole(name="broadcast", synonyms=("bcast",)),
        _whole(name="reduce"),
        _whole(name="send-receive", synonyms=("sendrecv",)),
    )
}
