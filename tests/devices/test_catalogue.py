"""The shipped files load, and their peaks follow from their own unit counts and clocks."""

import pytest

from bookkit.devices import REFERENCE_HEADROOM, device_ids, load_device
from bookkit.units import base_unit, is_unit

DEVICES = [load_device(device_id) for device_id in device_ids()]


def having(*fields):
    found = [device for device in DEVICES if all(field in device.facts for field in fields)]
    assert found
    return pytest.mark.parametrize("device", found, ids=lambda device: device.id)


def product(device, *fields):
    result = 1
    for field in fields:
        result *= device.fact(field).base
    return result


def test_the_devices_that_claims_and_reports_name_are_there():
    assert set(device_ids()) >= {
        *("gh200-gpu", "gh200-grace", "h100-sxm", "h100-pcie", "h200", "a100-40gb", "a100-80gb"),
        *("v100", "t4", "l4", "rtx-3090", "rtx-4090", "b200", "mi250x", "mi300x", "tpu-v5e"),
        *("a800", "h20", "rtx-a6000", "titan-xp", "p100-sxm2", "rtx-5090", "gb200-gpu", "l40s"),
    }


@having()
def test_every_figure_has_a_unit_and_a_source(device):
    for figure in device.facts.values():
        for version in (figure, *figure.conflicts):
            assert is_unit(version.unit)
            assert base_unit(version.unit) == base_unit(figure.unit)
            assert version.source
            assert (
                version.url.startswith(("https://", "http://"))
                if version.url
                else not version.from_vendor
            )
        assert all(other.base != figure.base for other in figure.conflicts)
    assert device.peaks
    for peak in device.peaks:
        assert base_unit(peak.fact.unit) == ("OP/s" if peak.precision == "int8" else "FLOP/s")
    assert base_unit(device.bandwidth.unit) == "B/s"


@having()
def test_a_default_is_the_fastest_unit_of_its_own_precision(device):
    for precision in device.precisions:
        default = device.peak(precision)
        assert default.name.startswith(precision + "_")
        assert default.base == max(p.fact.base for p in device.peaks if p.precision == precision)


@having("sm_count", "fp32_lanes_per_sm", "clock_max")
def test_vector_peak_follows_from_lanes_and_clock(device):
    derived = 2 * product(device, "sm_count", "fp32_lanes_per_sm", "clock_max")
    assert derived == pytest.approx(device.fact("fp32_vector").base, rel=0.006)


@having("fp32_lane_count")
def test_vector_peak_follows_from_a_total_of_lanes(device):
    derived = 2 * product(device, "fp32_lane_count", "clock_max")
    assert derived == pytest.approx(device.peak("fp32").base, rel=0.002)


@having("fp16_fma_per_tensor_core")
def test_tensor_peaks_follow_from_tensor_cores_and_clock(device):
    for precision in device.precisions:
        if (rate := f"{precision}_fma_per_tensor_core") in device.facts:
            slower = precision != "fp64" and "clock_tensor" in device.facts
            clock = "clock_tensor" if slower else "clock_max"
            derived = product(device, "sm_count", "tensor_cores_per_sm", rate, clock)
            tolerance = 0.012 if device.id == "b200" else 0.002
            assert derived == pytest.approx(device.peak(precision, "tensor").base, rel=tolerance)


@having("cu_count", "fp64_vector_per_cu")
def test_amd_peaks_follow_from_compute_units_and_clock(device):
    for peak in device.peaks:
        if peak.precision != "int8":
            derived = product(device, "cu_count", f"{peak.fact.name}_per_cu", "clock_max")
            assert derived == pytest.approx(peak.fact.base, rel=0.001)


@pytest.mark.parametrize(("precision", "width"), [("fp64", 8), ("fp32", 4)])
def test_grace_peaks_follow_from_pipes_and_base_clock(precision, width):
    grace = load_device("gh200-grace")
    per_cycle = 2 * product(grace, "simd_pipe_count", "simd_width") / width
    assert per_cycle == grace.fact(f"{precision}_flop_per_cycle").base
    derived = per_cycle * product(grace, "core_count", "clock_base")
    assert derived == pytest.approx(grace.peak(precision).base, rel=0.001)


@having("memory_bus_width")
def test_bandwidth_follows_from_bus_and_clock(device):
    derived = 2 * product(device, "memory_bus_width", "memory_clock")
    assert derived == pytest.approx(device.bandwidth.base, rel=0.006)


@having("bf16_tensor_sparse")
def test_sparse_headlines_are_twice_the_dense_peaks(device):
    assert device.has_sparsity
    for precision in ("tf32", "bf16", "fp16", "fp8"):
        sparse = device.fact(f"{precision}_tensor_sparse").base
        assert sparse == pytest.approx(2 * device.peak(precision).base, rel=0.002)


def test_the_well_known_traps_are_avoided():
    assert load_device("gh200-gpu").peak("fp32").base == 67e12
    assert load_device("h100-sxm").peak("bf16").base == 989.4e12
    assert load_device("rtx-4090").fact("bf16_tensor").value == 165.2
    assert load_device("gh200-gpu").fact("l2_cache").base == 62_914_560
    assert [other.value for other in load_device("t4").fact("memory_bandwidth").conflicts] == [300]


@having("bf16_tensor", "fp16_tensor")
def test_both_sixteen_bit_formats_run_at_one_rate(device):
    assert device.peak("bf16").base == pytest.approx(device.peak("fp16").base, rel=0.001)


@having("int8_tensor", "fp16_tensor")
def test_int8_is_twice_the_fastest_fp16(device):
    fp16 = device.fp16_accumulate_peak("fp16") or device.peak("fp16")
    assert device.peak("int8").base == pytest.approx(2 * fp16.base, rel=0.015)


@having()
def test_a_link_has_a_name_and_is_slower_than_memory(device):
    assert (device.link is None) == (device.link_name is None)
    assert device.link is None or device.link.base < device.bandwidth.base
    assert device.capacity or device.kind == "cpu"
    assert device.host_link is None or not device.unified_memory


@having("best_measured_bf16_matmul")
def test_only_a_reference_clock_lets_a_product_pass_the_peak(device):
    share = device.fact("best_measured_bf16_matmul").base / device.peak("bf16").base
    assert share < (REFERENCE_HEADROOM if device.clock_is_reference else 1)


def test_one_die_is_half_of_the_card():
    card = load_device("mi250x")
    die = load_device(card.die)
    assert (card.dies, die.dies) == (2, 1)
    assert die.precisions == card.precisions
    for name in die.facts.keys() - {"clock_max", "link_bandwidth"}:
        assert die.fact(name).base == card.fact(name).base / 2


def test_links_are_each_way():
    h100, l40s = load_device("h100-sxm"), load_device("l40s")
    assert (h100.link.base, h100.host_link.base, h100.switch_reduces) == (450e9, 63e9, True)
    assert (l40s.link.base, l40s.host_link.base, l40s.switch_reduces) == (32e9, 32e9, False)
    assert not load_device("a100-80gb").switch_reduces
