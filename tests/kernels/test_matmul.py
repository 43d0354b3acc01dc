import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bookkit.errors import InputError
from bookkit.kernels import matmul
from bookkit.textbook.matmul_ladder.controls import STEPS, prepare

each_step = pytest.mark.parametrize("step", STEPS)


def random(*shape):
    return np.random.default_rng(shape).standard_normal(shape, dtype=np.float32)


def multiply(step, a, b):
    """By a step of chapter 9. Only the last, which is `matmul`, takes empty operands."""
    if step == "threaded" or not (a.size and b.size):
        return matmul(a, b)
    c = np.full((len(a), b.shape[1]), np.nan, np.float32)
    prepare(step, a, b, c)()
    return c


def assert_is_product(c, a, b):
    """Within the bound on any FP32 sum of k products, taken against FP64."""
    a, b = (np.asarray(x).astype(np.float32).astype(np.float64) for x in (a, b))
    assert type(c) is np.ndarray
    assert c.dtype == np.float32
    assert c.shape == (len(a), b.shape[1])
    assert (np.abs(c - a @ b) <= (len(b) + 1) * 2.0**-24 * (np.abs(a) @ np.abs(b))).all()


@each_step
@settings(derandomize=True, deadline=None, max_examples=30)
@given(m=st.integers(0, 40), n=st.integers(0, 200), k=st.integers(0, 70))
@example(m=20, n=531, k=1100)
@example(m=131, n=275, k=1100)
@example(m=1000, n=1, k=1000)
@example(m=0, n=3, k=3)
@example(m=3, n=0, k=3)
@example(m=3, n=3, k=0)
def test_any_shape_agrees_with_fp64(step, m, n, k):
    a, b = random(m, k), random(k, n)
    assert_is_product(multiply(step, a, b), a, b)


@pytest.mark.parametrize(
    "shape", [(257, 300, 130), (2000, 3, 900), (1, 2000, 2000), (200, 700, 1100)]
)
def test_the_thread_count_changes_no_bit(shape):
    m, n, k = shape
    a, b = random(m, k), random(k, n)
    expected = multiply("packed", a, b)
    for threads in (None, 1, 2, 3, np.int64(4), 7, 12):
        assert (matmul(a, b, threads=threads) == expected).all()


def misaligned(x):
    return np.frombuffer(b"\0" + x.tobytes(), x.dtype, offset=1).reshape(x.shape)


LAYOUTS = {
    "transposed": lambda x: x.T,
    "reversed": lambda x: x[::-1, ::-1],
    "strided": lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    "broadcast": lambda x: np.broadcast_to(x[0], x.shape),
    "read-only": lambda x: np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape),
    "misaligned": misaligned,
    "swapped bytes": lambda x: x.astype(x.dtype.newbyteorder()),
    "explicit byte order": lambda x: x.astype(x.dtype.newbyteorder("<")),
    "fp64": lambda x: x.astype(np.float64),
    "fp16": lambda x: x.astype(np.float16),
    "int32": lambda x: (x * 9).astype(np.int32),
    "bool": lambda x: x > 0,
    "list": lambda x: x.tolist(),
    "subclass": lambda x: x.view(np.recarray),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_other_types_and_layouts_are_converted(layout):
    plain = random(33, 33)
    odd = LAYOUTS[layout](plain)
    assert_is_product(matmul(odd, plain), odd, plain)
    assert_is_product(matmul(plain, odd), plain, odd)


@each_step
def test_infinity_and_nan_reach_only_their_own_row_and_column(step):
    a, b = np.ones((9, 5), np.float32), np.ones((5, 21), np.float32)
    a[2, 1], b[3, 20] = np.inf, np.nan
    expected = np.full((9, 21), 5.0)
    expected[2], expected[:, 20] = np.inf, np.nan
    np.testing.assert_array_equal(multiply(step, a, b), expected)


@pytest.mark.parametrize(
    ("a", "message"),
    [
        (random(2, 3), r"\(2, 3\) and \(2, 2\)"),
        (random(2, 0), "columns"),
        (random(2), "two dimensions"),
        (random(2, 2, 2), "two dimensions"),
        (np.float32(2), "two dimensions"),
        (random(2, 2) * 1j, "real numbers"),
        (np.zeros((2, 2), "datetime64[s]"), "real numbers"),
        ([["1", "2"]], "real numbers"),
        (None, "real numbers"),
        ([[1, 2], [3]], "not a matrix"),
        (np.ma.masked_all((2, 2), np.float32), "masked"),
        (np.broadcast_to(np.float32(1), (1 << 58, 2)), "memory"),
    ],
)
def test_what_cannot_be_multiplied_is_refused(a, message):
    with pytest.raises(InputError, match=message):
        matmul(a, random(2, 2))


@pytest.mark.parametrize("k", [0, 1])
def test_a_result_too_large_for_memory_is_refused(k):
    with pytest.raises(InputError, match="memory"):
        matmul(np.zeros((1 << 24, k), np.float32), np.zeros((k, 1 << 24), np.float32))


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2", True, 2**64])
def test_a_bad_thread_count_is_refused(threads):
    with pytest.raises(InputError, match="threads"):
        matmul(random(2, 2), random(2, 2), threads=threads)


def test_no_reference_is_leaked():
    a, wrong = random(100, 100), random(3, 3)
    before = sys.getrefcount(a), sys.getrefcount(wrong)
    c, fresh = matmul(a, a), np.empty(1)
    with pytest.raises(InputError):
        matmul(a, wrong)
    after = sys.getrefcount(a), sys.getrefcount(wrong)
    assert after == before
    assert sys.getrefcount(c) == sys.getrefcount(fresh)


def test_several_python_threads_may_call_at_once():
    def check(order):
        a = random(order, order)
        assert_is_product(expected := matmul(a, a, threads=1), a, a)
        return all((matmul(a, a, threads=1 + i % 3) == expected).all() for i in range(20))

    with ThreadPoolExecutor(4) as callers:
        assert all(callers.map(check, range(120, 128)))
