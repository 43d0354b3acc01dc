"""Claim functions for the inside of a GPU kernel."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

from bookkit.models import costs, roofline
from bookkit.registry import claim_function
from bookkit.registry.series import median_rate, named, quartile_times
from bookkit.textbook.gpu_kernels import sm
from bookkit.textbook.shared import waves


def _sm(*limits: float) -> sm.SM:
    return sm.SM(*map(round, limits))


@claim_function()
def limits(
    registers: int, warps: int, blocks: int, shared_bytes: float, reserved_bytes: float
) -> dict[str, float]:
    """An SM's units of allocation and access, and a thread's registers when it is full."""
    return {
        "warp_threads": sm.WARP,
        "register_unit_count": sm.REGISTER_UNIT,
        "partition_register_count": registers // sm.PARTITIONS,
        "full_register_count": registers // (warps * sm.WARP),
        "word_bytes": sm.WORD_BYTES,
        "sector_bytes": sm.SECTOR_BYTES,
        "bank_count": sm.BANKS,
    }


@claim_function()
def in_flight(
    bandwidth: float, latency_seconds: float, sm_count: int, widths: Mapping[str, float]
) -> dict[str, Any]:
    """What an SM must keep in flight by Little's law, in bytes and in loads by whole warps."""
    needed = bandwidth * latency_seconds / sm_count
    loads = {name: {"load_count": ceil(needed / (sm.WARP * w))} for name, w in widths.items()}
    return {"sm_bytes": needed, **loads}


@claim_function()
def fitting(
    thread_registers: int,
    block_threads: Mapping[str, int],
    registers: int,
    warps: int,
    blocks: int,
    reported: Mapping[str, int] | None = None,
) -> dict[str, Any]:
    """The blocks that fit on an SM, for a kernel that uses no shared memory."""
    chip = _sm(registers, warps, blocks, 0, 0)
    result: dict[str, Any] = {
        "warp_register_count": sm.warp_registers(thread_registers),
        "warp_count": sm.warps_by_registers(registers, thread_registers),
    }
    for name, threads in block_threads.items():
        plain = registers // (threads * thread_registers)
        result[name] = {
            "block_count": chip.resident_blocks(threads, thread_registers),
            "occupancy_fraction": chip.occupancy(threads, thread_registers),
            "unrounded_count": plain,
            "unrounded_fraction": plain * threads / (sm.WARP * warps),
        }
        if reported:
            result[name]["reported_count"] = reported[name]
    return result


@claim_function()
def compiled(
    run: Mapping[str, Any],
    registers: int,
    warps: int,
    blocks: int,
    shared_bytes: float,
    reserved_bytes: float,
) -> dict[str, Any]:
    """The compiler's counts for each kernel, and the occupancy that follows from them."""
    counts = run["counts"]
    chip, threads = (
        _sm(registers, warps, blocks, shared_bytes, reserved_bytes),
        counts["block_threads"],
    )
    result = {"compiler": counts["compiler"], "block_threads": threads}
    for name, used in counts["kernels"].items():
        side = int(name.rpartition("_")[2])
        needs = threads, used["registers"], used["shared_bytes"]
        result[name] = {
            "sum_count": side * side,
            "register_count": used["registers"],
            "shared_bytes": used["shared_bytes"],
            "stack_bytes": used["stack_bytes"],
            "occupancy_fraction": chip.occupancy(*needs),
            "operand_fraction": sm.operand_share(side, side),
        }
    return result


@claim_function()
def accesses(strides: Sequence[int], order: int) -> dict[str, Any]:
    """Sectors and bank passes of one warp's load, by stride; and of a step of two products."""
    by_stride = {}
    for stride in strides:
        count = sm.sectors(sm.strided(stride))
        by_stride[str(stride)] = {
            "stride_count": stride,
            "sector_count": count,
            "used_fraction": sm.WARP * sm.WORD_BYTES / (count * sm.SECTOR_BYTES),
            "pass_count": sm.bank_passes(sm.strided(stride)),
        }
    down, along = (sm.sectors(sm.strided(step)) + sm.sectors(sm.strided(0)) for step in (order, 1))
    return {
        "by_stride": by_stride,
        "naive_count": down,
        "coalesced_count": along,
        "sector_ratio": down / along,
    }


@claim_function()
def ladder(
    order: int,
    rates: Mapping[str, float],
    patches: Mapping[str, Sequence[int]],
    peak: float,
    bandwidth: float,
) -> dict[str, Any]:
    """Each published kernel's share of the peak, beside the share that its operands allow."""
    cost = costs.gemm(order, order, order, sm.WORD_BYTES)
    result: dict[str, Any] = {
        "bound_seconds": roofline.time_bound(cost.flop, cost.traffic_bytes, peak, bandwidth),
        "coalescing_speedup": rates["coalesced"] / rates["naive"],
    }
    for name, rate in rates.items():
        result[name] = {"seconds": cost.flop / rate, "fraction_of_peak": rate / peak}
        if name in patches:
            result[name]["operand_fraction"] = sm.operand_share(*patches[name])
            result[name]["sum_count"] = patches[name][0] * patches[name][1]
    return result


@claim_function()
def wave_step(
    rows: int, columns: Mapping[str, int], tile: Sequence[int], sm_count: int
) -> dict[str, Any]:
    """Tiles and waves of two products that differ in their columns."""
    result: dict[str, Any] = {
        name: {
            "tile_count": waves.tile_count(rows, n, tile),
            "wave_count": waves.wave_count(rows, n, tile, sm_count),
            "useful_fraction": waves.useful_share(rows, n, tile, sm_count),
        }
        for name, n in columns.items()
    }
    return result | {"extra_work_fraction": columns["after"] / columns["before"] - 1}


@claim_function()
def sweep_in_waves(
    run: Mapping[str, Any], tiles: Mapping[str, Sequence[int]], sm_count: int, peak: float
) -> dict[str, Any]:
    """FP32 products' times, beside the least time that each supposed tile would allow."""
    result = {}
    for name, series in named(run, "matmul_fp32_").items():
        n, times = int(name), quartile_times(series)
        bound = roofline.compute_time(series["parameters"]["flop"], peak)
        point: dict[str, Any] = times | {
            "order": n,
            "bound_seconds": bound,
            "fraction_of_peak": median_rate(series, "flop") / peak,
        }
        for size, tile in tiles.items():
            least = waves.seconds(n, n, n, tile, sm_count, peak)
            point[size] = {
                "tile_count": waves.tile_count(n, n, tile),
                "useful_fraction": waves.useful_share(n, n, tile, sm_count),
                "least_seconds": least,
                "gap_fraction": (least - bound) / (times["median_seconds"] - bound),
            }
        result[name] = point
    return {"by_order": result}
