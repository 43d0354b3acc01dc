"""A CPU's kernel ran on other cores than the roof counts."""

from bookkit.judge.causes.arithmetic import looks_scalar
from bookkit.judge.causes.clue import Clue, Guide
from bookkit.judge.roofs import ABOVE
from bookkit.judge.sections import SECTIONS
from bookkit.judge.verdict import Assessment

MORE_THREADS = Guide(
    "more-threads",
    "More cores than the roof counts",
    "Set OMP_NUM_THREADS and OPENBLAS_NUM_THREADS, and watch the CPU load.",
    SECTIONS["sec-denominator"],
)
SINGLE_THREAD = Guide(
    "single-thread",
    "Fewer cores than the roof counts",
    "Watch the CPU load as it runs, then judge it with the --threads that it used.",
    SECTIONS["sec-denominator"],
)
OVERSUBSCRIBED = Guide(
    "oversubscribed",
    "More threads than cores",
    "Set OMP_NUM_THREADS to the cores that you really have: a container may have fewer.",
    SECTIONS["sec-oversubscription"],
)


@MORE_THREADS.when("above-bound")
def more_threads(result: Assessment) -> Clue | None:
    roofs = result.roofs
    if not (roofs.threads and roofs.cores) or result.roof.stated:
        return None
    if result.fraction > ABOVE * roofs.cores / roofs.threads:
        return None
    template = "The roof counts {} of {} cores, and libraries take them all by default."
    return Clue(0.86, template, (roofs.threads, ""), (roofs.cores, ""))


@SINGLE_THREAD.when("below-bound", families=("kernel", "model"))
def single_thread(result: Assessment) -> Clue | None:
    roofs, fraction = result.roofs, result.fraction
    if roofs.is_accelerator or roofs.threads or roofs.cores == 1:
        return None
    if result.limit == "compute":
        one = roofs.one_thread_peak
    else:
        # Private caches scale with the threads; main memory has its own measured figure.
        one = roofs.one_thread_bandwidth
        if result.level and roofs.cores:
            one = result.roof.value / roofs.cores
        elif one and roofs.bandwidth:
            one *= result.roof.value / roofs.bandwidth.value
    rate, one_peak = result.achieved_flop_per_second, roofs.one_thread_peak
    if one is None:
        if fraction > ABOVE / 2 or (rate and one_peak and rate > ABOVE * one_peak):
            return None
        weight = 0.75 if looks_scalar(result) else 0.52
        return Clue(weight, "The roof is taken to be that of several cores together.")
    of_one = max(fraction * result.roof.value / one, rate / one_peak if rate and one_peak else 0)
    if of_one > ABOVE or one > 0.9 * result.roof.value:
        return None
    weight = 0.85 if of_one >= result.near else 0.75
    return Clue(weight, "It is at {} of one thread's roof.", (of_one, "fraction"))


@OVERSUBSCRIBED.when("below-bound")
def oversubscribed(result: Assessment) -> Clue | None:
    roofs = result.roofs
    if roofs.is_accelerator or roofs.threads == 1:
        return None
    if roofs.threads and roofs.cores:
        if roofs.threads <= roofs.cores:
            return None
        return Clue(0.97, "{} threads share {} cores.", (roofs.threads, ""), (roofs.cores, ""))
    # A thread that waits for a core waits for a scheduler's time slice.
    if result.fraction > 0.35 or result.seconds is None or result.seconds < 1e-3:
        return None
    weight = 0.56 if result.seconds > 1 else 0.33
    return Clue(weight, "The run is long enough for threads to have waited for a core.")
