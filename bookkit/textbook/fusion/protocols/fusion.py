"""A chain of steps and a variance, fused and unfused, in cache and out of it."""

from functools import partial

import numpy as np

from bookkit.kernels import roofs
from bookkit.kernels.buffers import allocate
from bookkit.measure import Case, Run
from bookkit.measure.native import kernel_case, note_compiler
from bookkit.textbook.fusion import kernels
from bookkit.textbook.fusion.kernels import Vector
from bookkit.textbook.fusion.traffic import CHAIN, fused_words, unfused_words
from bookkit.textbook.shared.affine import affine

TRAFFIC_BOUNDARY = (
    "Each array once for every pass that reads it and once for every pass that writes it; a "
    "second pass over a tile or block is not counted. For the largest arrays, many times the "
    "last-level cache, these bytes cross the DRAM boundary. Small arrays stay in cache."
)
# Repeated, the chain settles on ordinary numbers, far from overflow and from subnormals.
A, B = 0.5, -0.125
HEAVY_MULTIPLY_ADDS = 64


def _numpy_chain(x: Vector, r: Vector) -> None:
    x *= A
    x += B
    np.maximum(x, 0, out=x)
    x += r


def _chain_cases(x: Vector, r: Vector, sample_bytes: int) -> dict[str, Case]:
    repeats = max(1, sample_bytes // x.nbytes)
    cases = {}
    for way in kernels.CHAIN_WAYS:
        words = unfused_words(CHAIN) if way == "unfused" else fused_words(CHAIN, {"x"})
        once = partial(kernels.chain, way, x, r, A, B)
        cases[f"chain_{way}_{x.nbytes // 1024}"] = Case(
            partial(once, repeats),
            bytes=words * x.nbytes * repeats,
            parameters={"array_bytes": x.nbytes, "elements": x.size, "repeats": repeats},
            setup=partial(once, 2) if repeats > 1 else None,  # The other cases evict the arrays.
            inner_loops=1,
            warmup_calls=1,
        )
    return cases


def _heavy_steps(x: Vector, trips: int) -> None:
    """Two compute-bound steps, in two trips through the array or in one."""
    for _ in range(trips):
        affine(x, 0.5, 1.0, passes=2 * HEAVY_MULTIPLY_ADDS // trips)


def measure(run: Run) -> None:
    sizes = run.choose(full=[2**power for power in range(14, 29, 2)], quick=[2**14, 2**18])
    size = sizes[-1]
    run.needs_memory(4 * size)
    note_compiler(run)
    run.note("one thread")
    x, r = (allocate(size).view(np.float32) for _ in range(2))
    for array in (x, r):
        run.rng.random(dtype=np.float32, out=array)

    cases: dict[str, Case] = {}
    for part in sizes:
        length = part // x.itemsize
        cases |= _chain_cases(x[:length], r[:length], sample_bytes=size // 8)
    whole = partial(
        Case, parameters={"array_bytes": size, "elements": x.size}, inner_loops=1, warmup_calls=1
    )
    cases["chain_numpy"] = whole(partial(_numpy_chain, x, r), bytes=unfused_words(CHAIN) * size)
    for way, trips in (("unfused", 2), ("fused", 1)):
        cases[f"heavy_{way}"] = whole(
            partial(_heavy_steps, x, trips),
            flop=4 * HEAVY_MULTIPLY_ADDS * x.size,
            bytes=2 * trips * size,
        )
    for way in kernels.VARIANCE_WAYS:
        reads = 2 if way == "two_pass" else 1
        cases[f"variance_{way}"] = whole(partial(kernels.variance, way, r), bytes=reads * size)
    for name in ("load", "update"):
        cases[f"stream_{name}"] = kernel_case(roofs.stream(name, size), 1)
    run.interleave(cases, repetitions=15)
