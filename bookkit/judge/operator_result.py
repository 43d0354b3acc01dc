"""The verdict on all the calls of one operator and shape in a trace."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bookkit.errors import InputError
from bookkit.judge.causes import Cause, causes_of, first_of_each, traces
from bookkit.judge.causes.clue import Clue
from bookkit.judge.causes.memory import POOR_REUSE
from bookkit.judge.causes.tiles import KERNEL_CHOICE
from bookkit.judge.machines import Machine
from bookkit.judge.measurement import Measurement
from bookkit.judge.result import Result
from bookkit.judge.roofs import Need
from bookkit.judge.wording import shortened
from bookkit.readers.pytorch_trace.records import OperatorRecord
from bookkit.workloads.work import OWN, Workload

_CONVERSION = re.compile(r"(?i)nchwToNhwc|nhwcToNchw|transpose|direct_copy|AddPadding")
_NOT_VECTORISED = re.compile(r"::(?:unrolled_)?elementwise_kernel")
_TUNING = {
    "product": 'Tune it, with PYTORCH_TUNABLEOP_ENABLED=1 or torch.compile(mode="max-autotune").',
    "convolution": "Set torch.backends.cudnn.benchmark = True, and try channels_last.",
    "attention": "Time each back end in turn, under torch.nn.attention.sdpa_kernel.",
}


class OperatorResult(Result):
    """`seconds`, `flop` and `bytes` are one call's. The time is the mean, so that times add up."""

    __slots__ = ("record",)

    def __init__(self, record: OperatorRecord, measurement: Measurement, machine: Machine) -> None:
        super().__init__(measurement, machine)
        self.record = record

    @property
    def operator(self) -> str | None:
        """None for a kernel that no operator in the trace launched."""
        return self.record.operator

    @property
    def calls(self) -> int:
        return len(self.record.samples)

    @property
    def total_seconds(self) -> float:
        return self.record.total_seconds

    @property
    def lost_seconds(self) -> float | None:
        """The time of all its calls less their bounds, and zero if they beat them."""
        return max(self.total_seconds * (1 - self.fraction), 0.0) if self.fraction else None

    @property
    def own_keys(self) -> dict[str, Any]:
        return super().own_keys | {
            "operator": self.operator,
            "calls": self.calls,
            "total_seconds": self.total_seconds,
            "lost_seconds": self.lost_seconds,
            "group": self.record.group,
            "kernels": dict(self.record.kernels),
            "uncounted_because": self.record.lacks,
        }

    @property
    def causes(self) -> tuple[Cause, ...]:
        general = causes_of(self)
        if self.verdict != "below-bound":
            return general
        if self.record.group in _TUNING:
            # Its kernel is a library's, so it is tiled and fused already.
            general = tuple(cause for cause in general if cause.guide is not POOR_REUSE)
        ranked = sorted((*self._own_causes(), *general), key=lambda cause: -cause.clue.weight)
        for cause in ranked:
            if cause.guide is KERNEL_CHOICE:
                cause.clue.experiment = _TUNING.get(self.record.group)
        return first_of_each(ranked)

    def short_name(self, width: int) -> str:
        """Its name within `width`. The shape gives way last, since it tells rows apart."""
        operator, name = self.operator, self.name.removeprefix("void ")
        if operator is None or len(name) <= width:
            return shortened(name, width)
        if self.record.group == "compiled":
            return shortened(operator, width)
        shape = name.removeprefix(operator)
        return shortened(
            operator.removeprefix("aten::").removeprefix("_scaled_dot_product_") + shape, width
        )

    def _share_in(self, kernels: re.Pattern[str]) -> float:
        named = (seconds for name, seconds in self.record.kernels.items() if kernels.search(name))
        return sum(named) / self.total_seconds

    def _own_causes(self) -> Iterator[Cause]:
        """What its kernels' names show. A short kernel's fixed cost weighs more than these."""
        group, kernels = self.record.group, self.record.kernels
        if group in _TUNING and kernels:
            kernel = shortened(max(kernels, key=kernels.__getitem__).removeprefix("void "), 50)
            yield Cause(KERNEL_CHOICE, Clue(0.78, "The library chose {}.", kernel))
        if group == "transfer" and self.name.count("pageable"):
            clue = Clue(0.85, "The host's buffer is pageable, so the driver copies it once more.")
            yield Cause(traces.HOST_TRANSFERS, clue)
        elif group in ("element-wise", "copy"):
            if self._share_in(_NOT_VECTORISED) > 0.5:
                clue = Clue(0.85, "PyTorch ran its general kernel, which works out each address.")
                yield Cause(traces.STRIDED_ACCESS, clue)
        elif group != "compiled" and (share := self._share_in(_CONVERSION)) >= 0.15:
            template = "Kernels that only rearrange its data take {} of its time."
            yield Cause(
                traces.LAYOUT_CONVERSION, Clue(0.7 + share / 2, template, (share, "fraction"))
            )


def judge_operator(record: OperatorRecord, machine: Machine, threads: int | None) -> OperatorResult:
    """A record whose work or roof is unknown keeps its time, and has no verdict."""
    seconds = record.total_seconds / len(record.samples)
    measurement = Measurement(
        record.name,
        record.workload or Workload(OWN, record.name),
        seconds,
        repeats=len(record.samples),
        threads=threads,
        statistic="mean",
        on_device=True,
        device=record.device,
        lacks=record.lacks or (None if seconds else "It is too short for the trace's clock."),
    )
    try:
        if record.workload and record.group == "transfer":
            machine = _over_host_link(machine, record.device)
        return OperatorResult(record, measurement, machine)
    except InputError as error:
        work = measurement.work
        if work.dtype == "tf32":
            # The same kernels run in FP32 on a device that has no TF32.
            plain = replace(work, dtype="fp32")
            return judge_operator(replace(record, workload=plain), machine, threads)
        unjudged = replace(measurement, device=None, lacks=measurement.lacks or str(error))
        return OperatorResult(record, unjudged, Machine())


def _over_host_link(machine: Machine, name: str | None) -> Machine:
    device = machine.roofs(Need(None, False, device=name)).datasheet
    if device is None or device.host_link is None:
        raise InputError("The rate of the link to the host is not known.")
    return replace(machine, link=device.host_link.base)
