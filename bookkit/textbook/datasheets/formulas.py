"""What the symbols of the chapter on datasheets stand for."""

from bookkit.book.formulas import Values, at_most, formula
from bookkit.models import costs, language_model, roofline
from bookkit.textbook.shared import peaks
from bookkit.textbook.shared.model_steps import cache_bytes, step_of, traffic

FP32_BYTES, BF16_BYTES = 4, 2


@formula()
def peak(units: int, lanes: int, clock: float) -> Values:
    return {"P": peaks.peak(units, lanes, clock)}


@formula()
def roofs(W: float, Q: float, P: float, B: float) -> Values:
    return {
        "I": roofline.intensity(W, Q),
        "I_star": roofline.ridge(P, B),
        "bound": roofline.time_bound(W, Q, P, B),
        "compute_time": roofline.compute_time(W, P),
        "memory_time": roofline.memory_time(Q, B),
    }


@formula()
def product(N: int, w: int) -> Values:
    cost = costs.gemm(N, N, N, w)
    return {"W": cost.flop, "Q": cost.traffic_bytes}


def _square(order: int, ridge: float, word_bytes: int) -> Values:
    intensity = costs.square_gemm_intensity(order, word_bytes)
    return {
        **product(order, word_bytes),
        "I": intensity,
        "N_star": costs.ridge_order(ridge, word_bytes),
    }


@formula()
def fp32_product(N: int, I_star: float) -> Values:
    return _square(N, I_star, FP32_BYTES)


@formula()
def bf16_product(N: int, I_star: float) -> Values:
    return _square(N, I_star, BF16_BYTES)


@formula(I=(0.1, 1), P=(10, 20), B=(1, 5))
def left_of_ridge(I: float, P: float, B: float) -> Values:
    ceiling = roofline.ceiling(I, P, B)
    return {"I_star": roofline.ridge(P, B), "ceiling": ceiling, "share": ceiling / P}


@formula()
def training(n: float, tokens_a_second: float, P: float) -> Values:
    return {
        "MFU": language_model.training_rate(n, tokens_a_second) / P,
        "forward": language_model.forward_flop(n, 1),
        "trained": language_model.training_rate(n, 1),
    }


@formula(P=(0.1, 1), B=(100, 1000))
def weights_only(n: float, w: int, b: int, P: float, B: float) -> Values:
    """Decoding with no KV cache, on a machine whose arithmetic binds it."""
    return {
        "W": language_model.forward_flop(n, b),
        "Q": n * w,
        "most": language_model.decoding_rate(n, w, b, P, B),
    }


@formula(context=(100, 4000), B=(1e11, 1e12))
def decoding(b: int, context: int, B: float) -> Values:
    """A real model's step as `judge` counts it, where the traffic binds."""
    one, many = (step_of("llama-2-7b", batch=batch, context=context) for batch in (1, b))
    return {
        "n": one.model.active,
        "w": BF16_BYTES,
        "c": cache_bytes(one),
        "Q": traffic(many),
        "tokens_a_second": at_most(many.tokens / roofline.memory_time(traffic(many), B)),
        "endless_batch": 1 / roofline.memory_time(cache_bytes(one), B),
    }
