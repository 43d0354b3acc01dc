"""One measurement beside its bound."""

from dataclasses import replace
from typing import Literal

from bookkit.errors import InputError
from bookkit.judge.bound import Bound, bound_of
from bookkit.judge.machines import NO_ROOFS, Machine
from bookkit.judge.measurement import Measurement
from bookkit.judge.roofs import CacheLevel, Need, Roof, Roofs
from bookkit.models import roofline
from bookkit.readers.record import OF_PEAK
from bookkit.units import Quantity
from bookkit.workloads.kernel import Kernel
from bookkit.workloads.work import Limit, Workload

Verdict = Literal["above-bound", "near-bound", "below-bound"]
_OPTION = {"compute": "--peak", "memory": "--bandwidth", "link": "--link"}


class MissingRoofError(InputError):
    """The work is known, and the roof that bounds it is not."""


class Assessment:
    """A verdict and the numbers behind it, in base units. None is unknown."""

    __slots__ = (
        "bound",
        "compute_share",
        "fixed_range",
        "fraction",
        "limit",
        "link_share",
        "measurement",
        "memory_share",
        "roofs",
        "seconds",
        "work",
    )

    def __init__(self, measurement: Measurement, machine: Machine) -> None:
        work, rate = measurement.work, measurement.rate
        roofs = machine.roofs(_need_of(measurement))
        if rate is not None and rate.unit == OF_PEAK:
            if roofs.peak is None and measurement.lacks is None:
                raise _missing_roof("compute", roofs)
            rate = roofs.peak and Quantity(rate.value * roofs.peak.value, "FLOP/s")
            measurement = replace(measurement, rate=rate or measurement.rate)
        if rate is not None and work.is_sized:
            measurement = replace(measurement, seconds=_seconds_at(rate, work))
        bound = bound_of(work, roofs, machine.cold)
        self.measurement, self.bound = measurement, bound
        self.work: Workload = work
        self.roofs: Roofs = bound.roofs
        self.seconds = seconds = measurement.seconds
        self.fixed_range: tuple[float, float] | None = None
        """What the other sizes of its sweep say of the fixed cost."""

        terms = bound.compute_seconds, bound.memory_seconds, bound.link_seconds
        shares: tuple[float | None, ...] = (None, None, None)
        if seconds:
            shares = tuple([term and term / seconds for term in terms])
        elif rate is not None:
            shares = terms = _shares_of_rate(rate, bound)
        # W/P, Q/B and L/link, each over the time.
        self.compute_share, self.memory_share, self.link_share = shares
        compute, memory, link = terms[0] or 0, terms[1] or 0, terms[2] or 0
        self.limit: Limit = (
            "link" if link > max(compute, memory) else "compute" if compute >= memory else "memory"
        )
        """The resource that sets the bound, among those whose bound is known."""
        self.fraction: float = max(shares[0] or 0, shares[1] or 0, shares[2] or 0)
        """`fraction_of_bound`, and zero where that is unknown."""
        if measurement.lacks is None:
            self._require_roof(*terms)

    def _require_roof(
        self, compute: float | None, memory: float | None, link: float | None
    ) -> None:
        work, rate = self.work, self.measurement.rate
        missing = work.kind.needs
        if missing == "link":
            missing = None if link else missing
        elif missing == "compute" and work.flop:
            missing = None if compute else missing
        elif missing == "memory" and work.traffic_bytes:
            missing = None if memory else missing
        elif compute or memory or link:
            return
        elif rate is None and not work.is_sized:
            raise InputError(
                "The work is not known. Give --kernel, --model, or --flop and --bytes."
            )
        else:
            needs_peak = rate.unit == "FLOP/s" if rate else bool(work.flop)
            missing = "compute" if needs_peak else "memory"
        if missing is not None:
            raise _missing_roof(missing, self.roofs)

    @property
    def name(self) -> str:
        return self.measurement.name

    @property
    def kernel(self) -> Kernel | None:
        """The definition of its work, if that is a kernel's."""
        kind = self.work.kind
        return kind if isinstance(kind, Kernel) else None

    @property
    def count(self) -> int:
        return self.work.count

    @property
    def flop(self) -> float | None:
        return self.work.flop

    @property
    def bytes(self) -> float | None:
        """The least traffic. For a collective, its whole array."""
        return self.work.amount("B/s") if self.limit == "link" else self.bound.traffic_bytes

    @property
    def measured_bytes(self) -> float | None:
        return self.measurement.measured_bytes

    @property
    def device(self) -> str | None:
        return self.roofs.device

    @property
    def repeats(self) -> int:
        return self.measurement.repeats

    @property
    def level(self) -> CacheLevel | None:
        return self.bound.level

    @property
    def bandwidth(self) -> Roof | None:
        return self.bound.bandwidth

    @property
    def peak_flop_per_second(self) -> float | None:
        return self.roofs.peak.value if self.roofs.peak else None

    @property
    def bandwidth_byte_per_second(self) -> float | None:
        return self.bandwidth.value if self.bandwidth else None

    @property
    def link_byte_per_second(self) -> float | None:
        return self.roofs.link.value if self.roofs.link else None

    @property
    def achieved_flop_per_second(self) -> float | None:
        return self._achieved(self.flop, "FLOP/s")

    @property
    def achieved_byte_per_second(self) -> float | None:
        return self._achieved(self.bytes, "B/s")

    def _achieved(self, amount: float | None, unit: str) -> float | None:
        if self.seconds:
            return None if amount is None else amount / self.seconds
        rate = self.measurement.rate
        return rate.value if rate and rate.unit == unit else None

    @property
    def intensity(self) -> float | None:
        flop, traffic = self.work.flop, self.bound.traffic_bytes
        return roofline.intensity(flop, traffic) if flop is not None and traffic else None

    @property
    def ridge(self) -> float | None:
        peak, bandwidth = self.roofs.peak, self.bound.bandwidth
        return roofline.ridge(peak.value, bandwidth.value) if peak and bandwidth else None

    @property
    def regime(self) -> Limit | None:
        """The resource that sets the bound, if no unknown bound could be tighter."""
        bound = self.bound
        computes = bound.compute_seconds is not None or self.flop == 0
        known = self.limit == "link" or (bound.memory_seconds is not None and computes)
        return self.limit if known else None

    @property
    def binding_roof(self) -> Roof | None:
        if self.limit == "link":
            return self.roofs.link
        return self.roofs.peak if self.limit == "compute" else self.bound.bandwidth

    @property
    def roof(self) -> Roof:
        """The roof that sets the bound, where there is a bound."""
        roof = self.binding_roof
        assert roof is not None
        return roof

    @property
    def fraction_of_bound(self) -> float | None:
        return self.fraction or None

    @property
    def bound_seconds(self) -> float | None:
        return self.bound.seconds

    @property
    def near_threshold(self) -> float | None:
        roof = self.binding_roof
        return self.work.kind.near or (roof and roof.near)

    @property
    def near(self) -> float:
        """The fraction from which this result is near its bound, where there is a bound."""
        return self.work.kind.near or self.roof.near

    @property
    def above(self) -> float:
        """The fraction past which this result is above its bound."""
        bound = self.bound
        gain = bound.switch_gain if self.limit == "link" else self.work.arithmetic_gain
        if gain > 1 and bound.seconds and bound.memory_seconds:  # neither spares any traffic
            gain = min(gain, bound.seconds / bound.memory_seconds)
        return self.work.kind.above * gain

    @property
    def verdict(self) -> Verdict | None:
        if not self.fraction:
            return None
        # Rounded, so that a result exactly on a threshold does not hang on a float's last bit.
        fraction = round(self.fraction, 12)
        if fraction > self.above:
            return "above-bound"
        return "near-bound" if fraction >= self.near else "below-bound"

    @property
    def gap_seconds(self) -> float | None:
        """The time that the bound does not account for."""
        return self.seconds and self.seconds * (1 - self.fraction)

    @property
    def fits_in_cache(self) -> bool | None:
        return self.bound.fits_in_cache

    @property
    def cold_bound_seconds(self) -> float | None:
        return self.bound.cold_seconds

    @property
    def warm_bound_seconds(self) -> float | None:
        return self.bound.warm_seconds


def _missing_roof(limit: Limit, roofs: Roofs) -> MissingRoofError:
    known = [roof for roof in (roofs.peak, roofs.bandwidth, roofs.link) if roof]
    is_unlisted = roofs.device and not roofs.datasheet and all(roof.stated for roof in known)
    unlisted = f"The catalogue lacks {roofs.device!r}. " if is_unlisted else ""
    if not known:
        return MissingRoofError(f"{unlisted}No roofs to judge against. {NO_ROOFS}")
    device = "" if roofs.datasheet else " or --device"
    return MissingRoofError(
        f"{unlisted}The roof that bounds this is not known. Give {_OPTION[limit]}{device}."
    )


def _need_of(measurement: Measurement) -> Need:
    work, rate = measurement.work, measurement.rate
    return Need(
        work.precision,
        bool(work.flop) or (rate is not None and rate.unit in ("FLOP/s", OF_PEAK)),
        work.is_product,
        measurement.threads,
        work.count,
        work.kind.family,
        measurement.device,
        measurement.bandwidth,
        measurement.unit,
    )


def _seconds_at(rate: Quantity, work: Workload) -> float:
    if amount := work.amount(rate.unit):
        return amount / rate.value
    others = [unit for unit in ("token/s", "FLOP/s", "B/s") if work.amount(unit)]
    counts = {"FLOP/s": "FLOP", "B/s": "bytes", "token/s": "tokens"}[rate.unit]
    raise InputError(
        f"A rate in {rate.unit} gives no time for a call with no count of {counts}. "
        f"Give --time, or the rate in {' or '.join(others)}."
    )


def _shares_of_rate(
    rate: Quantity, bound: Bound
) -> tuple[float | None, float | None, float | None]:
    """A rate with no size meets the one roof of its own kind."""
    peak, bandwidth, link = bound.roofs.peak, bound.bandwidth, bound.roofs.link
    if factor := bound.work.kind.link_factor(bound.work.count):
        return None, None, link and rate.value * factor / link.value
    if rate.unit == "FLOP/s":
        return peak and rate.value / peak.value, None, None
    return None, bandwidth and rate.value / bandwidth.value, None
