from itertools import product

import numpy as np
import pytest

from bookkit.errors import InputError
from bookkit.models import parallel_product as parallel


def operands(m, n, k):
    rng = np.random.default_rng(0)
    return rng.integers(-9, 9, (m, k)), rng.integers(-9, 9, (k, n))


@pytest.mark.parametrize(("dimensions", "words"), [(1, 63 * 64), (2, 14 * 64), (3, 9 * 64)])
def test_each_layout_gives_the_product_and_moves_what_its_formula_says(dimensions, words):
    a, b = operands(64, 64, 64)
    grid = parallel.even_grid(64, dimensions)
    c, received = parallel.simulate(a, b, grid)
    np.testing.assert_array_equal(c, a @ b)
    assert received == parallel.received_words(64, 64, 64, grid) == words


@pytest.mark.parametrize("grid", [(1, 1, 1), (2, 3, 1), (1, 1, 6), (3, 1, 2), (2, 3, 4)])
def test_uneven_grids_and_shapes(grid):
    a, b = operands(12, 36, 24)
    c, received = parallel.simulate(a, b, grid)
    np.testing.assert_array_equal(c, a @ b)
    assert received == parallel.received_words(12, 36, 24, grid)
    own = (a.size + b.size + c.size) / np.prod(grid)
    assert parallel.face_words(12, 36, 24, grid) == received + own


def test_no_grid_beats_the_bound_and_the_cube_meets_it():
    grids = [g for g in product([1, 2, 4, 8, 16, 32, 64], repeat=3) if np.prod(g) == 64]
    least = min(parallel.received_words(64, 64, 64, grid) for grid in grids)
    assert least == pytest.approx(parallel.least_exchanged_words(64, 64))


def test_grids_that_do_not_fit_are_refused():
    a, b = operands(4, 4, 6)
    with pytest.raises(InputError, match="even 3D"):
        parallel.even_grid(16, 3)
    for grid in ((2, 2, 4), (1, 1)):
        with pytest.raises(InputError, match="does not divide"):
            parallel.simulate(a, b, grid)
    with pytest.raises(InputError, match="cannot be multiplied"):
        parallel.simulate(a, a, (1, 1, 1))
