"""Claim functions that put the fixed-cost model to published timings."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from bookkit.errors import InputError
from bookkit.models import costs, overhead, roofline
from bookkit.registry import claim_function
from bookkit.textbook.shared import amortising
from bookkit.textbook.shared.products import square_flop


def fit_fields(fit: overhead.Fit, peak: float) -> dict[str, float]:
    """A fit with its intervals, for a sweep that does level off."""
    low, high = fit.plateau_interval
    if fit.plateau is None or high is None:
        raise InputError("this sweep does not reach a plateau. Add larger sizes.")
    return {
        "fixed_seconds": fit.fixed_seconds,
        "fixed_low_seconds": fit.fixed_interval[0],
        "fixed_high_seconds": fit.fixed_interval[1],
        "plateau_flop_per_second": fit.plateau,
        "plateau_low_flop_per_second": low,
        "plateau_high_flop_per_second": high,
        "fraction_of_peak": fit.plateau / peak,
        "half_work_flop": overhead.work_for_share(fit.fixed_seconds, fit.plateau, 1 / 2),
        "typical_error_fraction": fit.typical_error,
        "worst_error_fraction": round(fit.worst_ratio - 1, overhead.FIT_DIGITS),
    }


@claim_function()
def published_sweep(
    rows: int,
    seconds: Mapping[str, float],
    word_bytes: int,
    peak: float,
    bandwidth: float,
    confidence: float,
) -> dict[str, Any]:
    """Products of a matrix of `rows` rows with square ones, keyed by side, and the fit to them."""
    sizes = {side: costs.gemm(rows, int(side), int(side), word_bytes) for side in seconds}
    work, times = [size.flop for size in sizes.values()], list(seconds.values())
    floors = [roofline.memory_time(size.traffic_bytes, bandwidth) for size in sizes.values()]
    fit = overhead.fit_sweep(work, times, floors, confidence)
    by_side = {}
    for (side, size), time, floor in zip(sizes.items(), times, floors, strict=True):
        problem = (size.flop, size.traffic_bytes, peak, bandwidth)
        by_side[side] = {
            "side_count": int(side),
            "seconds": time,
            "work_flop": size.flop,
            "traffic_bytes": size.traffic_bytes,
            "achieved_flop_per_second": size.flop / time,
            "fraction_of_peak": size.flop / time / peak,
            "bound_seconds": roofline.time_bound(*problem),
            "residual_seconds": overhead.residual(time, *problem),
            "model_seconds": fit.predict(size.flop, floor),
            "work_over_smallest_ratio": size.flop / work[0],
            "extra_time_over_smallest_fraction": time / times[0] - 1,
        }
    return {
        "by_side": by_side,
        "fit": fit_fields(fit, peak),
        "plain_line_fixed_seconds": amortising.fit_line(work, times, relative=False)[0],
    }


@claim_function()
def prediction(
    rows: Sequence[int],
    sides: Sequence[int],
    seconds: Sequence[float],
    fixed: float,
    plateau: float,
    word_bytes: int,
    bandwidth: float,
) -> dict[str, Any]:
    """Timings that a fit has not seen, beside what it predicts for them."""
    by_shape = {}
    for m, side, time in zip(rows, sides, seconds, strict=True):
        size = costs.gemm(m, side, side, word_bytes)
        model = overhead.total_time(fixed, size.flop, size.traffic_bytes, plateau, bandwidth)
        by_shape[f"{m}x{side}"] = {
            "seconds": time,
            "work_flop": size.flop,
            "memory_seconds": roofline.memory_time(size.traffic_bytes, bandwidth),
            "model_seconds": model,
            "error_fraction": abs(model / time - 1),
        }
    return {
        "by_shape": by_shape,
        "shape_count": len(by_shape),
        "worst_error_fraction": max(shape["error_fraction"] for shape in by_shape.values()),
    }


@claim_function()
def saturation(
    runs: Mapping[str, Mapping[str, Any]],
    best: Mapping[str, Mapping[str, float]],
    work: float,
    share: float,
) -> dict[str, Any]:
    """The orders that hide a fixed cost, once each library's best rate stands in for the peak."""

    def on_plateau(run: Mapping[str, Any], plateau: float) -> dict[str, Any]:
        peak = run["peak_flop_per_second"]
        fixed = run["seconds"] - max(work / plateau, run["memory_seconds"])
        needed = amortising.work_for_rate(share * peak, fixed, plateau)
        rate = amortising.achieved_rate(square_flop(run["saturation_order"]), fixed, plateau)
        return {
            "fixed_seconds": fixed,
            "plateau_order": overhead.order_for_share(fixed, plateau, share),
            "peak_order": "never" if needed is None else math.cbrt(needed / 2),
            "at_published_order_fraction": rate / peak,
        }

    return {
        name: on_plateau(runs[name], best[name]["achieved_flop_per_second"])
        for name in ("numpy", "fp32", "tf32")
    }


@claim_function()
def host_and_device(
    host: Mapping[str, float], device: Mapping[str, float], **_: Any
) -> dict[str, Any]:
    """Triton's time over PyTorch's, by each clock."""
    return {
        "device_ratio": device["triton"] / device["pytorch"],
        "host_ratio": host["triton"] / host["pytorch"],
        "triton_busy_fraction": device["triton"] / host["triton"],
    }


@claim_function()
def library_shares(**figures: float) -> dict[str, Any]:
    """Each NAME_rate as a share of its NAME_peak."""
    names = [name.removesuffix("_rate") for name in figures if name.endswith("_rate")]
    return {"fraction_of_peak": {n: figures[f"{n}_rate"] / figures[f"{n}_peak"] for n in names}}
