"""An accelerator as the reader's own PyTorch sees it. PyTorch is imported only here, on demand."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from bookkit.devices import reported_device
from bookkit.errors import InputError
from bookkit.measure.gpu_sensors import Sensors, find_sensors
from bookkit.measure.resources import available_memory
from bookkit.measure.run import Run
from bookkit.measure.sampling import Hook, Stopwatch

DEVICE_VARIABLE = "BOOKKIT_TORCH_DEVICE"
# Between FP32's rounding error (about 1e-7) and that of TF32's ten-bit mantissa (about 3e-4).
FP32_ERROR_LIMIT = 2e-5
# What each backend calls its count of processors and its L2. Older versions lack some.
_PROPERTY_NAMES = {
    "cuda": ("multi_processor_count", "L2_cache_size"),
    "xpu": ("gpu_subslice_count", "last_level_cache_size"),
}
# ROCm reports the L2 of one of these architectures' dies, and nothing of the cache behind it.
_SEVERAL_DIES = ("gfx94", "gfx95")


class TorchDevice:
    """The device that `BOOKKIT_TORCH_DEVICE` names, or else the first GPU."""

    def __init__(self) -> None:
        self.torch = torch = _import_torch()
        name = os.environ.get(DEVICE_VARIABLE) or _first_gpu(torch)
        try:
            self.device = torch.device(name)
            torch.ones(1, device=self.device).item()
            self.backend = getattr(torch, self.device.type)
        except (RuntimeError, AssertionError, AttributeError, ImportError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"PyTorch cannot use the device {name!r} ({cause}). "
                f"Set {DEVICE_VARIABLE} to one that it can, such as cuda:0."
            ) from None
        self.is_cuda = self.device.type == "cuda"
        # Waiting, events and graphs all act on the current device.
        if self.device.type in _PROPERTY_NAMES and self.device.index is not None:
            self.backend.set_device(self.device)

    def describe(self) -> dict[str, Any]:
        """Its name, and what PyTorch reports of its size."""
        if self.device.type not in _PROPERTY_NAMES:
            get_name = getattr(self.torch.backends.mps, "get_name", None)
            name = get_name() if get_name and self.device.type == "mps" else None
            return {"name": name or f"PyTorch's {self.device.type} device"}
        properties = self.backend.get_device_properties(self.device)
        processors, cache = _PROPERTY_NAMES[self.device.type]
        architecture = getattr(properties, "gcnArchName", "") if self.torch.version.hip else ""
        return {
            "name": properties.name,
            "memory_bytes": properties.total_memory,
            "multiprocessors": getattr(properties, processors, None),
            "l2_bytes": getattr(properties, cache, 0),
            **({"architecture": architecture} if architecture else {}),
            **(self.sensors.describe() if self.sensors else {}),
        }

    @cached_property
    def sensors(self) -> Sensors | None:
        if not self.is_cuda:
            return None
        uuid = getattr(self.torch.cuda.get_device_properties(self.device), "uuid", None)
        return find_sensors(f"GPU-{uuid}") if uuid else None

    def stack(self) -> str:
        """PyTorch's version and its runtime's."""
        runtimes = {"CUDA": self.torch.version.cuda, "ROCm": self.torch.version.hip}
        runtimes["oneAPI"] = getattr(self.torch.version, "xpu", None)
        built = "".join(f", {name} {version}" for name, version in runtimes.items() if version)
        return f"PyTorch {self.torch.__version__}{built}"

    def free_memory(self) -> int:
        if self.is_cuda:
            return int(self.backend.mem_get_info()[0])
        if self.device.type != "xpu":
            return available_memory()
        # Not every Intel GPU can say what is free, and an integrated one shares the host's memory.
        total = self.backend.get_device_properties(self.device).total_memory
        return min(int(total - self.backend.memory_allocated()), available_memory())

    def random(self, *shape: int, dtype: str = "float32") -> Any:
        """Values in [-1, 1). Zeros would draw less power, and so run at a higher clock."""
        tensor = self.torch.empty(shape, dtype=getattr(self.torch, dtype), device=self.device)
        return tensor.uniform_(-1, 1)

    def waited_for(self, launch: Hook) -> Hook:
        """A call that launches, and returns only when the device has finished."""
        wait = self.backend.synchronize

        def launch_and_wait() -> None:
            launch()
            wait()

        return launch_and_wait

    @property
    def stopwatch(self) -> Stopwatch | None:
        """Device events where PyTorch's are dependable; elsewhere the timer reads its own clock."""
        return self._time_with_events if self.is_cuda else None

    @property
    def replay_stopwatch(self) -> Stopwatch | None:
        """Like `stopwatch`, but the batch is replayed as a graph, so no launch holds it up."""
        return self._time_replay if self.is_cuda else None

    @contextmanager
    def tf32(self, allowed: bool) -> Iterator[tuple[str, str]]:
        """Set the switch that lets FP32 products round to TF32; yields its name and setting."""
        # Intel's GPUs have a switch of their own, and ignore the other.
        onednn = self.torch.backends.mkldnn
        if self.device.type == "xpu" and hasattr(onednn, "allow_tf32"):
            before, onednn.allow_tf32 = onednn.allow_tf32, allowed
            try:
                yield "mkldnn.allow_tf32", str(onednn.allow_tf32)
            finally:
                onednn.allow_tf32 = before
            return
        before = self.torch.get_float32_matmul_precision()
        self.torch.set_float32_matmul_precision("high" if allowed else "highest")
        try:
            yield "float32_matmul_precision", self.torch.get_float32_matmul_precision()
        finally:
            self.torch.set_float32_matmul_precision(before)

    def rounds_fp32_products(self) -> bool:
        """Whether FP32 products now lose precision. A switch can be overridden or do nothing."""
        a, b = self.random(512, 512), self.random(512, 512)
        exact = a.cpu().double() @ b.cpu().double()
        error = ((a @ b).cpu().double() - exact).norm() / exact.norm()
        return bool(error > FP32_ERROR_LIMIT)

    def _time_with_events(self, batch: Hook) -> float:
        start, end = (self.backend.Event(enable_timing=True) for _ in range(2))
        start.record()
        batch()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) / 1e3

    def _time_replay(self, batch: Hook) -> float:
        graph = self.backend.CUDAGraph()
        with self.backend.stream(self._capture_stream):
            # A library sets up its workspace on first meeting a stream, which must not be captured.
            batch()
            self.backend.synchronize()
            graph.capture_begin()
            batch()
            graph.capture_end()
        # The timed replay queues behind this one, so the device does not idle on the clock.
        graph.replay()
        return self._time_with_events(graph.replay)

    @cached_property
    def _capture_stream(self) -> Any:
        """The default stream cannot be captured."""
        return self.backend.Stream()


@contextmanager
def on_device(run: Run) -> Iterator[TorchDevice]:
    """Name the device in a run's contract, and turn its failures into plain errors."""
    device = TorchDevice()
    accelerator = run.machine["accelerator"] = device.describe()
    run.device = f"{accelerator['name']}, driven by {run.machine['cpu']}"
    if run.machine["virtual"]:
        run.device += " (virtual machine)"
    if device.device.type != "cpu":
        run.machine["advertised_cache_bytes"] = device_caches(accelerator)
    run.note(device.stack())
    if "driver" in accelerator:
        run.note(f"driver {accelerator['driver']}")
    try:
        yield device
    except RuntimeError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"PyTorch failed on the device ({cause}). If memory ran out, free some, or use --quick."
        ) from None


def device_caches(accelerator: Mapping[str, Any]) -> dict[str, float]:
    """The whole device's caches: as reported, or from the catalogue where that is one die's."""
    if not accelerator.get("architecture", "").startswith(_SEVERAL_DIES):
        return {"L2": accelerator["l2_bytes"]} if accelerator.get("l2_bytes") else {}
    device = reported_device(accelerator["name"])
    # A partition of the device has its name and fewer of its dies.
    if not (device and device.cores and device.cores.base == accelerator["multiprocessors"]):
        return {}
    facts = {name: device.facts.get(f"{name.lower()}_cache") for name in ("L2", "L3")}
    return {name: fact.base for name, fact in facts.items() if fact}


def _import_torch() -> Any:
    try:
        import torch
    except (ImportError, OSError) as error:
        raise InputError(
            f"--gpu uses your own PyTorch, which cannot be imported ({error}). Install a build "
            "for your GPU in the same environment as bookkit: https://pytorch.org/get-started/"
        ) from None
    return torch


def _first_gpu(torch: Any) -> str:
    for kind in ("cuda", "xpu", "mps"):
        probe = getattr(torch.backends if kind == "mps" else torch, kind, None)
        if probe is not None and probe.is_available():
            return kind
    raise InputError(
        f"PyTorch {torch.__version__} sees no GPU. Check the driver, and that this build of "
        "PyTorch is not CPU-only. Plain `bookkit measure` measures the CPU."
    )
