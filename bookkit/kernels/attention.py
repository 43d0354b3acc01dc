"""One head of attention and its gradient in NumPy: plain, and tile by tile.

Each of q, k and v has one row for each position. There is no mask and no dropout, and the usual
factor of 1/√d is taken to be in q already.
"""

import numpy as np

from bookkit.kernels.checkpointing import Array, blocks

Gradients = tuple[Array, Array, Array]


def plain_forward(q: Array, k: Array, v: Array, room: Array | None = None) -> tuple[Array, Array]:
    """Return the output and the weights, which are built in `room` if it is given."""
    a = np.matmul(q, k.T, out=room)
    a -= a.max(axis=1, keepdims=True)
    np.exp(a, out=a)
    a /= a.sum(axis=1, keepdims=True)
    return a @ v, a


def plain_backward(
    q: Array, k: Array, v: Array, out: Array, a: Array, g: Array, room: Array | None = None
) -> Gradients:
    """Return the gradients of q, k and v, given `g`, that of the output."""
    of_scores = np.matmul(g, v.T, out=room)
    of_scores -= (g * out).sum(axis=1, keepdims=True)
    of_scores *= a
    return of_scores @ k, of_scores.T @ q, a.T @ g


def tiled_forward(q: Array, k: Array, v: Array, b: int) -> tuple[Array, Array]:
    """Return the output, and the log of each row's softmax denominator."""
    out = np.empty_like(v, shape=(len(q), v.shape[1]))
    log_total = np.empty_like(v, shape=(len(q), 1))
    for i in blocks(len(q), b):
        queries = q[i]  # stays in fast memory
        top, total, partial = -np.inf, 0, 0
        for j in blocks(len(k), b):
            tile = queries @ k[j].T
            new_top = np.maximum(top, tile.max(axis=1, keepdims=True))
            tile -= new_top
            np.exp(tile, out=tile)
            rescale = np.exp(top - new_top)
            total = rescale * total + tile.sum(axis=1, keepdims=True)
            partial = rescale * partial + tile @ v[j]
            top = new_top
        out[i], log_total[i] = partial / total, top + np.log(total)
    return out, log_total


def tiled_backward(
    q: Array, k: Array, v: Array, out: Array, log_total: Array, g: Array, b: int
) -> Gradients:
    """Return the gradients of q, k and v, rebuilding each tile of the weights."""
    of_q, of_k, of_v = np.zeros_like(q), np.empty_like(k), np.empty_like(v)
    row_term = (g * out).sum(axis=1, keepdims=True)
    for j in blocks(len(k), b):
        keys, values = k[j], v[j]  # stay in fast memory
        of_keys, of_values = np.zeros_like(keys), np.zeros_like(values)
        for i in blocks(len(q), b):
            queries, g_rows = q[i], g[i]
            tile = queries @ keys.T  # recomputed
            tile -= log_total[i]
            np.exp(tile, out=tile)
            of_values += tile.T @ g_rows
            tile *= g_rows @ values.T - row_term[i]
            of_keys += tile.T @ queries
            of_q[i] += tile @ keys
        of_k[j], of_v[j] = of_keys, of_values
    return of_q, of_k, of_v
