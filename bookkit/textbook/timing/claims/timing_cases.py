"""Claim functions for the published timings of chapter 6, each before and after its repair."""

from collections.abc import Mapping
from typing import Any

from bookkit.registry import claim_function
from bookkit.textbook.shared.products import square_flop


@claim_function()
def dispatch(
    order: int, jax_seconds: float, numpy_seconds: float, gpu_peak: float
) -> dict[str, Any]:
    """The rates that two timings of one product imply, beside a GPU's peak."""
    work = square_flop(order)
    return {
        "work_flop": work,
        "jax_flop_per_second": work / jax_seconds,
        "numpy_flop_per_second": work / numpy_seconds,
        "apparent_speedup": numpy_seconds / jax_seconds,
        "doubled_order_work_ratio": square_flop(2 * order) / work,
        "fraction_of_gpu_peak": work / jax_seconds / gpu_peak,
    }


@claim_function()
def suite(unsynchronised: Mapping[str, float], synchronised: Mapping[str, float]) -> dict[str, Any]:
    """The range of a suite's times with and without waiting for the device."""
    columns = {"without_wait": unsynchronised.values(), "with_wait": synchronised.values()}
    ranges = {
        name: {"least_seconds": min(times), "most_seconds": max(times)}
        for name, times in columns.items()
    }
    return ranges | {
        "operation_count": len(synchronised),
        "matmul_ratio": synchronised["MatMul"] / unsynchronised["MatMul"],
    }


@claim_function()
def thread_limit(
    unlimited_seconds: float, limited_seconds: float, processes: int
) -> dict[str, Any]:
    """What limiting the threads gained."""
    return {"speedup": unlimited_seconds / limited_seconds}


@claim_function()
def memmove(
    array_bytes: float, fresh_seconds: float, touched_seconds: float, page_bytes: float
) -> dict[str, Any]:
    """The extra time of a copy to new memory, and its share for each page if pages were small."""
    pages = array_bytes / page_bytes
    return {
        "time_ratio": fresh_seconds / touched_seconds,
        "extra_seconds": fresh_seconds - touched_seconds,
        "page_count": pages,
        "extra_per_page_seconds": (fresh_seconds - touched_seconds) / pages,
        "fresh_bytes_per_second": 2 * array_bytes / fresh_seconds,
        "touched_bytes_per_second": 2 * array_bytes / touched_seconds,
    }


@claim_function()
def deleted_loop(
    unused: Mapping[str, float], used: Mapping[str, float], operand_bits: int
) -> dict[str, Any]:
    """How much longer each operation took once its result was used."""
    ratios = {f"{name}_ratio": used[name] / unused[name] for name in used}
    return ratios | {"operand_bytes": operand_bits / 8}
