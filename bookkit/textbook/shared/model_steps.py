"""A model's step as `judge` counts it, and what follows from it over a batch."""

from typing import Any, cast

from bookkit.judge.options import OPTIONS
from bookkit.models import roofline
from bookkit.workloads.language_models import Step, describe


def step_of(model: Any, phase: str = "decode", **options: Any) -> Step:
    """One step. The options are `judge`'s, and are read as it reads them."""
    stated = {name: _read(name, value) for name, value in {"phase": phase, **options}.items()}
    return cast("Step", describe(model=model, **stated).detail)


def _read(name: str, value: Any) -> Any:
    """A number that is already right stays the same object, which a formula's trace follows."""
    read = None if value is None else OPTIONS[name].read(value, name)
    return value if read == value and isinstance(value, type(read)) else read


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
