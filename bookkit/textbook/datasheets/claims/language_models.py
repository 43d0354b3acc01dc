"""Claim functions of the datasheet chapter's language model, counted as `judge` counts it."""

from typing import Any

from bookkit.models import roofline
from bookkit.registry import claim_function
from bookkit.textbook.shared.model_steps import (
    cache_batch,
    cache_bytes,
    least_seconds,
    step_of,
    traffic,
)


@claim_function(units={"*tokens_per_second": "token/s", "cache_batch": ""})
def generating(model: str, context: int, peak: float, bandwidth: float) -> dict[str, Any]:
    """The bounds on a prompt, on decoding one conversation, and on decoding very many."""
    prefill = step_of(model, "prefill", dtype="bf16", context=context)
    step = step_of(model, "decode", dtype="bf16", context=context)
    cache, seconds = cache_bytes(step), least_seconds(step, peak, bandwidth)
    return {
        "ridge": roofline.ridge(peak, bandwidth),
        "weights_bytes": step.read_weights,
        "kv_cache_bytes": cache,
        "prefill_intensity": roofline.intensity(prefill.flop, traffic(prefill)),
        "single": {
            "intensity": roofline.intensity(step.flop, traffic(step)),
            "tokens_per_second": 1 / seconds,
            "fraction_of_peak": step.flop / seconds / peak,
        },
        "cache_batch": int(cache_batch(step)) + 1,
        "endless_batch": {
            "intensity": roofline.intensity(step.flop, cache),
            "tokens_per_second": 1 / roofline.time_bound(step.flop, cache, peak, bandwidth),
        },
    }
