"""Tiled attention gives the plain result, for the work, room and traffic that the model counts."""

import tracemalloc
from collections import Counter

import numpy as np
import pytest
from scipy.special import softmax

from bookkit.kernels.attention import plain_backward, plain_forward, tiled_backward, tiled_forward
from bookkit.models import costs
from bookkit.textbook.recompute import chain_costs as recompute

TALLY = Counter()


class Watched(np.ndarray):
    """Counts the work of products, and the words that are sliced out of or into it."""

    def __getitem__(self, index):
        part = super().__getitem__(index)
        TALLY["words"] += part.size
        return part

    def __setitem__(self, index, value):
        TALLY["words"] += np.size(value)
        self.view(np.ndarray)[index] = value

    def __array_ufunc__(self, ufunc, method, *inputs, out=None, **options):
        inputs = [x.view(np.ndarray) if isinstance(x, Watched) else x for x in inputs]
        if ufunc is np.matmul:
            TALLY["flop"] += 2 * inputs[0].size * inputs[1].shape[1]
        if out is not None:
            options["out"] = out[0].view(np.ndarray)
        return getattr(ufunc, method)(*inputs, **options).view(Watched)


def arrays(length, dimension):
    return np.random.default_rng(11).standard_normal((4, length, dimension))


def plain(q, k, v, g):
    out, weights = plain_forward(q, k, v)
    return out, *plain_backward(q, k, v, out, weights, g)


def tiled(q, k, v, g, b):
    out, log_total = tiled_forward(q, k, v, b)
    return out, *tiled_backward(q, k, v, out, log_total, g, b)


def test_plain_attention_matches_scipy_and_finite_differences():
    *inputs, g = arrays(9, 4)
    out, *gradients = plain(*inputs, g)

    def attend(q, k, v):
        return softmax(q @ k.T, axis=1) @ v

    np.testing.assert_allclose(out, attend(*inputs))
    step = 1e-6 * np.random.default_rng(1).standard_normal((3, 9, 4))
    change = np.vdot(attend(*(inputs + step)) - attend(*(inputs - step)), g) / 2
    assert np.vdot(gradients, step) == pytest.approx(change, rel=1e-6)


@pytest.mark.parametrize("b", [1, 7, 16, 100])
@pytest.mark.parametrize("scale", [1, 500])
def test_tiles_give_the_plain_result_even_where_exp_would_overflow(b, scale):
    q, k, v, g = arrays(32, 5)
    np.testing.assert_allclose(tiled(scale * q, k, v, g, b), plain(scale * q, k, v, g), atol=1e-8)


@pytest.mark.parametrize(("queries", "keys"), [(3, 32), (32, 3)])
def test_queries_and_keys_may_differ_in_number(queries, keys):
    q, k, v, g = arrays(32, 5)
    inputs = q[:queries], k[:keys], v[:keys], g[:queries]
    for ours, expected in zip(tiled(*inputs, 7), plain(*inputs), strict=True):
        np.testing.assert_allclose(ours, expected, atol=1e-8)


@pytest.mark.parametrize("b", [4, 7, 24])
def test_work_and_traffic_are_as_counted(b):
    length, dimension = 24, 5
    inputs = [array.view(Watched) for array in arrays(length, dimension)]
    TALLY.clear()
    plain(*inputs)
    assert TALLY["flop"] == recompute.plain_attention(length, dimension).flop
    assert TALLY["flop"] == 3 * costs.attention(1, 1, length, dimension, 4).flop
    TALLY.clear()
    tiled(*inputs, b)
    counts = recompute.tiled_attention(length, dimension, b)
    assert TALLY["flop"] == counts.flop
    row_term = 2 * length * dimension + length  # The one step that takes whole arrays.
    assert TALLY["words"] + row_term == counts.moved_words


def test_what_is_stored_is_as_counted_and_tiles_never_hold_a_square():
    length = 512
    q, k, v, g = arrays(length, 4)
    assert plain_forward(q, k, v)[1].size == recompute.plain_attention(length, 4).stored_words
    assert (
        tiled_forward(q, k, v, 64)[1].size == recompute.tiled_attention(length, 4, 64).stored_words
    )
    tracemalloc.start()
    tiled(q, k, v, g, 64)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * length**2 / 5
