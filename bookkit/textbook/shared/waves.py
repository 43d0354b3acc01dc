"""A product's tiles, dealt out to the SMs in waves."""

from collections.abc import Sequence
from math import ceil

from bookkit.models import costs, roofline


def tile_count(m: int, n: int, tile: Sequence[int]) -> int:
    return ceil(m / tile[0]) * ceil(n / tile[1])


def wave_count(m: int, n: int, tile: Sequence[int], sms: int) -> int:
    return ceil(tile_count(m, n, tile) / sms)


def useful_share(m: int, n: int, tile: Sequence[int], sms: int) -> float:
    """The result's size over the size that its waves could have covered."""
    return m * n / (wave_count(m, n, tile, sms) * sms * tile[0] * tile[1])


def seconds(m: int, n: int, k: int, tile: Sequence[int], sms: int, rate: float) -> float:
    """The time if each tile is one SM's job, and an SM works at its share of `rate`."""
    work = costs.gemm(m, n, k, word_bytes=1).flop
    return roofline.compute_time(work, rate) / useful_share(m, n, tile, sms)
