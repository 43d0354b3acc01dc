"""Find the roofs: in the catalogue, in a profile, in the file judged, or as the reader states."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bookkit.devices import Device, find_device, is_device_file, reported_device
from bookkit.errors import InputError
from bookkit.judge.datasheet_roofs import from_datasheet
from bookkit.judge.options import ROOFS, Stated, names_in
from bookkit.judge.roofs import Need, Roof, Roofs

_OWN_PROFILES = ("local", "local-gpu")
MODEL_PRECISIONS = ("bf16", "fp16", "fp32")
NO_ROOFS = (
    "Give --device (an ID from `bookkit devices`, `local`, or a profile's path), "
    "or state the roofs with --peak, --bandwidth or --link."
)


class _Source(NamedTuple):
    precisions: tuple[str, ...]
    roofs: Callable[[Need, str | None, bool], Roofs]


@dataclass
class Machine:
    """The reader's options about the hardware. Stated roofs override the device's."""

    device: str | Path | None = None
    peak: float | None = None
    bandwidth: float | None = None
    link: float | None = None
    cache: float | None = None
    capacity: float | None = None
    unit: str | None = None
    hardware: str | None = None
    cold: bool = False
    """Hold data to main memory's roof, even if they fit in cache."""
    threads: int | None = None
    """As typed. A file's own count may be of a GPU's host."""
    _source: _Source | None = field(default=None, init=False)
    _known: dict[Need, Roofs] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if self.device is not None:
            self._source = _find(self.device)

    @classmethod
    def of(cls, stated: Stated) -> "Machine":
        """The machine that those of these options describe which are about roofs."""
        return cls(**{name: stated[name] for name in stated.keys() & {*names_in(ROOFS), "threads"}})

    def roofs(self, need: Need) -> Roofs:
        roofs = self._known.get(need)
        if roofs is None:
            roofs = _times(self._with_stated(self._of_device(need), need), need.devices)
            self._known[need] = roofs
        return roofs

    def _of_device(self, need: Need) -> Roofs:
        source = self._source
        if source is None and need.device and (named := reported_device(need.device)):
            source = _of_datasheet(named)
        if source is None:
            has_cores = need.threads and need.family == "kernel"
            return Roofs(device=need.device, kind=self.hardware or ("cpu" if has_cores else None))
        required = need.does_arithmetic and self.peak is None
        if need.dtype is None and need.family == "model":
            # Whatever their storage, models are multiplied in 16 bits where the device can.
            usual = (name for name in MODEL_PRECISIONS if name in source.precisions)
            need = need._replace(dtype=next(usual, None))
        elif required and need.dtype is None:
            raise InputError(
                f"The peak depends on the precision. Give --dtype: {', '.join(source.precisions)}."
            )
        roofs = source.roofs(need, self.unit or need.unit, required)
        # A model's host has threads too, whatever the device.
        if self.threads and need.family == "kernel" and roofs.is_accelerator:
            raise InputError(
                f"--threads counts CPU cores, and {roofs.device} is not a CPU. Leave it out."
            )
        return roofs

    def _with_stated(self, roofs: Roofs, need: Need) -> Roofs:
        roofs = replace(
            roofs,
            threads=need.threads,
            cache=self.cache or roofs.cache,
            capacity=self.capacity or roofs.capacity,
        )
        if self.peak is not None:
            unused = (("--threads", need.threads), ("--unit", self.unit))
            if ignored := " and ".join(name for name, given in unused if given):
                note = f"A stated peak is used as it stands, with no regard to {ignored}."
                roofs = replace(roofs, notes=(*roofs.notes, note))
            roofs = replace(roofs, peak=Roof(self.peak, "stated", stated=True))
        if bandwidth := self.bandwidth or (self.device is None and need.bandwidth):
            stated = Roof(bandwidth, "stated" if self.bandwidth else "the file's", stated=True)
            roofs = replace(roofs, bandwidth=stated, read_bandwidth=None, levels=())
        if self.link is not None:
            roofs = replace(roofs, link=Roof(self.link, "stated", stated=True))
        return roofs


def _of_datasheet(device: Device) -> _Source:
    return _Source(device.precisions, partial(from_datasheet, device))


def _find(device: str | Path) -> _Source:
    text = str(device)
    if is_device_file(text) or not _names_a_profile(device):
        return _of_datasheet(find_device(text))
    # Imported here, so that a verdict against a datasheet starts without NumPy.
    from bookkit.judge.profile_roofs import from_profile
    from bookkit.measure.profile import load_profile

    profile = load_profile(text.lower() if text.lower() in _OWN_PROFILES else text)
    return _Source(profile.precisions, partial(from_profile, profile))


def _names_a_profile(device: str | Path) -> bool:
    text = str(device)
    if isinstance(device, Path) or text.lower() in _OWN_PROFILES or text.lower().endswith(".json"):
        return True
    return "/" in text or "\\" in text or (len(text) < 200 and Path(text).is_file())


def _times(roofs: Roofs, count: int) -> Roofs:
    """The roofs of several devices that share the work evenly. Each has its own link."""
    if count == 1:
        return roofs

    def more(roof: Roof) -> Roof:
        return roof._replace(value=roof.value * count, source=f"{count} × {roof.source}")

    def total(value: float | None) -> float | None:
        return value and value * count

    return replace(
        roofs,
        count=count,
        peak=roofs.peak and more(roofs.peak),
        bandwidth=roofs.bandwidth and more(roofs.bandwidth),
        read_bandwidth=roofs.read_bandwidth and more(roofs.read_bandwidth),
        cache=total(roofs.cache),
        capacity=total(roofs.capacity),
        levels=tuple(
            level._replace(
                capacity=level.capacity * count,
                bandwidth=more(level.bandwidth),
                read_bandwidth=level.read_bandwidth and more(level.read_bandwidth),
            )
            for level in roofs.levels
        ),
        processors=roofs.processors and roofs.processors * count,
        one_thread_peak=total(roofs.one_thread_peak),
        one_thread_bandwidth=total(roofs.one_thread_bandwidth),
        other_peaks=roofs.other_peaks and tuple(map(more, roofs.other_peaks)),
        dense_peak=total(roofs.dense_peak),
    )
