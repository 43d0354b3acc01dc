"""Claim functions of the chapter on language models."""

from collections.abc import Mapping
from typing import Any

from bookkit.models import roofline
from bookkit.registry import claim_function, series
from bookkit.textbook.language_models.speculation import round_speedup, tokens_a_round
from bookkit.textbook.shared.model_steps import (
    cache_batch,
    cache_bytes,
    least_seconds,
    shares_of_peak,
    step_of,
    traffic,
)
from bookkit.workloads.language_models import Step

UNITS = {"*tokens_per_second": "token/s", "*batch": "", "context": ""}
SMALL_MODEL = "smollm2-135m"
_IN_FP32 = {"dtype": "fp32", "kv_dtype": "fp32"}


@claim_function(units=UNITS)
def shapes(models: Mapping[str, str]) -> dict[str, Any]:
    """Each model's parameters, those that a token uses, and its cache for a token at 16 bits."""
    found = {name: step_of(model, context=1, dtype="bf16") for name, model in models.items()}
    return {
        name: {
            "parameter_count": round(step.model.parameters or 0),
            "active_count": round(step.model.active),
            "token_bytes": cache_bytes(step),
            "attention_intensity": roofline.intensity(step.attention_flop, cache_bytes(step)),
        }
        for name, step in found.items()
    }


@claim_function(units=UNITS)
def serving(
    model: str,
    contexts: Mapping[str, int],
    largest_batch: int,
    peak: float,
    bandwidth: float,
    capacity: float,
) -> dict[str, Any]:
    """The bound on decoding at each context, over batches that double while they fit."""
    ridge, bare = roofline.ridge(peak, bandwidth), step_of(model)
    result: dict[str, Any] = {
        "peak_flop_per_second": peak,
        "bandwidth_bytes_per_second": bandwidth,
        "ridge": ridge,
        "weights_bytes": bare.read_weights,
        "single_intensity": roofline.intensity(bare.flop, bare.read_weights),
        "ridge_batch": ridge * bare.read_weights / bare.flop,
        "arithmetic_tokens_per_second": peak / bare.flop,
    }
    for name, context in contexts.items():
        one = step_of(model, context=context)
        room = int((capacity - (one.all_weights or 0)) / cache_bytes(one))
        top = min(room, largest_batch)
        batches = [*(2**power for power in range((top - 1).bit_length())), top]
        times = [
            least_seconds(step_of(model, context=context, batch=batch), peak, bandwidth)
            for batch in batches
        ]
        result[name] = {
            "context": context,
            "cache_bytes": cache_bytes(one),
            "cache_batch": cache_batch(one),
            "room_batch": room,
            "endless_intensity": roofline.intensity(one.flop, cache_bytes(one)),
            "endless_tokens_per_second": bandwidth / cache_bytes(one),
            "single_step_seconds": times[0],
            "full_step_seconds": times[-1],
            "single_tokens_per_second": 1 / times[0],
            "total_tokens_per_second": top / times[-1],
            "each_tokens_per_second": 1 / times[-1],
            "curve": {
                "batch": batches,
                "tokens_per_second": [b / time for b, time in zip(batches, times, strict=True)],
            },
        }
    return result


@claim_function(units=UNITS)
def library_counts(run: Mapping[str, Any]) -> dict[str, Any]:
    """What the library counted for one prompt, beside what the model's shape gives."""
    seen = run["series"]["prefill"]["parameters"]
    step = step_of(SMALL_MODEL, "prefill", context=seen["context"], **_IN_FP32)
    return {
        "context": seen["context"],
        "library": {
            "parameter_count": seen["counted_parameters"],
            "work_flop": seen["counted_flop"],
            "cache_bytes": seen["counted_cache_bytes"],
        },
        "shape": {
            "parameter_count": round(step.model.parameters or 0),
            "work_flop": step.usual_flop,
            "cache_bytes": cache_bytes(step),
        },
    }


@claim_function(units=UNITS)
def sweep(run: Mapping[str, Any]) -> dict[str, Any]:
    """Each timed step against its bound, under the roofs of the same rounds."""
    peak = series.median_rate(run["series"]["roof_fma"], "flop")
    bandwidth = series.median_rate(run["series"]["roof_load"], "bytes")

    def step_for(timed: series.Series, phase: str = "decode") -> Step:
        shape = {key: timed["parameters"].get(key) for key in ("batch", "context")}
        return step_of(SMALL_MODEL, phase, **shape, **_IN_FP32)

    def judged(timed: series.Series, phase: str = "decode") -> dict[str, float]:
        step, seconds = step_for(timed, phase), series.median_seconds(timed)
        bound = least_seconds(step, peak, bandwidth)
        return series.quartile_times(timed) | {
            "batch": step.batch,
            "context": step.context or 0,
            "bound_seconds": bound,
            "fraction_of_bound": bound / seconds,
            "tokens_per_second": step.tokens / seconds,
        }

    result: dict[str, Any] = {
        group: {batch: judged(timed) for batch, timed in series.named(run, f"{group}_").items()}
        for group in ("short", "long", "in_place", "products")
    }
    one, ridge = step_for(run["series"]["long_1"]), roofline.ridge(peak, bandwidth)
    prefill = judged(run["series"]["prefill"], "prefill")
    single, many = result["short"]["1"], result["short"]["16"]
    return result | {
        "prefill": prefill,
        "round_count": len(run["series"]["prefill"]["samples"]),
        "peak_flop_per_second": peak,
        "bandwidth_bytes_per_second": bandwidth,
        "weights_bytes": one.read_weights,
        "cache_bytes": cache_bytes(one),
        "cache_read_seconds": roofline.memory_time(cache_bytes(one), bandwidth),
        "cache_batch": cache_batch(one),
        "ridge_batch": ridge * one.read_weights / one.weight_flop,
        "prefill_ratio": prefill["tokens_per_second"] / single["tokens_per_second"],
        "context_ratio": result["long"]["16"]["median_seconds"] / many["median_seconds"],
        "bound_context_ratio": result["long"]["16"]["bound_seconds"] / many["bound_seconds"],
        "each_cache_seconds": {
            group: (result[group]["16"]["median_seconds"] - many["median_seconds"]) / many["batch"]
            for group in ("long", "in_place")
        },
    }


def _one_stream(model: str, weights: str, rate: float, bandwidth: float) -> dict[str, float]:
    read = step_of(model, weights=weights).read_weights
    return {
        "tokens_per_second": rate,
        "weights_bytes": read,
        "bound_tokens_per_second": bandwidth / read,
        "fraction_of_bound": rate * read / bandwidth,
    }


@claim_function(units=UNITS)
def cards(
    model: str,
    decoding: Mapping[str, float],
    quantised: Mapping[str, float],
    prefill: Mapping[str, float],
    context: int,
    old_peak: float,
    new_peak: float,
    **bandwidths: float,
) -> dict[str, Any]:
    """One program on several GPUs, at 16 bits and quantised, against the read of its weights."""
    result: dict[str, Any] = {
        name: {
            "full": _one_stream(model, "fp16", rate, bandwidths[f"{name}_bandwidth"]),
            "narrow": _one_stream(
                model, "q4_k_m", quantised[name], bandwidths[f"{name}_bandwidth"]
            ),
            "quantised_speedup": quantised[name] / rate,
        }
        for name, rate in decoding.items()
    }
    prompt, narrow = step_of(model, "prefill", context=context), step_of(model, weights="q4_k_m")
    return result | {
        "peak_ratio": new_peak / old_peak,
        "bandwidth_ratio": bandwidths["new_bandwidth"] / bandwidths["old_bandwidth"],
        "decoding_speedup": decoding["new"] / decoding["old"],
        "prefill_speedup": prefill["new"] / prefill["old"],
        "decoding_fraction_of_peak": decoding["new"] * step_of(model).flop / new_peak,
        "prefill_intensity": roofline.intensity(prompt.flop, traffic(prompt)),
        "new_ridge": roofline.ridge(new_peak, bandwidths["new_bandwidth"]),
        "narrow_bytes": narrow.weights.bits / 8,
        "size_ratio": step_of(model).read_weights / narrow.read_weights,
    }


@claim_function(units=UNITS)
def compiled(
    model: str, rates: Mapping[str, float], speculation: Mapping[str, float], **bandwidths: float
) -> dict[str, Any]:
    """One stream on each device at 16 bits, and what a draft model gained on another model."""
    result = {
        name: _one_stream(model, "bf16", rate, bandwidths[f"{name}_bandwidth"])
        for name, rate in rates.items()
    }
    return {**result, "draft_speedup": speculation["drafted"] / speculation["plain"]}


@claim_function(units=UNITS)
def experts(
    models: Mapping[str, str], context: int, bandwidth: float, **rates: Mapping[str, float]
) -> dict[str, Any]:
    """Rates by batch, against the traffic if tokens choose the same experts, or at random."""
    result: dict[str, Any] = {}
    for name, by_batch in rates.items():
        rows = {}
        for batch, rate in by_batch.items():
            step = step_of(models[name], weights="q8_0", context=context, batch=int(batch))
            spread = step.expected_read_weights + cache_bytes(step)
            rows[batch] = {
                "batch": step.batch,
                "tokens_per_second": rate,
                "random_weights_bytes": step.expected_read_weights,
                "bound_tokens_per_second": step.batch * bandwidth / traffic(step),
                "random_tokens_per_second": step.batch * bandwidth / spread,
            }
        first, *_, last = by_batch.values()
        result[name] = {"by_size": rows, "batching_speedup": last / first}
    return result


@claim_function(units=UNITS)
def speculation(acceptance: float, drafted: int, draft_cost: float) -> dict[str, float]:
    """A round's tokens, over its time in steps of the large model."""
    return {
        "token_count": tokens_a_round(acceptance, drafted),
        "round_speedup": round_speedup(acceptance, drafted, draft_cost),
    }


@claim_function(units=UNITS)
def utilisation(
    rates: Mapping[str, float],
    stated: Mapping[str, float],
    parameters: Mapping[str, int],
    contexts: Mapping[str, int],
    layers: int,
    width: int,
    devices: int,
    **peaks: float,
) -> dict[str, Any]:
    """Published training runs, under three counts of attention. A run's name ends in its GPU."""
    result: dict[str, Any] = {}
    for name, rate in rates.items():
        shape = {"layers": layers, "hidden": width, "context": contexts[name]}
        step = step_of(None, "train", parameters=parameters[name], **shape)
        peak = devices * peaks[f"{name.rpartition('_')[2]}_peak"]
        result[name] = {"stated_fraction": stated[name]} | shares_of_peak(step, rate, peak)
    return result | {"newer_speedup": rates["short_h100"] / rates["short_a100"]}
