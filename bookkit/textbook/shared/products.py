"""A square product's work and its bound, as `judge` counts them."""

from bookkit.models import costs, roofline


def square_flop(order: int) -> float:
    """2N³, whatever the size of a word."""
    return costs.gemm(order, order, order, word_bytes=1).flop


def square_bound(order: int, word_bytes: float, peak: float, bandwidth: float) -> float:
    """The least time from a cold start."""
    cost = costs.gemm(order, order, order, word_bytes)
    return roofline.time_bound(cost.flop, cost.traffic_bytes, peak, bandwidth)
