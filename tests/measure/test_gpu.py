"""The GPU protocols, on PyTorch's CPU device."""

import sys
from contextlib import nullcontext
from types import SimpleNamespace

import needs
import pytest

from bookkit.errors import InputError
from bookkit.measure import Run, gpu_products, run_protocol
from bookkit.measure.gpu_sensors import Reading, find_sensors
from bookkit.measure.profile import Profile
from bookkit.measure.protocols import gpu
from bookkit.measure.torch_device import TorchDevice, device_caches


@pytest.fixture
def torch(monkeypatch):
    torch = needs.module("torch")
    monkeypatch.setenv("BOOKKIT_TORCH_DEVICE", "cpu")
    # Stop each sweep after its first product: a CPU takes too long over the rest.
    monkeypatch.setattr(gpu, "LONGEST_PRODUCT_SECONDS", 0)
    # A team of threads spins while it waits for a core that another test holds.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield torch
    torch.set_num_threads(threads)


def test_the_protocol_gives_a_profile_with_warm_and_cold_copies(torch, monkeypatch):
    monkeypatch.setattr(TorchDevice, "free_memory", lambda self: 4 * 8 * 2**20)
    document = run_protocol("gpu", quick=True)
    profile = Profile.from_document(document)
    assert {"fp32", "bf16"} <= set(profile.precisions)
    assert profile.lower_estimate
    assert profile.levels()[-1].name == "device memory"
    warm, cold = (document["series"][f"copy_1MiB_{cache}"] for cache in ("warm", "cold"))
    assert warm["inner_loops"] == cold["inner_loops"]
    assert document["series"]["matmul_fp32_256"]["parameters"]["tf32_switch"] == "highest"
    assert torch.__version__ in profile.contract["stack"]


@pytest.mark.parametrize(
    ("name", "replayed"), [("gpu", "copy_1MiB_cold"), ("gpu-queue", "device_64")]
)
def test_a_graph_is_captured_and_timed_on_a_real_gpu(torch, monkeypatch, name, replayed):
    if not torch.cuda.is_available():
        pytest.skip("there is no CUDA device")
    monkeypatch.setenv("BOOKKIT_TORCH_DEVICE", "cuda:0")
    document = run_protocol(name, quick=True)
    assert torch.cuda.get_device_name(0) in document["measurement_contract"]["device"]
    assert "graph's replay" in document["measurement_contract"]["stack"]
    assert replayed in document["series"]


def test_a_cold_sample_visits_the_whole_pool_and_a_warm_one_a_single_pair(torch, monkeypatch):
    sources, cases = [], {}
    monkeypatch.setattr(torch, "neg", lambda source, out: sources.append(source.data_ptr()))
    monkeypatch.setattr(TorchDevice, "free_memory", lambda self: 4 * 8 * 2**20)
    monkeypatch.setattr(Run, "interleave", lambda self, new: cases.update(new))
    gpu._copies(Run("none", quick=True), TorchDevice())
    for cache, distinct in (("warm", 1), ("cold", 8)):
        sources.clear()
        case = cases[f"negate_1MiB_{cache}"]
        for _ in range(case.inner_loops):
            case.call()
        assert (len(sources), len(set(sources))) == (8, distinct)


def test_the_queue_protocol_gives_every_clock_the_same_batch(torch):
    series = run_protocol("gpu-queue", quick=True)["series"]
    assert len({series[f"{way}_64"]["inner_loops"] for way in ("host", "queued", "waited")}) == 1
    assert series["finished"]["inner_loops"] == series["unwaited_8"]["inner_loops"] == 8
    assert "device_64" not in series


def test_a_slow_device_gets_smaller_products(torch, monkeypatch):
    monkeypatch.setattr(gpu_products, "_best_seconds", lambda device, order: order**3)
    assert gpu_products.orders_within(TorchDevice(), (1, 2, 4, 8), 64) == [1, 2, 4]
    assert gpu_products.orders_within(TorchDevice(), (4, 8), 1) == [4]


@pytest.mark.parametrize("name", ["gpu-queue", "gpu-power"])
def test_a_device_without_bf16_is_told_so(torch, monkeypatch, name):
    def refuse(*_, **__):
        raise TypeError("BFloat16 is not supported")

    monkeypatch.setattr(torch, "matmul", refuse)
    with pytest.raises(InputError, match="BF16, which this device does not support"):
        run_protocol(name, quick=True)


def test_the_power_protocol_keeps_one_reading_for_each_sustained_sample(torch, monkeypatch):
    assert "nvidia-ml-py" in run_protocol("gpu-power", quick=True)["measurement_contract"]["stack"]
    sensors = SimpleNamespace(read=lambda: Reading(1.5e9, 700.0, True))
    monkeypatch.setattr(TorchDevice, "sensors", sensors)
    series = run_protocol("gpu-power", quick=True)["series"]["zeros_sustained"]
    assert series["parameters"]["clock_hertz"] == [1.5e9] * len(series["samples"])
    assert series["parameters"]["power_capped"] == [1.0] * len(series["samples"])


@pytest.mark.parametrize("reasons", ["Event", "Throttle"])
def test_sensors_give_base_units_and_are_absent_if_one_is_unsupported(monkeypatch, reasons):
    nvml = SimpleNamespace(
        NVMLError=OSError,
        NVML_CLOCK_SM=1,
        nvmlInit=int,
        nvmlDeviceGetHandleByUUID=str,
        nvmlSystemGetDriverVersion=lambda: "580",
        nvmlDeviceGetMaxClockInfo=lambda handle, clock: 1980,
        nvmlDeviceGetClockInfo=lambda handle, clock: 1500,
        nvmlDeviceGetEnforcedPowerLimit=lambda handle: 700_000,
        nvmlDeviceGetPowerUsage=lambda handle: 650_000,
        **{f"nvmlDeviceGetCurrentClocks{reasons}Reasons": lambda handle: 0b101},
    )
    monkeypatch.setitem(sys.modules, "pynvml", nvml)
    sensors = find_sensors("GPU-0")
    assert sensors.read() == (1.5e9, 650, True)
    assert sensors.describe()["power_limit_watts"] == 700

    def unsupported(handle):
        raise nvml.NVMLError

    nvml.nvmlDeviceGetPowerUsage = unsupported
    assert find_sensors("GPU-0") is None
    monkeypatch.setitem(sys.modules, "pynvml", None)
    assert find_sensors("GPU-0") is None


def test_tf32_is_timed_with_its_switch_on_and_the_switch_is_put_back(torch, monkeypatch):
    monkeypatch.setattr(TorchDevice, "rounds_fp32_products", lambda self: True)
    run = Run("none", quick=True)
    gpu._products(run, TorchDevice(), "tf32")
    assert run.timings["matmul_tf32_256"].parameters["tf32_switch"] == "high"
    assert torch.get_float32_matmul_precision() == "highest"


def test_tf32_forced_on_is_not_passed_off_as_fp32(torch, monkeypatch):
    exact = torch.Tensor.__matmul__

    def rounding(a, b):
        # FP16 has TF32's mantissa.
        return (
            exact(a.half().float(), b.half().float()) if a.dtype == torch.float32 else exact(a, b)
        )

    monkeypatch.setattr(torch.Tensor, "__matmul__", rounding)
    with pytest.raises(InputError, match="TORCH_ALLOW_TF32_CUBLAS_OVERRIDE"):
        run_protocol("gpu", quick=True)


def test_events_bracket_the_batch_and_their_milliseconds_become_seconds(torch):
    log = []
    event = SimpleNamespace(
        record=lambda: log.append("record"),
        synchronize=lambda: log.append("wait"),
        elapsed_time=lambda end: 2.5,
    )
    device = TorchDevice()
    device.is_cuda, device.backend = True, SimpleNamespace(Event=lambda enable_timing: event)
    assert device.stopwatch(lambda: log.append("batch")) == 0.0025
    assert log == ["record", "batch", "record", "wait"]


def test_only_the_second_replay_of_a_graph_is_timed(torch, monkeypatch):
    log = []
    graph = SimpleNamespace(
        capture_begin=lambda: log.append("begin"),
        capture_end=lambda: log.append("end"),
        replay=lambda: log.append("replay"),
    )
    device = TorchDevice()
    device.is_cuda = True
    device.backend = SimpleNamespace(
        CUDAGraph=lambda: graph, Stream=int, stream=nullcontext, synchronize=int
    )
    monkeypatch.setattr(device, "_time_with_events", lambda batch: (log.append("timed"), batch()))
    device.replay_stopwatch(lambda: log.append("batch"))
    assert log == ["batch", "begin", "batch", "end", "replay", "timed", "replay"]


def test_an_unusable_device_is_named(torch, monkeypatch):
    monkeypatch.setenv("BOOKKIT_TORCH_DEVICE", "abacus")
    with pytest.raises(InputError, match="abacus"):
        TorchDevice()


def test_without_pytorch_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match="Install a build"):
        run_protocol("gpu")


def test_an_intel_gpu_is_selected_named_and_given_its_own_tf32_switch(monkeypatch):
    selected = []
    properties = SimpleNamespace(name="Arc B580", total_memory=2**20, last_level_cache_size=2**24)
    fake = SimpleNamespace(
        device=lambda name: SimpleNamespace(type="xpu", index=1),
        ones=lambda *_, **__: SimpleNamespace(item=int),
        version=SimpleNamespace(hip=None),
        backends=SimpleNamespace(mkldnn=SimpleNamespace(allow_tf32=False)),
        xpu=SimpleNamespace(
            set_device=selected.append,
            get_device_properties=lambda device: properties,
            memory_allocated=lambda: 2**10,
        ),
    )
    monkeypatch.setitem(sys.modules, "torch", fake)
    monkeypatch.setenv("BOOKKIT_TORCH_DEVICE", "xpu:1")
    device = TorchDevice()
    assert [chosen.index for chosen in selected] == [1]
    assert device.describe()["name"] == "Arc B580"
    assert device_caches(device.describe()) == {"L2": 2**24}
    assert device.free_memory() == 2**20 - 2**10
    with device.tf32(allowed=True) as switch:
        assert switch == ("mkldnn.allow_tf32", "True")
    assert fake.backends.mkldnn.allow_tf32 is False


@pytest.mark.parametrize(
    ("architecture", "processors", "mib"),
    [("gfx942:xnack-", 304, {"L2": 32, "L3": 256}), ("gfx942", 38, {}), ("gfx90a", 304, {"L2": 4})],
)
def test_one_die_s_l2_is_not_taken_for_the_device_s(architecture, processors, mib):
    reported = {"name": "AMD Instinct MI300X", "l2_bytes": 4 * 2**20, "architecture": architecture}
    caches = device_caches(reported | {"multiprocessors": processors})
    assert {name: size / 2**20 for name, size in caches.items()} == mib
