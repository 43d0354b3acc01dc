"""Claim functions of chapter 11's exercises."""

import math
from typing import Any

from bookkit.models import roofline
from bookkit.registry import claim_function
from bookkit.textbook.recompute import chain_costs


@claim_function()
def fit(layers: int, activation: float) -> dict[str, Any]:
    """The segment length that stores least, what it stores and what it costs."""
    layers = int(layers)
    divisors = [m for m in range(1, layers + 1) if layers % m == 0]
    segment = min(divisors, key=lambda m: chain_costs.stored_activations(layers, m))
    again, stored = (
        count(layers, segment)
        for count in (chain_costs.recomputed_layers, chain_costs.stored_activations)
    )
    return {
        "segment_count": segment,
        "stored_count": stored,
        "recomputed_count": again,
        "plain_bytes": layers * activation,
        "stored_bytes": stored * activation,
        "work_ratio": chain_costs.dense_work_ratio(layers, segment),
        "slips": {
            "checkpoints_only_bytes": layers // segment * activation,
            "whole_segment_bytes": (stored + 1) * activation,
            "forward_only_ratio": 1 + again / layers,
            "whole_pass_ratio": 4 / 3,
        },
    }


@claim_function()
def price(
    peak: float,
    bandwidth: float,
    word: float,
    work: float,
    traffic: float,
    values: float,
    cost: float,
) -> dict[str, Any]:
    """The most that a value may cost to recompute, and one kernel before and after."""
    ridge = roofline.ridge(peak, bandwidth)
    new_work, new_traffic = work + values * cost, traffic - 2 * word * values
    return {
        "break_even_flop": 2 * word * ridge,
        "new_work_flop": new_work,
        "new_traffic_bytes": new_traffic,
        "old_bound_seconds": roofline.time_bound(work, traffic, peak, bandwidth),
        "new_bound_seconds": roofline.time_bound(new_work, new_traffic, peak, bandwidth),
        "memory_seconds": roofline.memory_time(new_traffic, bandwidth),
        "slips": {
            "one_way_flop": word * ridge,
            "one_way_seconds": roofline.time_bound(
                new_work, traffic - word * values, peak, bandwidth
            ),
        },
    }


@claim_function()
def long_context(length: int, dimension: int, block: int, word: float) -> dict[str, Any]:
    """What plain and tiled attention store and move for one long head."""
    shape = int(length), int(dimension)
    plain, tiled = (
        chain_costs.plain_attention(*shape),
        chain_costs.tiled_attention(*shape, int(block)),
    )
    return {
        "weights_bytes": word * plain.stored_words,
        "stored_ratio": plain.stored_words / tiled.stored_words,
        "plain_traffic_bytes": word * plain.moved_words,
        "tiled_traffic_bytes": word * tiled.moved_words,
        "traffic_ratio": plain.moved_words / tiled.moved_words,
    }


@claim_function()
def reversal(length: int, most_states: int, most_steps: int) -> dict[str, Any]:
    """What reversing a chain by bisection needs, for a length that is a power of two."""
    levels = round(math.log2(length))
    return {
        "level_count": levels,
        "step_count": length // 2 * levels,
        "one_level_count": chain_costs.stored_activations(int(length), math.isqrt(int(length))),
        "spare_state_count": most_states - (levels + 1),
        "spare_step_count": most_steps - length // 2 * levels,
    }


@claim_function()
def bug_report(
    layers: int, segment: int, stored: float, before: float, after: float
) -> dict[str, Any]:
    """What checkpointing should do to a step's storage and time, beside what was reported."""
    layers, segment = int(layers), int(segment)
    count = chain_costs.stored_activations(layers, segment)
    ratio = chain_costs.dense_work_ratio(layers, segment)
    return {
        "stored_count": count,
        "stored_bytes": stored * count / layers,
        "work_ratio": ratio,
        "expected_seconds": before * ratio,
        "reported_ratio": after / before,
        "slips": {"follows_storage_seconds": before * count / layers},
    }
