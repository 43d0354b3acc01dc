"""A model's step as `judge` counts it, and what follows from it over a batch."""

from typing import Any, cast

from bookkit.models import roofline
from bookkit.workloads.language_models import Step, describe


def step_of(model: Any, phase: str = "decode", **options: Any) -> Step:
    """One step. The options are `judge`'s."""
    return cast("Step", describe(model=model, phase=phase, **options).detail)


def cache_bytes(step: Step) -> float:
    return step.kv_cache_bytes or 0


def traffic(step: Step) -> float:
    return step.read_weights + cache_bytes(step)


def least_seconds(step: Step, peak: float, bandwidth: float) -> float:
    return roofline.time_bound(step.flop, traffic(step), peak, bandwidth)


def cache_batch(one: Step) -> float:
    """The batch at which the caches weigh as much as the weights, from one sequence's step."""
    return one.read_weights / cache_bytes(one)


def shares_of_peak(step: Step, tokens_per_second: float, peak: float) -> dict[str, float]:
    """A training run's utilisation, with attention unmasked, masked and left out."""
    share = tokens_per_second / step.tokens / peak
    return {
        "unmasked_fraction": step.usual_flop * share,
        "causal_fraction": step.flop * share,
        "weights_fraction": step.weight_flop * share,
    }
