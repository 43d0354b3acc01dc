"""Claim functions of the roofline chapter."""

from collections.abc import Mapping
from typing import Any

from bookkit.models import costs, roofline
from bookkit.registry import claim_function
from bookkit.registry.series import brief_summary, median_rate, named, summarize_series
from bookkit.textbook.roofline import trades

GIGA = 1e9
MIB = 2**20


def under_the_roof(flop: float, traffic: float, peak: float, bandwidth: float) -> dict[str, Any]:
    """Everything that the roofline says about one kernel on one machine."""
    intensity = roofline.intensity(flop, traffic)
    ceiling = roofline.ceiling(intensity, peak, bandwidth)
    return {
        "work_flop": flop,
        "traffic_bytes": traffic,
        "intensity": intensity,
        "regime": f"{roofline.regime(intensity, roofline.ridge(peak, bandwidth))} bound",
        "compute_seconds": roofline.compute_time(flop, peak),
        "memory_seconds": roofline.memory_time(traffic, bandwidth),
        "bound_seconds": roofline.time_bound(flop, traffic, peak, bandwidth),
        "ceiling_flop_per_second": ceiling,
        "peak_fraction": ceiling / peak,
    }


@claim_function()
def three_kernels(
    peak: float, bandwidth: float, length: int, order: int, word_bytes: int
) -> dict[str, Any]:
    """A copy, y = ax + b and a square product, under one machine's roofline."""
    ridge = roofline.ridge(peak, bandwidth)
    result = {
        "machine_balance_flop_per_byte": ridge,
        "machine_balance_per_word_flop": ridge * word_bytes,
        "ridge_order": round(costs.ridge_order(ridge, word_bytes)),
    }
    for name, cost in {
        "copy": costs.copy(length, word_bytes),
        "vector_affine": costs.affine(length, word_bytes),
        "gemm": costs.gemm(order, order, order, word_bytes),
    }.items():
        fields = under_the_roof(cost.flop, cost.traffic_bytes, peak, bandwidth)
        result |= {f"{name}_{field}": value for field, value in fields.items()}
    result["gemm_to_affine_work_ratio"] = (
        result["gemm_work_flop"] / result["vector_affine_work_flop"]
    )
    result["gemm_over_affine_speedup"] = (
        result["vector_affine_bound_seconds"] / result["gemm_bound_seconds"]
    )
    return result


@claim_function(units={"passes": ""})
def intensity_sweep(run: Mapping[str, Any]) -> dict[str, Any]:
    """One loop at many intensities, against roofs that other loops reached in the same rounds."""
    series = run["series"]
    peak = median_rate(series["peak"], "flop")
    streams = map(summarize_series, named(run, "stream_").values())
    best = max(streams, key=lambda stream: stream["achieved_bytes_per_second"])
    bandwidth = best["achieved_bytes_per_second"]
    first = brief_summary(series["passes_1"])

    def point(name: str) -> dict[str, Any]:
        timed, parameters = brief_summary(series[name]), series[name]["parameters"]
        model = under_the_roof(timed["work_flop"], timed["traffic_bytes"], peak, bandwidth)
        return {
            "passes": parameters["passes"],
            "array_bytes": parameters["array_bytes"],
            **timed,
            **{key: model[key] for key in ("intensity", "compute_seconds", "memory_seconds")},
            "bound_seconds": model["bound_seconds"],
            "fraction_of_bound": model["bound_seconds"] / timed["median_seconds"],
            "fraction_of_peak": timed["achieved_flop_per_second"] / peak,
        }

    by_passes = {name.removeprefix("passes_"): point(name) for name in series if "passes" in name}
    two_trips, sixteen = point("two_trips"), by_passes["16"]
    shares = [entry["fraction_of_bound"] for entry in by_passes.values()]
    return {
        "threads": series["passes_1"]["parameters"]["threads"],
        "sample_count": len(series["passes_1"]["samples"]),
        "peak_flop_per_second": peak,
        "bandwidth_byte_per_second": bandwidth,
        "fastest_round_byte_per_second": best["traffic_bytes"] / best["minimum_seconds"],
        "ridge": roofline.ridge(peak, bandwidth),
        "last_level_cache_bytes": max(run["machine"]["advertised_cache_bytes"].values()),
        "by_passes": by_passes,
        "lowest_fraction_of_bound": min(shares),
        "highest_fraction_of_bound": max(shares),
        "sixteen_passes_work_ratio": sixteen["work_flop"] / first["work_flop"],
        "two_trips": two_trips,
        "sixteen_passes_to_two_trips_work_ratio": sixteen["work_flop"] / two_trips["work_flop"],
        "sixteen_passes_over_two_trips_speedup": (
            two_trips["median_seconds"] / sixteen["median_seconds"]
        ),
        "in_cache": point("in_cache"),
    }


def _scored(points: Mapping[str, dict[str, float]], rate: str) -> dict[str, dict[str, float]]:
    best = max(point[rate] for point in points.values())
    return {key: p | {"fraction_of_local_ceiling": p[rate] / best} for key, p in points.items()}


@claim_function()
def published_copy_and_product(
    copy_seconds: Mapping[str, float], matmul_seconds: Mapping[str, float], word_bytes: int
) -> dict[str, Any]:
    """Rates from published times, keyed by MiB and by order, each against its sweep's best."""
    copies, products = {}, {}
    for mib, seconds in copy_seconds.items():
        array = int(mib) * MIB
        traffic = costs.copy(array // word_bytes, word_bytes).traffic_bytes
        copies[mib] = {
            "array_bytes": array,
            "median_seconds": seconds,
            "achieved_gbyte_per_second": traffic / seconds / GIGA,
        }
    for order, seconds in matmul_seconds.items():
        work = costs.gemm(int(order), int(order), int(order), word_bytes).flop
        products[order] = {
            "order": int(order),
            "median_seconds": seconds,
            "achieved_gflop_per_second": work / seconds / GIGA,
        }
    return {
        "copy_by_mib": _scored(copies, "achieved_gbyte_per_second"),
        "matmul_by_order": _scored(products, "achieved_gflop_per_second"),
    }


@claim_function()
def two_machines(
    rate: float, core_peak: float, core_count: int, local_rate: float, local_peak: float
) -> dict[str, Any]:
    """One product on two machines: the speedup, and each rate against its vector units' peak."""
    vector_peak = core_peak * core_count
    return {
        "speedup": rate / local_rate,
        "vector_peak_flop_per_second": vector_peak,
        "vector_peak_ratio": rate / vector_peak,
        "local_headroom_ratio": local_peak / local_rate,
    }


@claim_function()
def trade(work_ratio: float, traffic_ratio: float) -> dict[str, Any]:
    """A rewrite that scales work and traffic: its new intensity, and where it starts to pay."""
    break_even = trades.break_even(work_ratio, traffic_ratio)
    return {
        "intensity_ratio": work_ratio / traffic_ratio,
        "work_change_fraction": abs(work_ratio - 1),
        "break_even_intensity_to_ridge_ratio": break_even,
        "break_even_ridge_to_intensity_ratio": 1 / break_even,
    }
