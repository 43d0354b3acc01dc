"""The ladder's steps and their controls as bare calls, which allocate and check nothing."""

import ctypes
from collections.abc import Callable
from ctypes import c_float, c_int, c_long, c_void_p
from functools import cache, partial
from pathlib import Path

from bookkit.errors import InputError
from bookkit.kernels import pool
from bookkit.kernels.loader import load
from bookkit.kernels.product import FP32, Matrix

Call = Callable[[], object]

STEPS = ("naive", "reordered", "tiled", "registers", "packed", "threaded")
CONTROLS = ("scalar", "complete")
_SOURCE = Path(__file__).with_name("ladder_controls.c")


class _Product(ctypes.Structure):
    _fields_ = (
        *((name, c_long) for name in "mnk"),
        *((name, c_void_p) for name in "abc"),
        *((name, c_long) for name in ("taken", "failed")),
    )


@cache
def block_shape() -> tuple[int, int, int]:
    """The register block on this CPU: its rows, its vectors, and the lanes of a vector."""
    library = load(_SOURCE)
    rows, vectors, lanes = (
        c_int.in_dll(library, f"block_{name}").value for name in ("rows", "vectors", "lanes")
    )
    return rows, vectors, lanes


def tile_shape() -> tuple[int, int]:
    """The depth and width of the tile of B on this CPU, for the steps that do not pack it."""
    depth, width = (c_int.in_dll(load(_SOURCE), f"tile_{side}") for side in ("depth", "width"))
    return depth.value, width.value


def prepare(step: str, a: Matrix, b: Matrix, c: Matrix, threads: int = 1, **defines: int) -> Call:
    """A call that sets `c` to `a @ b` by a step or a control. `defines` go to the compiler."""
    if step not in STEPS + CONTROLS:
        raise InputError(f"Unknown step {step!r}. Choose from {', '.join(STEPS + CONTROLS)}.")
    arguments = _arguments(a, b, c)
    if step == "scalar":
        return partial(load(_SOURCE)[step], *arguments)
    library = load(f"matmul_{step}", **defines)
    if step == "threaded":
        return lambda: pool.run(library.multiply_share, _Product(*arguments), threads)
    return partial(library["matmul"], *arguments)


def prepare_nearby(a: Matrix, b: Matrix, c: Matrix, *, keep_a: bool, keep_c: bool) -> Call:
    """The packed step, with every block reading the start of A or writing the start of C.

    The arithmetic is the same, but a kept operand stays in the cache, and `c` is not the product.
    """
    return partial(
        load(Path(__file__).with_name("ladder_nearby.c")).nearby,
        keep_a,
        keep_c,
        *_arguments(a, b, c),
    )


def add_chain(steps: int) -> Call:
    """A call that adds one to a sum `steps` times, each addition waiting for the last."""
    function = load(_SOURCE)["add_chain"]
    function.restype = c_float
    return partial(function, c_long(steps), c_float(1))


def prepare_unbroken(a: Matrix, b: Matrix, c: Matrix) -> Call:
    """The naive step as a single chain: `c` gets the running total of the product's entries."""
    return partial(load(_SOURCE).unbroken, *_arguments(a, b, c))


def repeat_tiled(repeats: int, a: Matrix, b: Matrix, c: Matrix) -> Call:
    """A call that runs the tiled step `repeats` times without returning to Python."""
    repeat = load(_SOURCE).repeat_product
    return partial(repeat, load("matmul_tiled").matmul, c_long(repeats), *_arguments(a, b, c))


def repeat_block(repeats: int, a: Matrix, b: Matrix, c: Matrix) -> Call:
    """A call that sums the block `c`, `repeats` times. A `b` of one row stands for all its rows."""
    _require_plain(a, b, c)
    most_rows, most_vectors, lanes = block_shape()
    (rows, depth), width = a.shape, b.shape[1]
    fits = rows <= most_rows and width <= most_vectors * lanes and width % lanes == 0
    if not fits or len(b) not in (1, depth) or c.shape != (rows, width):
        raise InputError(
            f"A block has up to {most_rows} rows and {most_vectors} vectors of {lanes} lanes, "
            f"so {a.shape}, {b.shape} and {c.shape} do not make one."
        )
    sizes = map(c_long, (repeats, rows, width // lanes, depth, width if len(b) > 1 else 0))
    return partial(load(_SOURCE).repeat_block, *sizes, *_pointers(a, b, c))


def _arguments(a: Matrix, b: Matrix, c: Matrix) -> list[c_long | c_void_p]:
    _require_plain(a, b, c)
    (m, k), n = a.shape, b.shape[1]
    if b.shape != (k, n) or c.shape != (m, n):
        raise InputError(f"The product of shapes {a.shape} and {b.shape} is not {c.shape}.")
    return [*map(c_long, (m, n, k)), *_pointers(a, b, c)]


def _pointers(*matrices: Matrix) -> list[c_void_p]:
    # Each of these pointers keeps its array alive.
    return [matrix.ctypes.data_as(c_void_p) for matrix in matrices]


def _require_plain(*matrices: Matrix) -> None:
    for matrix in matrices:
        if not (matrix.dtype == FP32 and matrix.ndim == 2 and matrix.size and matrix.flags.carray):
            raise InputError("Each operand must be a writable row-major FP32 matrix, not empty.")
