import pytest
from synthetic_profiles import synthetic_profile

from bookkit.registry.table import Functions


def series(seconds, **parameters):
    return {"samples": [seconds / 2, seconds, seconds * 3], "parameters": parameters}


def test_a_summary_gives_rates_only_for_recorded_amounts():
    run = {"series": {"copy": series(2, bytes=10), "wait": series(1)}}
    result, units = Functions().look_up("timing.summary").evaluate({"run": run})
    assert result["copy"]["achieved_bytes_per_second"] == 5
    assert result["copy"]["spread_fraction"] == (4 - 1.5) / 2
    assert units["copy.achieved_bytes_per_second"] == "B/s"
    assert not any("per_second" in field for field in result["wait"])


def test_a_sweep_scores_higher_against_itself_than_against_the_roofs():
    timed = {
        "copy_16": series(1, bytes=20e9),
        "copy_64": series(2, bytes=20e9),
        "matmul_512": series(1, flop=80e9, bytes=1e9),
        "roof_load": series(1, bytes=30e9, working_set_bytes=1),
        "roof_update": series(1, bytes=40e9),
        "roof_fma": series(1, flop=100e9, threads=1),
    }
    result, _ = Functions().look_up("roofs.copy_and_product").evaluate({"run": {"series": timed}})
    assert result["copy_64_fraction_of_local_bandwidth_ceiling"] == 0.5
    assert result["copy_by_mib"]["64"]["fraction_of_independent_roof"] == 0.25
    assert result["copy_by_mib"]["64"]["bound_seconds"] == 0.5
    assert result["matmul_512_fraction_of_local_arithmetic_ceiling"] == 1
    assert result["matmul_by_order"]["512"]["fraction_of_independent_roof"] == 0.8
    assert result["independent_roofs"]["bandwidth_kernel"] == "update"
    assert result["independent_roofs"]["ridge_flop_per_byte"] == 2.5


def test_a_profile_claim_gives_the_ridge_of_every_level():
    result, units = Functions().look_up("roofs.profile").evaluate({"run": synthetic_profile()})
    assert result["one_thread"]["DRAM"]["fp32_ridge"] == pytest.approx(5)
    assert result["all_threads"]["fp64"]["peak_flop_per_second"] == pytest.approx(200e9)
    assert units["one_thread.L1.capacity_bytes"] == "B"
