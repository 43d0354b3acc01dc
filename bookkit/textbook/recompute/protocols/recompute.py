"""Gradients that keep their intermediate values, and that recompute them (chapter 11)."""

from functools import partial

import numpy as np

from bookkit.kernels import attention, roofs
from bookkit.kernels.buffers import allocate
from bookkit.kernels.checkpointing import checkpointed_gradient, plain_gradient
from bookkit.measure import Case, Run
from bookkit.measure.native import kernel_case, note_compiler
from bookkit.measure.sweep_plan import MIB
from bookkit.textbook.recompute import chain_costs
from bookkit.textbook.recompute.chain import BLOCK, Chain

TRAFFIC_BOUNDARY = (
    "Main memory, counted from the loops: a whole array moves each time it is read or written, "
    "and a strip or tile in use stays in cache. Write-allocate traffic is not added"
)
REPETITIONS = 11
LAYERS, SEGMENT = 16, 4
DEGREES = (2, 4, 8, 16, 32)
DIMENSION, TILE = 64, 256


def measure(run: Run) -> None:
    note_compiler(run)
    run.note("one thread; a sample is one forward and one backward pass")
    _elementwise_chains(run)
    with run.blas_threads(1):
        _dense_chains(run)
        _attention(run)


def _elementwise_chains(run: Run) -> None:
    """One kernel on four schedules, in the same rounds as a copy and a loop of multiply-adds."""
    length = run.choose(full=8 * MIB, quick=4 * BLOCK)
    roof_size = run.choose(full=256 * MIB, quick=MIB)
    run.needs_memory(4 * length * 3 * (LAYERS + 1) + roof_size)
    x = run.rng.uniform(0.1, 0.4, length).astype(np.float32)
    weights = run.rng.uniform(1.05, 1.2, LAYERS).astype(np.float32)
    g = allocate(4 * length).view(np.float32)

    def both_passes(chain: Chain, degree: int) -> None:
        chain.forward(degree)
        chain.backward(g)

    cases = {}
    for order, strip, degrees in (("whole", length, DEGREES[:1]), ("strips", BLOCK, DEGREES)):
        for policy, segment in (("keep", 1), ("recompute", SEGMENT)):
            chain = Chain(x, weights, segment, strip)
            shape = {"length": length, "layers": LAYERS, "segment": segment, "strip": strip}
            for degree in degrees:
                counts = chain_costs.elementwise_chain(**shape, degree=degree)
                cases[f"{order}_{policy}_{degree}"] = Case(
                    partial(both_passes, chain, degree),
                    flop=counts.flop,
                    bytes=4 * counts.moved_words,
                    parameters=shape | {"degree": degree, "stored_bytes": chain.stored_bytes},
                    setup=partial(g.fill, 1),
                    warmup_calls=1,
                )
    cases["roof_copy"] = kernel_case(roofs.stream("copy", roof_size), 1)
    cases["roof_fma"] = kernel_case(roofs.fma("fp32"), run.choose(full=2048, quick=128))
    run.interleave(cases, repetitions=REPETITIONS)


def _dense_chains(run: Run) -> None:
    rows, width = run.choose(full=(512, 512), quick=(16, 16))
    x = run.rng.standard_normal((rows, width), dtype=np.float32)
    scale = (2 / width) ** 0.5  # Keeps the activations the same size from layer to layer.
    weights = list(scale * run.rng.standard_normal((LAYERS, width, width), dtype=np.float32))
    calls = {
        "keep": (1, partial(plain_gradient, x, weights)),
        "recompute": (SEGMENT, partial(checkpointed_gradient, x, weights, SEGMENT)),
    }
    cases = {
        f"dense_{policy}": Case(
            call,
            flop=2
            * rows
            * width**2
            * (3 * LAYERS + chain_costs.recomputed_layers(LAYERS, segment)),
            parameters={"rows": rows, "width": width, "layers": LAYERS, "segment": segment},
            inner_loops=1,
        )
        for policy, (segment, call) in calls.items()
    }
    run.interleave(cases, repetitions=REPETITIONS)


def _attention(run: Run) -> None:
    cases: dict[str, Case] = {}
    for length in run.choose(full=(1024, 2048, 4096), quick=(64,)):
        cases |= _attention_pair(run, length)
    run.note("plain attention reuses its two square arrays, so it pays for no new pages")
    run.interleave(cases, repetitions=REPETITIONS)


def _attention_pair(run: Run, length: int) -> dict[str, Case]:
    q, k, v, g = run.rng.standard_normal((4, length, DIMENSION), dtype=np.float32)
    q /= DIMENSION**0.5
    room = np.empty((2, length, length), dtype=np.float32)

    def plain() -> None:
        attention.plain_backward(q, k, v, *attention.plain_forward(q, k, v, room[0]), g, room[1])

    def tiled() -> None:
        attention.tiled_backward(q, k, v, *attention.tiled_forward(q, k, v, TILE), g, TILE)

    shape = {"length": length, "dimension": DIMENSION}
    versions = {
        "plain": (plain, chain_costs.plain_attention(**shape), shape),
        "tiled": (tiled, chain_costs.tiled_attention(**shape, block=TILE), shape | {"block": TILE}),
    }
    return {
        f"attention_{name}_{length}": Case(
            call, flop=counts.flop, bytes=4 * counts.moved_words, parameters=about, inner_loops=1
        )
        for name, (call, counts, about) in versions.items()
    }
