"""One product with register tiles of equal area and different shapes, and its roofs (chapter 4)."""

import numpy as np

from bookkit.kernels import roofs
from bookkit.kernels.buffers import allocate
from bookkit.measure import Case, Run
from bookkit.measure.native import kernel_case, note_compiler
from bookkit.textbook.io_bounds import register_tiles
from bookkit.textbook.io_bounds.register_tiles import Floats

TRAFFIC_BOUNDARY = (
    "Between the vector registers and everything below them. For a product, the panels of A and B "
    "that each tile reads; C is left out. For a roof, the bytes that its loads ask for"
)
M, N = 64, 256
# Short enough for a slab of A and B to stay in L2, and no power of two, to avoid conflict misses.
SLAB = 250
REPETITIONS = 15


def measure(run: Run) -> None:
    note_compiler(run)
    k = run.choose(full=125_000, quick=500)
    operand_bytes = 4 * k * (M + N)
    run.needs_memory(3 * operand_bytes)
    # Every shape reads the same random numbers as its own panels, so that all can share rounds.
    a, b = _random(run, M * k), _random(run, N * k)
    shapes = register_tiles.tile_shapes()
    cases = {}
    for rows, columns in run.choose(full=shapes, quick=shapes[-1:]):
        panels = a.reshape(-1, k, rows), b.reshape(-1, k, columns)
        for name, slab in (("streamed", k), ("slabs", SLAB)):
            about = {"m": M, "n": N, "k": k, "rows": rows, "columns": columns, "slab": slab}
            cases[f"{name}_{rows}x{columns}"] = Case(
                register_tiles.prepare(*panels, slab),
                flop=2 * M * N * k,
                bytes=4 * k * (rows + columns) * (M // rows) * (N // columns),
                parameters={
                    **about,
                    "register_bytes": register_tiles.register_bytes(),
                    "threads": 1,
                },
                warmup_calls=1,
            )
    cases["roof_fma"] = kernel_case(roofs.fma("fp32"), run.choose(full=2048, quick=16))
    for level, size in (("L1", 2**14), ("L2", 2**19), ("memory", operand_bytes)):
        passes = max(1, operand_bytes // size)
        cases[f"roof_{level}"] = kernel_case(roofs.stream("load", size), passes)
    run.interleave(cases, repetitions=REPETITIONS)


def _random(run: Run, count: int) -> Floats:
    return run.rng.random(dtype=np.float32, out=allocate(4 * count).view(np.float32))
