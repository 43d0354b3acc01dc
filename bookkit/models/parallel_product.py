"""The words that processors exchange in a 1D, 2D or 3D matrix product.

A grid (p₁, p₂, p₃) cuts the m × n × k box of multiply-adds into equal bricks, one for each
processor. Each starts with an equal share of A and of B, and ends with an equal share of C.
"""

import math
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bookkit.errors import InputError

Grid = tuple[int, int, int]
Array = NDArray[Any]


class Exchange(NamedTuple):
    """A product, and the words that the busiest processor received to make it."""

    c: Array
    received_words: int


def even_grid(processors: int, dimensions: int) -> Grid:
    """The grid that cuts the first one, two or three directions equally."""
    if dimensions not in (1, 2, 3) or processors < 1:
        raise InputError("A grid has one, two or three dimensions, and at least one processor.")
    side = round(processors ** (1 / dimensions))
    if side**dimensions != processors:
        raise InputError(f"{processors} processors do not make an even {dimensions}D grid.")
    return side, side if dimensions > 1 else 1, side if dimensions > 2 else 1


def received_words(m: int, n: int, k: int, grid: Grid) -> float:
    """What each processor receives: the three faces of its brick, less its own share of each."""
    down, across, deep = grid
    return (m * k * (across - 1) + k * n * (down - 1) + m * n * (deep - 1)) / math.prod(grid)


def face_words(m: int, n: int, k: int, grid: Grid) -> float:
    """The room for the three faces of one brick."""
    down, across, deep = grid
    return (m * k * across + k * n * down + m * n * deep) / math.prod(grid)


def least_exchanged_words(order: int, processors: int) -> float:
    """3N²/p^(2/3) − 3N²/p: what some processor must send or receive, whatever its memory."""
    return 3 * order**2 * (1 / math.cbrt(processors) ** 2 - 1 / processors)


def simulate(a: Array, b: Array, grid: Grid) -> Exchange:
    """Multiply on processors that share no memory, counting every word of every message."""
    if a.ndim != 2 or b.ndim != 2 or a.shape[1] != b.shape[0]:
        raise InputError(f"Matrices of shapes {a.shape} and {b.shape} cannot be multiplied.")
    (m, k), n = a.shape, b.shape[1]
    if len(grid) != 3 or any(
        not 0 < parts <= size or size % parts for size, parts in zip((m, n, k), grid, strict=True)
    ):
        raise InputError(f"The grid {grid} does not divide m, n and k, which are {(m, n, k)}.")
    down, across, deep = grid
    processors = list(product(range(down), range(across), range(deep)))
    received = dict.fromkeys(processors, 0)

    def fetch(me: Grid, owner: Grid, words: Array) -> Array:
        received[me] += words.size if owner != me else 0
        return words

    # A face is dealt out among the processors that need it.
    a_blocks, b_blocks = _blocks(a, down, deep), _blocks(b, deep, across)
    own_a = {(i, j, p): _share(a_blocks[i][p], across, j) for i, j, p in processors}
    own_b = {(i, j, p): _share(b_blocks[p][j], down, i) for i, j, p in processors}

    partial = {}
    for me in processors:
        i, j, p = me
        a_face = np.concatenate([fetch(me, (i, x, p), own_a[i, x, p]) for x in range(across)])
        b_face = np.concatenate([fetch(me, (x, j, p), own_b[x, j, p]) for x in range(down)])
        partial[me] = a_face.reshape(m // down, -1) @ b_face.reshape(-1, n // across)

    own_c = {}
    for me in processors:
        i, j, p = me
        parts = [fetch(me, (i, j, x), _share(partial[i, j, x], deep, p)) for x in range(deep)]
        own_c[me] = np.sum(parts, axis=0)

    def c_block(i: int, j: int) -> Array:
        return np.concatenate([own_c[i, j, p] for p in range(deep)]).reshape(m // down, -1)

    c = np.block([[c_block(i, j) for j in range(across)] for i in range(down)])
    return Exchange(c, max(received.values()))


def _blocks(matrix: Array, rows: int, columns: int) -> list[list[Array]]:
    return [np.hsplit(strip, columns) for strip in np.vsplit(matrix, rows)]


def _share(block: Array, parts: int, index: int) -> Array:
    return block.ravel()[block.size * index // parts : block.size * (index + 1) // parts]
