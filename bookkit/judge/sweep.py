"""Fit a fixed cost and a plateau to the sizes of one benchmark."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bookkit.judge.roofs import ABOVE
from bookkit.judge.verdict import Assessment
from bookkit.judge.wording import Step
from bookkit.models import overhead
from bookkit.units import display

SHARE = 0.8
TYPICAL_MISS = 0.10
WORST_MISS = 1.5
FLAT_GROWTH = 8
PROPORTION = 0.05


@dataclass(frozen=True)
class Sweep:
    """T₀ + max(W/plateau, Q/B) fitted to several results, or T₀ + Q/plateau if they stream."""

    fit: overhead.Fit
    unit: str
    """That of the amounts: "FLOP" or "B"."""
    results: tuple[Assessment, ...]

    @property
    def fits(self) -> bool:
        return self.fit.typical_error <= TYPICAL_MISS and self.fit.worst_ratio <= WORST_MISS

    @property
    def amount_for_share(self) -> float | None:
        """The work or traffic from which a call reaches 80% of the plateau."""
        if self.fit.plateau is None:
            return None
        return overhead.work_for_share(self.fit.fixed_seconds, self.fit.plateau, SHARE)

    @property
    def batch(self) -> int:
        """The batch that all its sizes share, else 1."""
        batches = {result.work.batch for result in self.results}
        return batches.pop() if len(batches) == 1 else 1

    @property
    def size_for_share(self) -> int | None:
        """That amount as the order of one square product, or as a vector's length."""
        first, amount = self.results[0], self.amount_for_share
        kernel, work = first.kernel, first.work
        if not (amount and kernel) or set(kernel.options) - {"batch"}:
            return None
        if not (kernel.is_square or len(kernel.dimensions) == 1):
            return None
        of_size_one = _amount(first, self.unit) / math.prod(work.shape) * self.batch / work.batch
        return round(math.pow(amount / of_size_one, 1 / len(kernel.dimensions)))

    def steps(self) -> list[Step]:
        """The working that reports the fixed cost and the plateau."""
        fit, unit = self.fit, f"{self.unit}/s"
        model = "max(W/plateau, Q/B)" if self.unit == "FLOP" else "Q/plateau"
        low, high = (display(value, "s") for value in fit.fixed_interval)
        slowest, fastest = fit.plateau_interval
        limits = f"{display(slowest, unit)} " + (
            f"to {display(fastest, unit)}" if fastest else "or more"
        )
        steps = [
            (
                "Fit",
                f"T = T₀ + {model} over {len(self.results):,} sizes, in log time; 95% intervals",
            ),
            ("T₀", f"{display(fit.fixed_seconds, 's')} ({low} to {high})"),
            (
                "Plateau",
                f"{display(fit.plateau, unit) if fit.plateau else 'not reached'} ({limits})",
            ),
        ]
        if amount := self.amount_for_share:
            size = ""
            if self.size_for_share:
                like = "a square product of order" if self.unit == "FLOP" else "n ="
                if self.batch > 1:
                    like = f"a batch of {self.batch:,} square products of order"
                size = f", as in {like} {self.size_for_share:,}"
            needs = f"{SHARE:.0%} of the plateau needs {display(amount, self.unit)}{size}"
            steps.append(("Size", needs))
        return steps

    def to_json(self) -> dict[str, Any]:
        fit, amount = self.fit, "flop" if self.unit == "FLOP" else "byte"
        return {
            "fixed_cost_seconds": fit.fixed_seconds,
            "fixed_cost_interval_seconds": list(fit.fixed_interval),
            f"plateau_{amount}_per_second": fit.plateau,
            f"plateau_interval_{amount}_per_second": list(fit.plateau_interval),
            f"{'flop' if self.unit == 'FLOP' else 'bytes'}_for_80_percent": self.amount_for_share,
            "size_for_80_percent": self.size_for_share,
            "points": len(self.results),
            "typical_error": fit.typical_error,
            "worst_ratio": fit.worst_ratio,
            "fits": self.fits,
            "warnings": self.warnings,
        }

    @property
    def warnings(self) -> list[str]:
        fit, found = self.fit, []
        if not self.fits:
            reason = "a change of cache level or of algorithm may lie within the sweep"
            if self.unit == "FLOP" and any((r.memory_share or 0) > ABOVE for r in self.results):
                reason = "some of these times are under Q/B, which the model rules out"
            found.append(
                f"The model does not fit: it misses a typical point by "
                f"{display(fit.typical_error, 'fraction', digits=2)} and the worst by "
                f"{display(fit.worst_ratio, 'ratio', digits=2)}. Do not rely on its numbers; "
                f"{reason}."
            )
        amounts = [_amount(result, self.unit) for result in self.results]
        if max(amounts) < (self.amount_for_share or float("inf")):
            found.append("The sweep ends before it levels off, so its plateau is not established.")
        roofs = self.results[0].roofs
        roof = roofs.peak if self.unit == "FLOP" else roofs.bandwidth
        if (
            self.results[0].limit != "link"
            and roof
            and fit.plateau_interval[0] > ABOVE * roof.value
        ):
            where = "the peak" if self.unit == "FLOP" else "main memory's bandwidth"
            found.append(f"The plateau is above {where}.")
        return found


def _amount(result: Assessment, unit: str) -> float:
    return (result.flop if unit == "FLOP" else result.bytes) or 0.0


def _unit(results: Sequence[Assessment]) -> str:
    kernel = results[0].kernel
    computes = kernel.is_product if kernel else any(r.limit == "compute" for r in results)
    return "FLOP" if computes else "B"


def _is_sweep(results: Sequence[Assessment]) -> bool:
    unit = _unit(results)
    amounts = {_amount(result, unit) for result in results}
    return len(amounts) >= overhead.FEWEST_POINTS and 0 not in amounts and _grow_alike(results)


def _grow_alike(results: Sequence[Assessment]) -> bool:
    """Whether the sizes that vary do so in proportion. Unrelated shapes share no plateau."""
    if results[0].kernel is None:
        return True
    if len({len(result.work.shape) for result in results}) > 1:
        return False
    shapes = ((*result.work.shape, result.work.batch) for result in results)
    varied = [sizes for sizes in zip(*shapes, strict=True) if len(set(sizes)) > 1]
    return all(
        math.isclose(size * varied[0][0], leader * sizes[0], rel_tol=PROPORTION)
        for sizes in varied[1:]
        for size, leader in zip(sizes, varied[0], strict=True)
    )


def _fit(results: Sequence[Assessment]) -> Sweep:
    unit = _unit(results)
    seconds = [result.seconds or 0.0 for result in results]
    floors = [(r.memory_share or 0) * time for r, time in zip(results, seconds, strict=True)]
    amounts = [_amount(result, unit) for result in results]
    fit = overhead.fit_sweep(amounts, seconds, floors if unit == "FLOP" else None)
    return Sweep(fit, unit, tuple(results))


def _series(results: Sequence[Assessment]) -> list[list[int]]:
    """The positions of the results that differ only in size."""
    groups: dict[tuple[object, ...], list[int]] = {}
    for at, result in enumerate(results):
        measurement, work = result.measurement, result.work
        if result.seconds and result.fraction and work.kind.family != "model":
            if measurement.is_misnamed:
                continue
            key = (measurement.series, work.kind, work.dtype, measurement.threads, work.count)
            groups.setdefault(key, []).append(at)
    # Names such as small, medium and large only label the sizes of one sweep.
    alike = len({key[1:] for key in groups}) == 1
    positions = [at for group in groups.values() for at in group]
    if alike and len(groups) == len(positions) == len(
        {results[at].work.amounts for at in positions}
    ):
        return [positions]
    return list(groups.values())


def _fixed_range(results: Sequence[Assessment]) -> tuple[float, float]:
    """What several sizes say of a fixed cost, with no fit."""
    # A cost that every call pays is no longer than the shortest call.
    shortest = min(result.seconds or 0.0 for result in results)
    level = [result for result in results if (result.seconds or 0.0) <= 2 * shortest]
    bounds = [result.bound_seconds or 0.0 for result in level]
    growth = max(bounds) / min(bounds)
    if growth < FLAT_GROWTH:
        return 0.0, shortest
    # The time has not doubled while the bound grew: extend the steepest such line to no work.
    longest = max(result.seconds or 0.0 for result in level)
    return shortest - (longest - shortest) / (growth - 1), shortest


def fit_sweeps(results: Sequence[Assessment]) -> tuple[Sweep | None, list[str]]:
    """Fit the sweep if there is just one, and tell each result what its series says of T₀."""
    groups = _series(results)
    sweeps = [group for group in groups if _is_sweep([results[at] for at in group])]
    sweep = _fit([results[at] for at in sweeps[0]]) if len(sweeps) == 1 else None
    for group in groups:
        if len(group) > 1:
            limits = _fixed_range([results[at] for at in group])
            if sweep and sweep.fits and group is sweeps[0]:
                limits = sweep.fit.fixed_interval
            for at in group:
                results[at].fixed_range = limits
    several = f"There are {len(sweeps):,} sweeps here. To fit one, pick it with --match."
    return sweep, [several] if len(sweeps) > 1 else []
