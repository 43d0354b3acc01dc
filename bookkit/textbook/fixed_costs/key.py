"""The answer key of chapter 5."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from bookkit.book.exercises import Audit, Choice, Code, Key, Pencil, Tested, Written, Wrong
from bookkit.book.exercises.timed import Timed, watch_timer
from bookkit.measure import Timing, time_callable
from bookkit.textbook.shared import amortising

TRANSFERS = "c05-exercise-transfers-001#"
CHIP = "c05-exercise-faster-chip-001#"
QUEUE = "c05-exercise-queue-001#"
RESIDUAL = "c05-exercise-residual-001#"
PROCESS = "c05-exercise-whole-process-001#"

HALF = "At that size the work takes only as long as the fixed cost. What share is that?"
IN_SMALLEST = "The smallest call pays that too. Would the difference fit inside it?"
# Far beyond any dispatch, even on a loaded machine.
LONGEST_CALL_SECONDS = 1e-3


def _sweeps() -> list[tuple[Any, Any]]:
    work = np.geomspace(1e6, 1e12, 7)
    scatter = np.array([1.02, 0.97, 1.05, 1.08, 0.96, 1.03, 0.95])
    return [(work, (3e-5 + work / 2e14) * scatter), (work, (2e-6 + work / 1e12) / scatter)]


def _slope_for_plateau(work: Sequence[float], seconds: Sequence[float]) -> tuple[float, float]:
    fixed, plateau = amortising.fit_line(work, seconds)
    return fixed, 1 / plateau


def _is_an_empty_call(answer: Callable[..., Any]) -> None:
    timed = watch_timer(answer)
    if min(timed.record.samples) > LONGEST_CALL_SECONDS:
        raise Wrong("That is far too long for an empty call. What else is inside the timing?")
    if not timed.arrays:
        raise Wrong("The timed call must multiply two matrices that were made before it.")
    if any(array.dtype != np.float32 for array in timed.arrays):
        raise Wrong("Those matrices are not FP32. NumPy's default is FP64.")
    if any(array.size != 1 for array in timed.arrays):
        raise Wrong("Give each matrix one element.")
    if not _multiplies(timed):
        raise Wrong("The timed call computes no product.")


def _multiplies(timed: Timed) -> bool:
    """Whether the call overflows on numbers whose product is too large, but not their sum."""
    with timed.scratch(), np.errstate(over="raise"):
        for array in timed.arrays:
            array.fill(1e30)
        try:
            results = [timed.call(), *timed.arrays]
        except FloatingPointError:
            return True
        return any(result is not None and np.isinf(result).any() for result in results)


def _times(
    function: Callable[..., Any], shape: tuple[int, ...] = (1, 1), dtype: type = np.float32
) -> Timing:
    call = partial(function, *np.ones((2, *shape), dtype))
    return time_callable(call, repetitions=1, traffic_boundary="Not counted")


KEY: Key = {
    "link_bandwidth": Pencil(
        TRANSFERS + "bandwidth_bytes_per_second",
        {TRANSFERS + "slips.larger_bytes_per_second": "That time still includes the fixed cost."},
    ),
    "link_fixed_cost": Pencil(TRANSFERS + "fixed_seconds"),
    "large_enough": Pencil(TRANSFERS + "saturation_bytes", {TRANSFERS + "half_bytes": HALF}),
    "upgrade_speedup": Pencil(
        CHIP + "speedup", {CHIP + "plateau_ratio": "Does the fixed cost shrink too?"}
    ),
    "new_order": Pencil(
        CHIP + "saturation_order.new",
        {CHIP + "slips.half_order": HALF, CHIP + "saturation_order.old": "Which chip is that?"},
    ),
    "waited_step": Pencil(
        QUEUE + "waited_seconds", {QUEUE + "queued_seconds": "A host that waits overlaps nothing."}
    ),
    "queued_step": Pencil(
        QUEUE + "queued_seconds",
        {
            QUEUE
            + "device_seconds": "Can the host supply kernels as fast as the device runs them?",
            QUEUE + "waited_seconds": "In a queue, the host and the device work at once.",
        },
    ),
    "better_change": Choice(
        "merge kernels", {"faster device": "Is the device ever behind?", "merge kernels": ""}
    ),
    "fit_fixed_cost": Code(
        amortising.fit_line,
        cases=_sweeps,
        slips={
            partial(amortising.fit_line, relative=False): (
                "That minimises errors in seconds, so the longest timing decides alone."
            ),
            _slope_for_plateau: "The slope is a time for each operation. Turn it into a rate.",
        },
    ),
    "best_threads": Code(
        amortising.best_team,
        cases=[(1e-5, 1e-5, 8), (1e-3, 1e-5, 64), (4.4e-4, 5e-5, 64), (1.0, 1e-5, 16)],
        slips={
            (lambda alone, per_worker, most: most): "Each worker adds to the fixed cost.",
            (lambda alone, per_worker, most: amortising.best_team(alone, per_worker, most - 1)): (
                "The largest team is allowed too."
            ),
        },
    ),
    "time_empty_product": Tested(
        _is_an_empty_call,
        slips={
            (lambda: 1e-6): "whole record",
            partial(_times, lambda a, b: time.sleep(2 * LONGEST_CALL_SECONDS)): "far too long",
            partial(time_callable, lambda: None, traffic_boundary="None"): "must multiply",
            partial(_times, np.add): "no product",
            partial(_times, np.matmul, dtype=np.float64): "not FP32",
            partial(_times, np.matmul, (8, 8)): "one element",
        },
    ),
    "overhead_audit": Audit(
        {
            "promised": Pencil(RESIDUAL + "promised_fraction"),
            "possible": Pencil(
                RESIDUAL + "possible_fraction", {RESIDUAL + "promised_fraction": IN_SMALLEST}
            ),
            "difference": Choice(
                "plateau below peak",
                {"dispatch": IN_SMALLEST, "synchronisation": IN_SMALLEST, "plateau below peak": ""},
            ),
            "reply": Written(),
        }
    ),
    "speedup_audit": Audit(
        {
            "c_product": Pencil(PROCESS + "native.product_seconds"),
            "numpy_product": Pencil(
                PROCESS + "script.product_seconds",
                {PROCESS + "slips.averaged_seconds": "That still holds a share of the start-up."},
            ),
            "script_wins_from": Pencil(PROCESS + "break_even_count"),
            "true_claim": Written(),
        }
    ),
}
