import copy

import pytest
from synthetic_profiles import KIB, MIB, synthetic_profile

from bookkit.errors import InputError
from bookkit.files import write_json
from bookkit.home import find_book
from bookkit.measure import read_timing_file, write_timing_file
from bookkit.measure.probes import select
from bookkit.measure.profile import Profile, load_profile


@pytest.fixture
def profile():
    return Profile.from_document(synthetic_profile())


def read_bandwidths(profile, threads=None):
    return {level.name: level.read_bandwidth for level in profile.levels(threads)}


def test_known_roofs_are_recovered(profile):
    assert (profile.peak("fp32", 1), profile.peak("fp64")) == pytest.approx((100e9, 200e9))
    levels = profile.levels(1)
    assert [level.capacity_bytes for level in levels] == [32 * KIB, MIB, None]
    assert [level.bandwidth for level in levels] == pytest.approx([400e9, 150e9, 20e9])
    assert [level.latency_seconds for level in levels] == pytest.approx([1e-9, 4e-9, 1e-7])
    assert profile.level_for(4 * MIB).name == "L2"
    assert profile.level_for(4 * MIB, threads=1).name == "DRAM"
    assert (profile.call_seconds(1), profile.call_seconds()) == (0.5e-6, 5e-6)
    assert (profile.lower_estimate, profile.warnings) == (False, ())


def test_unmeasured_thread_counts_scale_until_they_meet_the_roof_of_all(profile):
    assert profile.peak("fp32", 2) == pytest.approx(200e9)
    assert [level.bandwidth for level in profile.levels(2)] == pytest.approx([800e9, 300e9, 30e9])
    assert profile.peak("fp32", 64) == profile.peak("fp32")


def test_all_threads_never_get_less_bandwidth_than_one():
    document = synthetic_profile()
    for name, series in document["series"].items():
        if name.startswith("load") and name.endswith("t4"):
            series["samples"] = [3 * sample for sample in series["samples"]]
    assert Profile.from_document(document).bandwidth() == pytest.approx(20e9)


def test_noise_is_reported_and_does_not_lower_the_roofs():
    noisy = Profile.from_document(synthetic_profile(lag=0.4))
    assert noisy.peak("fp32", 1) == pytest.approx(100e9)
    assert "too noisy" in noisy.warnings[0]


def test_blas_above_the_vector_peak_becomes_the_peak_and_is_explained():
    document = synthetic_profile()
    blas = document["series"]["blas"] = copy.deepcopy(document["series"]["fp32_t1"])
    blas["parameters"] |= {"kernel": "blas", "flop": 1e9}
    profile = Profile.from_document(document)
    assert profile.peak("fp32", 1) == pytest.approx(1e12)
    assert "matrix unit" in profile.warnings[0]
    for series in document["series"].values():
        series["taken_share"] = 0.5
    assert "matrix unit" not in " ".join(Profile.from_document(document).warnings)


def test_a_sweep_that_stayed_in_cache_is_reported():
    document = synthetic_profile() | {"machine": {"advertised_cache_bytes": {"L3": 1024 * MIB}}}
    assert "may not be main memory" in Profile.from_document(document).warnings[0]


def test_a_cache_with_the_latency_of_memory_is_reported():
    document = synthetic_profile()
    for name, series in document["series"].items():
        if name.startswith("chase"):
            series["samples"] = [1e-7] * 3
    assert "chase sized for L2" in Profile.from_document(document).warnings[0]


def test_an_unmeasured_precision_names_those_measured(profile):
    with pytest.raises(InputError, match="fp32, fp64"):
        profile.peak("bf16")


def test_the_local_profile_is_found_in_the_data_folder(data_folder):
    with pytest.raises(InputError, match="`bookkit measure`"):
        load_profile("local")
    write_timing_file(data_folder / "roofs.json", synthetic_profile())
    assert load_profile("local").thread_counts == (1, 4)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("kind", "counts", "not a timing file"),
        ("format_version", 2, "format_version is 2"),
        ("measurement_contract.stack", " ", '"stack" is missing or blank'),
        ("measurement_contract.repetitions", 4, "has 3 samples"),
        ("series", {}, "no series"),
        ("series.fp32_t1", [], "no list of samples"),
        ("series.fp32_t1.samples", [1, -1, 1], "not a possible time"),
        ("series.fp32_t1.samples", [1, "1", 1], "not a possible time"),
        ("series.fp32_t1.parameters.flop", 10**400, "not a count"),
        ("series.fp32_t1.parameters.threads", None, "'threads'"),
        ("series.fp32_t1.parameters.precision", 32, "precision"),
        ("series.fp32_t4.parameters.role", [], "no fp32 peak for 4 threads"),
    ],
)
def test_a_damaged_profile_names_the_file_and_the_cause(tmp_path, path, value, cause):
    document = synthetic_profile()
    *parents, key = path.split(".")
    holder = document
    for parent in parents:
        holder = holder[parent]
    holder[key] = value
    write_json(tmp_path / "damaged.json", document)
    with pytest.raises(InputError, match=rf"damaged\.json: .*{cause}"):
        load_profile(tmp_path / "damaged.json")


def test_a_run_of_another_protocol_is_not_a_profile(tmp_path):
    document = synthetic_profile()
    document["series"] = {"copy": {"samples": [1, 1, 1]}}
    write_timing_file(tmp_path / "copy.json", document)
    assert read_timing_file(tmp_path / "copy.json") == document
    with pytest.raises(InputError, match="not a profile"):
        load_profile(tmp_path / "copy.json")


def test_a_faster_writing_kernel_raises_the_roof_and_not_the_read_bandwidth():
    document = synthetic_profile()
    for name, series in list(document["series"].items()):
        if name.startswith("load"):
            update = document["series"][f"update_{name}"] = copy.deepcopy(series)
            update["parameters"] |= {"kernel": "update", "bytes": 2 * series["parameters"]["bytes"]}
    profile = Profile.from_document(document)
    assert profile.bandwidth(1) == pytest.approx(40e9)
    assert read_bandwidths(profile, 1) == pytest.approx({"L1": 400e9, "L2": 150e9, "DRAM": 20e9})


def test_a_team_has_only_its_own_threads_private_caches(profile):
    found = [profile.level_for(size, threads=2) for size in (64 * KIB, 2 * MIB, 4 * MIB)]
    assert [level.name for level in found] == ["L1", "L2", "DRAM"]
    assert [level.read_bandwidth for level in found] == pytest.approx([800e9, 300e9, 40e9])


def test_a_profile_with_no_loop_that_only_loads_has_no_read_roof():
    gpu = load_profile(find_book().root / "measurements/gpu.json")
    assert [level.read_bandwidth for level in gpu.ceilings()] == [None, None]


@pytest.mark.parametrize("name", ["roofs", "roofs-crowded", "gpu"])
def test_no_sample_passes_the_roofs_of_its_own_threads_or_of_more(name):
    profile = load_profile(find_book().root / "measurements" / f"{name}.json")
    for probe in select(profile.probes, "stream"):
        for threads in {probe.threads, None}:
            level = profile.level_for(probe.working_set, threads)
            assert probe.best_rate <= level.bandwidth
            if level.read_bandwidth:
                assert probe.read_share * probe.best_rate <= level.read_bandwidth


def test_a_run_that_was_crowded_throughout_is_noisy_though_it_is_steady(profile):
    document = synthetic_profile()
    for series in document["series"].values():
        series["taken_share"] = 0.5
    crowded = Profile.from_document(document)
    assert (profile.noisy, crowded.noisy) == (False, True)
    assert "took the CPU for 50%" in crowded.warnings[0]


def test_work_that_was_dealt_out_raises_a_team_s_roofs_and_moves_no_edge(profile):
    document = synthetic_profile()
    for name, series in list(document["series"].items()):
        about = series["parameters"]
        is_small = about.get("working_set_bytes", 0) <= MIB
        if name.endswith("t4") and about["kernel"] in ("fma", "load") and is_small:
            document["series"][f"dealt_{name}"] = {
                "samples": [sample / 1.5 for sample in series["samples"]],
                "parameters": about | {"kernel": f"{about['kernel']}_dealt"},
            }
    mixed = Profile.from_document(document)
    assert mixed.peak() == pytest.approx(1.5 * profile.peak())
    assert read_bandwidths(mixed) == pytest.approx({"L1": 2400e9, "L2": 900e9, "DRAM": 30e9})
    assert [level.capacity_bytes for level in mixed.levels()] == [128 * KIB, 4 * MIB, None]


def test_a_disturbed_team_shows_no_cache_that_is_slower_than_memory():
    document = synthetic_profile()
    for series in document["series"].values():
        stated = series["parameters"]
        if (stated["role"], stated["threads"]) == ("stream", 4) and stated["bytes"] > 4 * MIB:
            slowed = 2 if stated["bytes"] <= 64 * MIB else 4
            series["samples"] = [slowed * sample for sample in series["samples"]]
    levels = Profile.from_document(document).levels(4)
    assert [level.name for level in levels] == ["L1", "L2", "DRAM"]
