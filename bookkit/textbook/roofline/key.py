"""The answer key of chapter 1."""

import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from bookkit.book.exercises import Audit, Choice, Code, Key, Pencil, Tested, Written, Wrong
from bookkit.book.exercises.feedback import MULTIPLY_ADD, OVERLAP, THE_WRITE, UPSIDE_DOWN
from bookkit.book.exercises.timed import Timed, watch_timer
from bookkit.measure import Timing, time_callable
from bookkit.models import roofline

TRIAD = "c01-exercise-triad-001#"
COPY = "c01-exercise-copy-001#"
LESS_WORK = "c01-exercise-less-work-001#"
REREADING = "c01-exercise-rereading-001#"
CHECKPOINTING = "c01-exercise-checkpointing-001#"
RIDGES = "c01-exercise-ridges-001#"
AUDIT = "c01-exercise-audit-001#"


MIB = 2**20


def _test_time_copy(answer: Callable[[int], Any]) -> None:
    for mib in (8, 3):
        timed = watch_timer(answer, mib)
        counted = timed.record.parameters.get("bytes")
        if counted == mib * MIB:
            raise Wrong(THE_WRITE)
        if counted == 2 * mib * 10**6:
            raise Wrong("A MiB is a power of two, not a million bytes.")
        if counted != 2 * mib * MIB:
            raise Wrong(
                f"For mib={mib} you gave bytes={counted}, which is not the traffic of that copy. "
                "Is the array FP32, and of the size asked for?"
            )
        _expect_a_copy(timed, mib)


def _expect_a_copy(timed: Timed, mib: int) -> None:
    if not timed.arrays:
        raise Wrong("The timed call uses no array that was made before it. Make the source first.")
    if all(array.dtype != np.float32 for array in timed.arrays):
        raise Wrong("That array is not FP32. NumPy's default is FP64, with words twice as long.")
    arrays = [a for a in timed.arrays if a.dtype == np.float32 and a.nbytes == mib * MIB]
    if not arrays:
        raise Wrong(f"For mib={mib}, the array that you copy is not of the size that you counted.")
    with timed.scratch():
        for value, array in enumerate(arrays, 1):
            array.fill(value)
        tracemalloc.start()
        try:
            timed.call()
            is_copied = tracemalloc.get_traced_memory()[1] >= mib * MIB
        finally:
            tracemalloc.stop()
        if not is_copied and not any(np.array_equal(*pair) for pair in combinations(arrays, 2)):
            raise Wrong("The timed call does not copy the whole array. A slice is only a view.")


def _careless_timing(
    mib: int,
    call: Callable[[Any], object] = np.copy,
    arrays: int = 2,
    dtype: type = np.float32,
    word: int = 4,
    **options: Any,
) -> Timing:
    source: Any = np.ones(mib * MIB // word, dtype=dtype)
    return time_callable(
        partial(call, source), bytes=arrays * mib * MIB, sample_seconds=0.001, **options
    )


_with_boundary = partial(_careless_timing, traffic_boundary="the arrays")

KEY: Key = {
    "work": Pencil(TRIAD + "work_flop", {TRIAD + "slips.multiply_add_once_flop": MULTIPLY_ADD}),
    "traffic": Pencil(
        TRIAD + "traffic_bytes",
        {
            TRIAD + "slips.no_write_bytes": "That is two vectors' worth. Is anything written?",
            TRIAD + "slips.elements_bytes": "That counts words. How many bytes is each?",
        },
    ),
    "intensity": Pencil(
        TRIAD + "intensity",
        {
            TRIAD + "slips.multiply_add_once_intensity": MULTIPLY_ADD,
            TRIAD + "slips.no_write_intensity": THE_WRITE,
            TRIAD + "slips.inverted_intensity": UPSIDE_DOWN,
        },
    ),
    "copy_rate": Pencil(
        COPY + "rate_byte_per_second", {COPY + "slips.no_write_byte_per_second": THE_WRITE}
    ),
    "copy_share": Pencil(
        COPY + "bound_fraction",
        {
            COPY + "slips.no_write_fraction": THE_WRITE,
            COPY + "slips.gib_as_gb_fraction": "A GiB is not a GB. Turn both into bytes first.",
            COPY + "slips.inverted_fraction": UPSIDE_DOWN,
        },
    ),
    "regime": Choice(
        LESS_WORK + "before.regime",
        {"memory bound": "", "compute bound": "Which takes longer, the work or the traffic?"},
    ),
    "rate_ceiling": Pencil(
        LESS_WORK + "before.ceiling_flop_per_second",
        {LESS_WORK + "peak": "That is the peak. Can memory feed the cores at that rate?"},
    ),
    "time_before": Pencil(
        LESS_WORK + "before.bound_seconds",
        {
            LESS_WORK + "slips.sum_before_seconds": OVERLAP,
            LESS_WORK + "before.compute_seconds": "That is the time for the work alone.",
        },
    ),
    "time_after": Pencil(
        LESS_WORK + "after.bound_seconds",
        {
            LESS_WORK + "slips.sum_after_seconds": OVERLAP,
            LESS_WORK + "after.compute_seconds": "That is the time for the work alone.",
            LESS_WORK + "slips.scaled_bound_seconds": "Was it the work that set the bound?",
        },
    ),
    "reread_intensity": Pencil(
        REREADING + "intensity",
        {
            REREADING + "slips.one_read_intensity": "That is with every matrix crossing once.",
            REREADING + "slips.extra_read_intensity": "The reads in all include the first one.",
            REREADING + "slips.no_write_intensity": THE_WRITE,
            REREADING + "slips.multiply_add_once_intensity": MULTIPLY_ADD,
        },
    ),
    "least_order": Pencil(
        REREADING + "ridge_order",
        {REREADING + "slips.one_read_order": "That is with every matrix crossing once."},
    ),
    "intensity_factor": Pencil(
        CHECKPOINTING + "intensity_ratio",
        {
            CHECKPOINTING + "slips.traffic_only_ratio": "The work has changed as well.",
            CHECKPOINTING + "slips.multiplied_ratio": "Traffic is in the denominator.",
        },
    ),
    "gains_above": Pencil(
        CHECKPOINTING + "break_even_ratio",
        {
            CHECKPOINTING + "slips.ceiling_rises_ratio": (
                "From there the rate rises, but there is more work to do. Compare the times."
            ),
            CHECKPOINTING + "full_gain_ratio": (
                "The new kernel need not stay memory bound to beat the old one."
            ),
        },
    ),
    "full_gain_from": Pencil(
        CHECKPOINTING + "full_gain_ratio",
        {CHECKPOINTING + "slips.traffic_only_ratio": "The work has changed as well."},
    ),
    "ceiling": Code(
        lambda intensity, peak, ridge: roofline.ceiling(intensity, peak, peak / ridge),
        cases=[(0.25, 1e13, 20.0), (85.0, 1e13, 20.0), (85.0, 1e13, 100.0), (5.0, 4e11, 5.0)],
        slips={
            (lambda i, peak, ridge: i * peak / ridge): "Nothing runs above the peak.",
            (lambda i, peak, ridge: max(peak, i * peak / ridge)): (
                "Times take the larger bound, but rates take the smaller."
            ),
            (lambda i, peak, ridge: min(peak, i * ridge)): "The ridge is not the bandwidth.",
            (lambda i, peak, ridge: min(1, i / ridge)): "That is a share. Return a rate.",
        },
    ),
    "product_share": Pencil(
        RIDGES + "100.gemm_fraction",
        {RIDGES + "20.gemm_fraction": "Which side of this machine's ridge is the product on?"},
    ),
    "time_copy": Tested(
        _test_time_copy,
        slips={
            _careless_timing: "leaves out: traffic_boundary",
            partial(_with_boundary, arrays=1): THE_WRITE,
            partial(_with_boundary, call=lambda source: source[:]): "only a view",
            partial(_with_boundary, call=lambda source: source[::4].copy()): "the whole array",
            partial(_with_boundary, dtype=np.float64): "not FP32",
            partial(_with_boundary, word=16): "not of the size",
            (lambda mib: _with_boundary(mib).median): "whole record",
        },
    ),
    "audit": Audit(
        {
            "speedup": Pencil(AUDIT + "speedup", {AUDIT + "slips.inverted_speedup": UPSIDE_DOWN}),
            "traffic_saving": Pencil(
                AUDIT + "traffic_saving_ratio",
                {AUDIT + "slips.inverted_traffic_ratio": UPSIDE_DOWN},
            ),
            "baseline_rate": Pencil(
                AUDIT + "standard_byte_per_second",
                {AUDIT + "flash_byte_per_second": "That is FlashAttention's rate."},
            ),
            "cause": Choice(
                "less traffic", {"less work": "Look at the first column.", "less traffic": ""}
            ),
            "missing": Written(),
            "transfers": Written(),
        }
    ),
}
