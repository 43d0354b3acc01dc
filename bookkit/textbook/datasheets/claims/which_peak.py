"""Claim functions that hold one run against the peaks that might apply to it."""

from collections.abc import Mapping
from typing import Any

from bookkit.registry import claim_function
from bookkit.registry.series import median_seconds, named, quartile_rates
from bookkit.textbook.shared import peaks, waves


@claim_function()
def three_peaks(rate: float, vector: float, dense: float, sparse: float) -> dict[str, Any]:
    """One rate against a GPU's vector peak and its dense and sparse tensor peaks."""
    return {
        "vector_fraction": rate / vector,
        "dense_fraction": rate / dense,
        "sparse_fraction": rate / sparse,
    }


@claim_function(units={"*lanes": "", "tensor_multiply_adds": ""})
def sm_parts(
    sm_count: int,
    sm_lanes: int,
    tensor_cores: int,
    tf32_flop_per_cycle: float,
    order: int,
    tile_order: int,
    **_: Any,
) -> dict[str, Any]:
    """One partition of an SM, and the SMs that a small product can occupy with one tile each."""
    lanes = sm_lanes // tensor_cores
    multiply_adds = round(tf32_flop_per_cycle / peaks.MULTIPLY_ADD_FLOP)
    tiles = waves.tile_count(order, order, (tile_order, tile_order))
    return {
        "partition_lanes": lanes,
        "tensor_multiply_adds": multiply_adds,
        "tensor_ratio": multiply_adds / lanes,
        "tile_count": tiles,
        "occupied_fraction": min(tiles, sm_count) / sm_count,
    }


@claim_function()
def running_sum(rate: float, clock: float, latency_cycles: int) -> dict[str, Any]:
    """A scalar loop against one chain of multiply-adds, each of which waits for the last."""
    bound = peaks.peak(1, 1, clock) / latency_cycles
    return {"chain_flop_per_second": bound, "fraction_of_chain": rate / bound}


@claim_function()
def products_by_format(
    run: Mapping[str, Any], fp32_peak: float, tf32_peak: float, bf16_peak: float
) -> dict[str, Any]:
    """A GPU's square products over a sweep of orders, each against its own format's peak."""

    def product(series: Mapping[str, Any], peak: float) -> dict[str, Any]:
        rates = quartile_rates(series, "flop")
        return {
            "order": series["parameters"]["order"],
            "median_seconds": median_seconds(series),
            **rates,
            "fraction_of_peak": rates["achieved_flop_per_second"] / peak,
        }

    result: dict[str, Any] = {}
    for name, peak in {"fp32": fp32_peak, "tf32": tf32_peak, "bf16": bf16_peak}.items():
        sweep = named(run, f"matmul_{name}_")
        by_order = {order: product(series, peak) for order, series in sweep.items()}
        best = max(entry["fraction_of_peak"] for entry in by_order.values())
        result[name] = {"by_order": by_order, "best_fraction": best}
    return result
