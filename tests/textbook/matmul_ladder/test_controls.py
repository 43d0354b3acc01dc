import numpy as np
import pytest

from bookkit.errors import InputError
from bookkit.textbook.matmul_ladder.controls import (
    CONTROLS,
    STEPS,
    add_chain,
    block_shape,
    prepare,
    prepare_nearby,
    prepare_unbroken,
    repeat_block,
    repeat_tiled,
)


def operands(m, n, k):
    """Small whole numbers, whose products are exact in any order."""
    rng = np.random.default_rng(0)
    a, b = (rng.integers(-4, 5, shape).astype(np.float32) for shape in ((m, k), (k, n)))
    return a, b, np.full((m, n), np.nan, np.float32)


@pytest.mark.parametrize("step", STEPS + CONTROLS)
def test_a_prepared_call_computes_the_product_every_time(step):
    a, b, c = operands(13, 300, 21)
    call = prepare(step, a, b, c, threads=2)
    for _ in range(2):
        c.fill(np.nan)
        call()
        np.testing.assert_array_equal(c, a @ b)


def test_the_complete_file_covers_every_ragged_edge_of_several_tiles():
    a, b, c = operands(7, 333, 811)
    prepare("complete", a, b, c)()
    np.testing.assert_array_equal(c, a @ b)


def test_the_chains_make_every_addition():
    assert add_chain(1000)() == 1000
    a, b, c = operands(5, 6, 7)
    prepare_unbroken(a, b, c)()
    np.testing.assert_array_equal(c.ravel(), np.cumsum(a @ b))


def test_the_repeated_product_is_the_product():
    a, b, c = operands(2, 512, 16)
    repeat_tiled(3, a, b, c)()
    np.testing.assert_array_equal(c, a @ b)


def test_a_lone_block_does_all_its_multiply_adds():
    rows, vectors, lanes = block_shape()
    a, b, c = operands(rows - 1, vectors * lanes, 40)
    repeat_block(2, a, b, c)()
    np.testing.assert_array_equal(c, a @ b)
    repeat_block(2, a, b[:1], c)()
    np.testing.assert_array_equal(c, a.sum(axis=1, keepdims=True) * b[0])


def test_operands_that_native_code_would_overrun_are_refused():
    a, b, c = operands(9, 6, 5)
    with pytest.raises(InputError, match="is not"):
        prepare("naive", a, b, c[:2])
    with pytest.raises(InputError, match="row-major FP32"):
        prepare("naive", np.asfortranarray(a), b, c)
    with pytest.raises(InputError, match="do not make one"):
        repeat_block(1, a, b, c)
    with pytest.raises(InputError, match="Unknown step"):
        prepare("fastest", a, b, c)


def test_the_nearby_control_redirects_only_what_it_is_told_to():
    rows, vectors, lanes = block_shape()
    columns = vectors * lanes
    a, b, c = operands(3 * rows, 2 * columns, 300)

    prepare_nearby(a, b, c, keep_a=False, keep_c=False)()
    np.testing.assert_array_equal(c, a @ b)

    prepare_nearby(a, b, c, keep_a=True, keep_c=False)()
    np.testing.assert_array_equal(c, np.tile(a[:rows] @ b, (3, 1)))

    c.fill(np.nan)
    prepare_nearby(a, b, c, keep_a=False, keep_c=True)()
    np.testing.assert_array_equal(c[:rows, :columns], (a @ b)[-rows:, -columns:])
    assert np.count_nonzero(~np.isnan(c)) == rows * columns
