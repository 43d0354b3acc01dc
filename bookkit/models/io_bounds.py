"""The least traffic that a classical matrix product can have, and the intensity that follows.

A is m × k, B is k × n and C is m × n. "Classical" means that all mnk multiply-adds are done, in
any order: Strassen's algorithm is outside these bounds. Fast memory holds S words, or M bytes.
"""

import math

from bookkit.errors import InputError


def _require_positive(**values: float) -> None:
    for name, value in values.items():
        if not 0 < value < math.inf:
            raise InputError(f"{name} must be a positive, finite number, not {value!r}")


def compulsory_words(m: int, n: int, k: int, *, reads_c: bool = False) -> int:
    """Words moved when A and B are read once and C is written once, and read too if `reads_c`."""
    _require_positive(m=m, n=n, k=k)
    return m * k + k * n + (2 if reads_c else 1) * m * n


def leading_term_words(m: int, n: int, k: int, fast_words: float) -> float:
    """2mnk/√S. It is what the bound tends to for large matrices, and is not itself a bound."""
    _require_positive(m=m, n=n, k=k, fast_words=fast_words)
    return 2 * m * n * k / math.sqrt(fast_words)


def smith_reads_words(m: int, n: int, k: int, fast_words: float) -> float:
    """Smith et al.'s bound on the reads of C := AB + C: 2mnk/√S − 2S, which may be negative."""
    return leading_term_words(m, n, k, fast_words) - 2 * fast_words


def least_traffic_words(
    m: int, n: int, k: int, fast_words: float, *, reads_c: bool = False, cold: bool = True
) -> float:
    """A lower bound on the words read plus the words written, whatever the schedule.

    `reads_c` is true for C := AB + C, and for C = AB through a write-allocate cache. Otherwise
    each running sum starts from zero in fast memory, which saves mn of Smith et al.'s reads.

    `cold` means that fast memory starts empty and that C is written back before the end; the
    result is then never below the compulsory traffic. Without it S words may be there at the
    start and S may stay at the end, so a product that fits need move nothing.
    """
    smith = smith_reads_words(m, n, k, fast_words) - (0 if reads_c else m * n)
    resident = 0 if cold else fast_words
    inputs = compulsory_words(m, n, k, reads_c=reads_c) - m * n
    return float(max(smith, inputs - resident, 0) + max(m * n - resident, 0))


def least_traffic_bytes(
    m: int,
    n: int,
    k: int,
    fast_bytes: float,
    word_bytes: float = 4,
    *,
    reads_c: bool = False,
    cold: bool = True,
) -> float:
    """`least_traffic_words` in bytes, for A, B and C all stored in words of `word_bytes`."""
    _require_positive(fast_bytes=fast_bytes, word_bytes=word_bytes)
    fast_words = fast_bytes / word_bytes
    return word_bytes * least_traffic_words(m, n, k, fast_words, reads_c=reads_c, cold=cold)


def capacity_intensity(fast_bytes: float, word_bytes: float = 4) -> float:
    """√M / w^1.5 FLOP/B, or √M/8 in FP32: where `greatest_intensity` tends as the order grows."""
    _require_positive(fast_bytes=fast_bytes, word_bytes=word_bytes)
    return math.sqrt(fast_bytes / word_bytes) / word_bytes


def greatest_intensity(m: int, n: int, k: int, fast_bytes: float, word_bytes: float = 4) -> float:
    """FLOP/B that no schedule exceeds from a cold start, with the lower-order term kept."""
    return 2 * m * n * k / least_traffic_bytes(m, n, k, fast_bytes, word_bytes)


def crossover_order(fast_words: float) -> float:
    """1.5√S: the order below which the leading term is less than the compulsory traffic."""
    _require_positive(fast_words=fast_words)
    return 1.5 * math.sqrt(fast_words)


def fast_bytes_for_intensity(intensity: float, word_bytes: float = 4) -> float:
    """w³I² bytes: the least fast memory with which a large product can reach `intensity`."""
    _require_positive(intensity=intensity, word_bytes=word_bytes)
    return word_bytes**3 * intensity**2


def phase_constant(loads_per_word: float) -> float:
    """The c in c·mnk/√S that follows from cutting a run into phases of `loads_per_word`·S loads."""
    _require_positive(loads_per_word=loads_per_word)
    return loads_per_word / math.sqrt((1 + loads_per_word) / 3) ** 3


def resident_tile_words(m: int, n: int, k: int, rows: int, columns: int) -> int:
    """The traffic of C = AB when each `rows` × `columns` tile of C is finished in fast memory."""
    _require_positive(m=m, n=n, k=k, rows=rows, columns=columns)
    return m * k * math.ceil(n / columns) + k * n * math.ceil(m / rows) + m * n
