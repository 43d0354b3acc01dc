"""The arithmetic ran on another unit, or at another clock, than the roof's."""

from bookkit.devices import REFERENCE_HEADROOM
from bookkit.judge.causes.clue import Clue, Guide
from bookkit.judge.roofs import ABOVE, Roof
from bookkit.judge.sections import SECTIONS
from bookkit.judge.verdict import Assessment

SCALAR_RATES = (0.1e9, 15e9)
"""FLOP/s between which one thread of plain compiled loops runs."""
SERIAL_SUM = 5e9
"""FLOP/s of one multiply-add every two cycles at 5 GHz."""
UNIT_SPEEDUP = 32
CLOCK_GAIN = 1.25
CPU_CLOCK_GAIN = 1.6
"""A CPU's peak is often quoted at its base clock, far under its turbo."""

FASTER_UNIT = Guide(
    "faster-unit",
    "A faster unit or a lower precision",
    "Turn off TF32 and mixed precision, or compare its error with an FP64 result.",
    SECTIONS["sec-precisions"],
)
SLOWER_UNIT = Guide(
    "slower-unit",
    "A slower unit than the roof's",
    "Look at its instructions in a profiler or disassembler.",
    SECTIONS["sec-precisions"],
)
BOOST_CLOCK = Guide(
    "boost-clock",
    "A faster clock than the roof assumes",
    "Log the clock during the run, or lock it.",
    SECTIONS["sec-clocks"],
)
THROTTLED = Guide(
    "throttled",
    "A clock that falls under load",
    "Log the clock, and time the vendor's library at a large size.",
    SECTIONS["sec-clocks"],
)
INPUT_VALUES = Guide(
    "input-values",
    "Zeros or constant inputs, which save power",
    "Time it again on random values.",
    SECTIONS["sec-input-values"],
)


def looks_scalar(result: Assessment) -> bool:
    """Whether one thread of plain loops would take this long, with no fixed cost at all."""
    if result.roofs.kind in ("gpu", "tpu") or result.fraction > 0.25:
        return False
    rate, kernel = result.achieved_flop_per_second, result.kernel
    computes = result.limit == "compute" or (kernel is not None and kernel.is_product)
    return computes and rate is not None and SCALAR_RATES[0] <= rate <= SCALAR_RATES[1]


def _only_arithmetic_is_too_fast(result: Assessment) -> bool:
    traffic_is_possible = (result.memory_share or 0) <= ABOVE or result.fits_in_cache
    return (result.compute_share or 0) > ABOVE and bool(traffic_is_possible)


def is_within_a_cards_own_clock(result: Assessment) -> bool:
    """Whether it passes only a peak that is quoted at a clock which real cards exceed."""
    device = result.roofs.datasheet
    if not (device and device.clock_is_reference and _only_arithmetic_is_too_fast(result)):
        return False
    return not result.roof.stated and (result.compute_share or 0) <= REFERENCE_HEADROOM


def _share_of(weight: float, rate: float, peak: Roof) -> Clue:
    template = "The rate is {} of this device's {} peak, {}."
    return Clue(
        weight, template, (rate / peak.value, "fraction"), peak.source, (peak.value, "FLOP/s")
    )


@FASTER_UNIT.when("above-bound")
def faster_unit(result: Assessment) -> Clue | None:
    rate, share, roofs = result.achieved_flop_per_second, result.compute_share, result.roofs
    if not (rate and share and _only_arithmetic_is_too_fast(result)):
        return None
    if roofs.other_peaks is None:
        if share > UNIT_SPEEDUP:
            return None
        template = "A matrix unit or a shorter format can be {} as fast."
        return Clue(0.83 if 1.25 < share <= 8 else 0.5, template, (share, "ratio"))
    headroom = (
        REFERENCE_HEADROOM if roofs.datasheet and roofs.datasheet.clock_is_reference else ABOVE
    )
    enough = [
        peak
        for peak in roofs.other_peaks
        if rate <= headroom * peak.value and peak.value > ABOVE * rate / share
    ]
    if not enough:
        is_narrow = result.work.dtype not in ("fp64", "fp32", "tf32")
        if not (is_narrow and roofs.kind == "gpu" and CLOCK_GAIN < share <= 16):
            return None
        return Clue(0.6, "Only sparsity or a format that the catalogue omits could be this fast.")
    weight = 0.88 if share > CLOCK_GAIN else 0.55
    # The stated precision with shorter sums is a smaller step than another precision.
    for peak in enough:
        if "accumulate" in peak.source:
            return Clue(
                weight,
                "With FP16 accumulation this device's peak is {}, of which the rate is {}.",
                (peak.value, "FLOP/s"),
                (rate / peak.value, "fraction"),
                experiment="See whether the kernel sums in FP16; if so, give that peak as --peak.",
            )
    return _share_of(weight, rate, min(enough))


@BOOST_CLOCK.when("above-bound", families=("kernel", "model"))
def boost_clock(result: Assessment) -> Clue | None:
    roofs, share = result.roofs, result.compute_share or 0
    if is_within_a_cards_own_clock(result):
        template = (
            "This peak is at the reference clock, which cards exceed: {} would account for it."
        )
        return Clue(0.9, template, (share - 1, "fraction"))
    headroom = roofs.datasheet and roofs.datasheet.clock_headroom
    gain = headroom * ABOVE if headroom else CLOCK_GAIN if roofs.is_accelerator else CPU_CLOCK_GAIN
    if not _only_arithmetic_is_too_fast(result) or share > gain:
        return None
    weight = 0.75 if share <= CLOCK_GAIN else 0.5
    return Clue(weight, "A clock {} higher would account for it.", (share - 1, "fraction"))


@INPUT_VALUES.when("above-bound")
def input_values(result: Assessment) -> Clue | None:
    share = result.compute_share or 0
    if not _only_arithmetic_is_too_fast(result) or share > CLOCK_GAIN:
        return None
    return Clue(0.6, "The excess is only {}, as a cooler chip can gain.", (share - 1, "fraction"))


@SLOWER_UNIT.when("below-bound")
def slower_unit(result: Assessment) -> Clue | None:
    rate, roofs, share = result.achieved_flop_per_second, result.roofs, result.compute_share
    if not rate or share is None:
        return None
    # Time in which it had no CPU says nothing of its instructions.
    running = 1 - min(result.measurement.taken_share or 0, 0.99)
    rate, share = rate / running, share / running
    if share > ABOVE / 2:
        return None
    if looks_scalar(result) and rate <= SCALAR_RATES[1]:
        return Clue(0.8, "{} is what one thread of scalar code does.", (rate, "FLOP/s"))
    if roofs.is_accelerator and roofs.other_peaks is not None:
        # A narrower format is never the slower one, so what is left is the vector unit.
        fitting = [
            peak
            for peak in roofs.other_peaks
            if 0.2 <= rate / peak.value <= ABOVE and peak.value < 0.9 * rate / share
        ]
        if not fitting:
            return None
        return _share_of(0.8 if rate / min(fitting).value >= 0.5 else 0.5, rate, min(fitting))
    if result.limit == "memory" and roofs.is_accelerator:
        return None
    kernel = result.kernel
    # The reader's own count may leave out nearly all that a streaming loop does.
    if rate < SCALAR_RATES[0] and (result.limit == "compute" or kernel):
        return Clue(0.7, "{} is the pace of an interpreter's loop.", (rate, "FLOP/s"))
    if rate <= SERIAL_SUM and kernel and kernel.sums_serially:
        template = "{} is the pace of a scalar sum, in which each add waits for the last."
        return Clue(0.76, template, (rate, "FLOP/s"))
    template = "Narrower vectors or a unit {} slower would account for it."
    return Clue(0.48, template, (1 / share, "ratio")) if share >= 0.02 else None


@THROTTLED.when("below-bound")
def throttled(result: Assessment) -> Clue | None:
    if result.limit != "compute" or result.roof.measured or result.fraction < 0.4:
        return None
    return Clue(0.7, "Tuned libraries reach from 51% to 104% of datasheet peaks.")
