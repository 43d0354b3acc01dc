"""The answers to chapter 15's exercises, and their usual slips."""

from typing import Any

from bookkit.registry import claim_function
from bookkit.textbook.shared.model_steps import (
    cache_bytes,
    least_seconds,
    shares_of_peak,
    step_of,
    traffic,
)

UNITS = {"*tokens_per_second": "token/s", "*batch": ""}


@claim_function(units=UNITS)
def cache(
    layers: int, heads: int, kv_heads: int, dimension: int, word_bytes: int, context: int, room: int
) -> dict[str, Any]:
    """A sequence's cache, and how many fit."""
    one = 2 * layers * kv_heads * dimension * word_bytes * context
    return {
        "token_bytes": one / context,
        "cache_bytes": one,
        "room_batch": int(room // one),
        "slips": {"keys_only_bytes": one / 2, "query_heads_bytes": one * heads / kv_heads},
    }


@claim_function(units=UNITS)
def laptop(parameters: int, block: int, block_bytes: int, bandwidth: float) -> dict[str, Any]:
    """One stream from weights in blocks of four-bit values."""
    read = parameters * block_bytes / block
    return {
        "weights_bytes": read,
        "tokens_per_second": bandwidth / read,
        "slips": {"no_scales_tokens_per_second": bandwidth / (parameters / 2)},
    }


@claim_function(units=UNITS)
def server(model: str, batch: int, context: int, peak: float, bandwidth: float) -> dict[str, Any]:
    """A batch's bound, in total and for each sequence, and with its cache in FP8."""
    one, step = (step_of(model, batch=size, context=context) for size in (1, batch))
    narrow = step_of(model, batch=batch, context=context, kv_dtype="fp8")
    seconds = least_seconds(step, peak, bandwidth)
    return {
        "weights_bytes": step.read_weights,
        "cache_bytes": cache_bytes(one),
        "traffic_bytes": traffic(step),
        "step_seconds": seconds,
        "total_tokens_per_second": batch / seconds,
        "narrow_cache_speedup": seconds / least_seconds(narrow, peak, bandwidth),
        "slips": {
            "each_tokens_per_second": 1 / seconds,
            "no_cache_tokens_per_second": batch * bandwidth / step.read_weights,
            "one_cache_tokens_per_second": batch * bandwidth / traffic(one),
        },
    }


@claim_function(units=UNITS)
def training(
    parameters: int, layers: int, width: int, context: int, rate: float, devices: int, peak: float
) -> dict[str, Any]:
    """A run's MFU in PaLM's convention, and under the other counts."""
    step = step_of(
        None, "train", parameters=parameters, layers=layers, hidden=width, context=context
    )
    shares = shares_of_peak(step, rate, devices * peak)
    return {"token_flop": step.usual_flop / step.tokens} | shares


@claim_function(units=UNITS)
def brochure(
    parameters: int, word_bytes: int, prompt: int, answer: int, seconds: float, bandwidth: float
) -> dict[str, Any]:
    """A rate that counts the prompt's tokens with the answer's."""
    return {
        "advertised_tokens_per_second": (prompt + answer) / seconds,
        "generated_tokens_per_second": answer / seconds,
        "bound_tokens_per_second": bandwidth / (parameters * word_bytes),
    }
