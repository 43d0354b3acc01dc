"""Claim functions of chapter 5's exercises: the answers, and where known slips lead."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from bookkit.models import overhead
from bookkit.registry import claim_function
from bookkit.textbook.shared import amortising
from bookkit.textbook.shared.products import square_flop


@claim_function()
def two_transfers(sizes: Sequence[float], seconds: Sequence[float], share: float) -> dict[str, Any]:
    """A link's fixed cost and bandwidth from two transfers, and the size that hides the cost."""
    fixed, bandwidth = amortising.fit_line(sizes, seconds)
    return {
        "bandwidth_bytes_per_second": bandwidth,
        "fixed_seconds": fixed,
        "half_bytes": overhead.work_for_share(fixed, bandwidth, 1 / 2),
        "saturation_bytes": overhead.work_for_share(fixed, bandwidth, share),
        "slips": {"larger_bytes_per_second": sizes[-1] / seconds[-1]},
    }


@claim_function()
def faster_chip(
    fixed: float, plateaus: Mapping[str, float], order: int, share: float
) -> dict[str, Any]:
    """What a higher plateau gains while the fixed cost stays."""
    times = {name: fixed + square_flop(order) / plateau for name, plateau in plateaus.items()}
    return {
        "seconds": times,
        "speedup": times["old"] / times["new"],
        "plateau_ratio": plateaus["new"] / plateaus["old"],
        "saturation_order": {
            name: overhead.order_for_share(fixed, plateau, share)
            for name, plateau in plateaus.items()
        },
        "slips": {"half_order": overhead.order_for_share(fixed, plateaus["new"], 1 / 2)},
    }


@claim_function()
def queue(kernels: int, host: float, device: float, device_speedup: float) -> dict[str, Any]:
    """A step of many short kernels, waited for one by one, queued, and with each side faster."""
    return {
        "waited_seconds": kernels * (host + device),
        "queued_seconds": amortising.queued_time(kernels, host, device),
        "device_seconds": kernels * device,
        "faster_device_seconds": amortising.queued_time(kernels, host, device / device_speedup),
        "merged_seconds": amortising.queued_time(kernels // 2, host, 2 * device),
    }


@claim_function()
def residual_audit(large: Mapping[str, float], small: Mapping[str, float]) -> dict[str, Any]:
    """What removing the fixed cost promises by one residual, and what the smallest call allows."""
    return {
        "promised_fraction": large["residual_seconds"] / large["seconds"],
        "fixed_limit_seconds": small["seconds"],
        "possible_fraction": small["seconds"] / large["seconds"],
    }


@claim_function()
def whole_process(
    counts: Sequence[int], native: Sequence[float], script: Sequence[float]
) -> dict[str, Any]:
    """Two programs' start-up and time for a product, from whole runs with two counts."""
    native_start, native_rate = amortising.fit_line(counts, native)
    script_start, script_rate = amortising.fit_line(counts, script)
    tie = (script_start - native_start) / (1 / native_rate - 1 / script_rate)
    return {
        "claimed_speedup": script[0] / native[0],
        "native": {"startup_seconds": native_start, "product_seconds": 1 / native_rate},
        "script": {"startup_seconds": script_start, "product_seconds": 1 / script_rate},
        "break_even_count": math.ceil(tie),
        "slips": {"averaged_seconds": script[-1] / counts[-1]},
    }
