import pytest

from bookkit.devices import load_device
from bookkit.errors import InputError
from bookkit.textbook.shared import peaks


@pytest.mark.parametrize("device", ["v100", "t4", "a100-80gb", "h100-sxm", "h100-pcie", "rtx-3090"])
def test_a_gpu_s_parts_give_its_published_fp32_peak(device):
    parts = (
        load_device(device).fact(name).base
        for name in ("sm_count", "fp32_lanes_per_sm", "clock_max")
    )
    assert peaks.peak(*parts) == pytest.approx(
        load_device(device).fact("fp32_vector").base, rel=0.006
    )


def test_two_grace_dies_give_the_published_fp64_headline():
    lanes = peaks.vector_lanes(pipes=4, vector_bytes=16, word_bytes=8)
    assert round(peaks.peak(144, lanes, 3.1e9) / 1e12, 1) == 7.1


@pytest.mark.parametrize("device", ["gh200-gpu", "rtx-3090"])
def test_a_bus_gives_the_published_bandwidth(device):
    bus, clock = (
        load_device(device).fact("memory_bus_width").base,
        load_device(device).fact("memory_clock").base,
    )
    published = load_device(device).fact("memory_bandwidth").base
    assert peaks.bus_bandwidth(bus, clock) == pytest.approx(published, rel=0.006)


@pytest.mark.parametrize(("threads", "expected"), [(1, 10), (8, 80), (16, 80)])
def test_threads_add_to_the_peak_only_while_they_add_cores(threads, expected):
    assert peaks.peak_in_use(10, threads, cores=8) == expected


def test_no_threads_is_refused():
    with pytest.raises(InputError, match="needs a thread"):
        peaks.peak_in_use(10, 0, cores=8)
