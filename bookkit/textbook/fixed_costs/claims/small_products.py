"""Claim functions that ask what a GPU's time for a small product is made of."""

from collections.abc import Mapping, Sequence
from typing import Any

from bookkit.models import roofline
from bookkit.registry import claim_function
from bookkit.registry.series import named, quartile_times
from bookkit.textbook.shared import waves
from bookkit.textbook.shared.products import square_bound, square_flop


@claim_function()
def queued(run: Mapping[str, Any]) -> dict[str, Any]:
    """The time of a product when calls are queued, by precision and order."""
    result = {}
    for precision in ("fp32", "tf32", "bf16"):
        products = named(run, f"matmul_{precision}_")
        least_work = min(series["parameters"]["flop"] for series in products.values())
        result[precision] = {
            order: quartile_times(series)
            | {
                "order": int(order),
                "work_flop": series["parameters"]["flop"],
                "work_over_smallest_ratio": series["parameters"]["flop"] / least_work,
            }
            for order, series in products.items()
        }
    return result


@claim_function()
def underfilled(order: int, tile: Sequence[int], sm_count: int, peak: float) -> dict[str, Any]:
    """The least time for a product's work, if each tile of the result is one SM's job."""
    return {
        "tile_count": waves.tile_count(order, order, tile),
        "whole_gpu_seconds": roofline.compute_time(square_flop(order), peak),
        "busy_sms_seconds": waves.seconds(order, order, order, tile, sm_count, peak),
    }


@claim_function()
def hidden_kernel(
    order: int, word_bytes: int, peak: float, bandwidth: float, device_seconds: float
) -> dict[str, float]:
    """A square product's bound, and the share of it that its kernel reaches."""
    bound = square_bound(order, word_bytes, peak, bandwidth)
    return {
        "bound_seconds": bound,
        "fraction_of_bound": roofline.fraction_of_bound(bound, device_seconds),
    }
