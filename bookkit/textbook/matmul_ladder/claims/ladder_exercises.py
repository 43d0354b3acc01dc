"""Claim functions for the exercises of chapter 9."""

from collections.abc import Mapping
from typing import Any

from bookkit.models import ladder
from bookkit.registry import claim_function
from bookkit.textbook.shared import peaks
from bookkit.textbook.shared.products import square_flop


@claim_function()
def two_blocks(
    clock: float, lanes: int, pipes: int, loads: int, latency: int, blocks: Mapping[str, list[int]]
) -> dict[str, Any]:
    """Each block's three limits on a supposed core, and the one that binds."""
    result: dict[str, Any] = {}
    for name, (rows, vectors) in blocks.items():
        limits = ladder.block_limits(rows, vectors, peak=pipes, chain=1 / latency, loads=loads)
        rates = {limit: peaks.peak(each, lanes, clock) for limit, each in limits.items()}
        result[name] = {
            "limits_flop_per_second": rates,
            "rate_flop_per_second": min(rates.values()),
            "limit": min(rates, key=rates.__getitem__),
        }
    return result


@claim_function(units={"*_rows": ""})
def packing(rate: float, copy: float, rows: int, share: float, word: int) -> dict[str, float]:
    """What packing costs, counted in rows of A."""
    cost_rows = (word / copy) / (2 / rate)
    return {
        "cost_rows": cost_rows,
        "needed_rows": cost_rows / share,
        "packed_flop_per_second": rate * rows / (rows + cost_rows),
        "one_flop_needed_rows": 2 * cost_rows / share,
        "copy_alone_flop_per_second": rate * rows / cost_rows,
    }


@claim_function(units={"*_rows": ""})
def aliasing(cache: int, ways: int, order: int, width: int, word: int) -> dict[str, float]:
    """How many rows of an unpacked tile a set-associative cache can hold."""
    usable = ladder.usable_cache_bytes(int(cache), ways, word * order, word * width)
    return {
        "way_bytes": cache / ways,
        "stride_bytes": word * order,
        "width_bytes": word * width,
        "usable_bytes": usable,
        "unpacked_rows": usable // (word * width),
        "packed_rows": int(cache) // (word * width),
    }


@claim_function(units={"naive_per_nanosecond": ""})
def tutorial(
    order: int, seconds: float, speedup: float, clock: float, lanes: int, pipes: int
) -> dict[str, float]:
    """A tutorial's rates with a multiply-add counted as two FLOP, against its core's peak."""
    naive, peak = square_flop(order) / seconds, peaks.peak(pipes, lanes, clock)
    return {
        "naive_flop_per_second": naive,
        "naive_per_nanosecond": naive / 2e9,
        "one_flop_naive_flop_per_second": naive / 2,
        "final_flop_per_second": speedup * naive,
        "peak_flop_per_second": peak,
        "peak_fraction": speedup * naive / peak,
        "mixed_conventions_fraction": speedup * naive / 2 / peak,
    }
