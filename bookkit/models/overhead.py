"""Fixed costs: T = T₀ + max(W/P, Q/B), from one point or fitted to a sweep."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bookkit.errors import InputError
from bookkit.models.roofline import time_bound
from bookkit.models.statistics import require_confidence

# An optimiser's last digits vary with the BLAS kernel and SIMD level. These many do not.
FIT_DIGITS = 5
FEWEST_POINTS = 3


def total_time(fixed: float, flop: float, traffic: float, peak: float, bandwidth: float) -> float:
    """T₀ + max(W/P, Q/B)."""
    return fixed + time_bound(flop, traffic, peak, bandwidth)


def residual(seconds: float, flop: float, traffic: float, peak: float, bandwidth: float) -> float:
    """T − max(W/P, Q/B). It absorbs every inefficiency, so it is an upper limit on T₀."""
    return seconds - time_bound(flop, traffic, peak, bandwidth)


def work_for_share(fixed: float, rate: float, share: float = 0.8) -> float:
    """The work (or traffic) of a call that reaches `share` of `rate` despite its fixed cost."""
    if not 0 < share < 1:
        raise InputError(f"a share must lie between 0 and 1, not {share}")
    return share / (1 - share) * fixed * rate


def order_for_share(fixed: float, peak: float, share: float = 0.8) -> float:
    """The order of a compute-bound square product that reaches `share` of `peak`.

    At 80% this is (2·T₀·P)^(1/3).
    """
    return math.cbrt(work_for_share(fixed, peak, share) / 2)


@dataclass(frozen=True)
class Fit:
    """T₀ and the plateau of a sweep. A None says that the sweep sets no upper limit."""

    fixed_seconds: float
    fixed_interval: tuple[float, float]
    plateau: float | None
    plateau_interval: tuple[float, float | None]
    typical_error: float
    """The root mean square of log(measured/model): about the relative error of a point."""
    worst_ratio: float
    """The largest factor, either way, between a measured time and the model's."""

    def predict(self, work: float, floor_seconds: float = 0.0) -> float:
        """The model's time for one call."""
        return self.fixed_seconds + max(work / (self.plateau or math.inf), floor_seconds)


def fit_sweep(
    work: Sequence[float],
    seconds: Sequence[float],
    floor_seconds: Sequence[float] | None = None,
    confidence: float = 0.95,
) -> Fit:
    """Fit T₀ + max(work/plateau, floor) by least squares in log time, with T₀ ≥ 0.

    `work` is in FLOP with `floor_seconds` = Q/B, or in bytes with no floor. Log time gives every
    point the same say; in plain time the largest would decide alone. The intervals are Student's,
    from the model linearised at the fit, and hold only as far as the model does.
    """
    import numpy as np
    from numpy.typing import NDArray
    from scipy.optimize import least_squares
    from scipy.special import stdtrit

    require_confidence(confidence)
    amounts, times = np.array(work, dtype=float), np.array(seconds, dtype=float)
    floors = np.zeros_like(times) if floor_seconds is None else np.array(floor_seconds, dtype=float)
    if not len(amounts) == len(times) == len(floors):
        raise InputError("a fit needs one time for each size")
    if len(np.unique(amounts)) < FEWEST_POINTS:
        raise InputError(f"a fit needs at least {FEWEST_POINTS} different sizes")
    if not all(np.all(np.isfinite(values) & (values > 0)) for values in (amounts, times)):
        raise InputError("a fit needs positive, finite sizes and times")

    # The unknowns are T₀ in shortest times and 1/plateau in best observed paces: both near 1.
    shortest, best_rate = float(times.min()), float((amounts / times).max())
    at_best_rate = amounts / best_rate

    def model(x: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(x[0] * shortest + np.maximum(x[1] * at_best_rate, floors))

    def errors(x: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(np.log(model(x) / times))

    def jacobian(x: NDArray[np.float64]) -> NDArray[np.float64]:
        slope = np.where(x[1] * at_best_rate >= floors, at_best_rate, 0.0)
        return np.column_stack([shortest / model(x), slope / model(x)])

    # The max() leaves flat stretches on which a single start can stall.
    solutions = [
        least_squares(errors, start, jacobian, (0, np.inf), xtol=1e-14, ftol=1e-15, gtol=1e-15)
        for start in ((0.5, 1.0), (0.1, 4.0), (0.9, 0.1))
    ]
    best = min(solutions, key=lambda solution: round(float(solution.cost), 10)).x
    misses, slopes = errors(best), jacobian(best)
    freedom = len(times) - 2
    spread = float(stdtrit(freedom, (1 + confidence) / 2)) * math.sqrt(misses @ misses / freedom)
    margins = spread * np.sqrt(np.diag(np.linalg.pinv(slopes.T @ slopes)))

    def fixed(x: float) -> float:
        return _rounded(max(float(x), 0.0) * shortest, at_least=shortest)

    def plateau(x: float) -> float | None:
        return _rounded(best_rate / float(x)) if x > 1e-6 and slopes[:, 1].any() else None

    return Fit(
        fixed_seconds=fixed(best[0]),
        fixed_interval=(fixed(best[0] - margins[0]), fixed(best[0] + margins[0])),
        plateau=plateau(best[1]),
        plateau_interval=(
            plateau(best[1] + margins[1]) or _rounded(best_rate),
            plateau(best[1] - margins[1]),
        ),
        typical_error=round(math.sqrt(misses @ misses / len(times)), FIT_DIGITS - 1),
        worst_ratio=_rounded(math.exp(np.abs(misses).max())),
    )


def _rounded(value: float, at_least: float = 0.0) -> float:
    """Keep FIT_DIGITS digits of the value, or of `at_least` if that is larger."""
    return round(value, FIT_DIGITS - 1 - math.floor(math.log10(max(value, at_least))))
