"""Verdicts against measured profiles."""

import json
from pathlib import Path

import pytest
from synthetic_profiles import KIB, MIB, synthetic_profile

from bookkit.judge import judge
from bookkit.measure.probes import select
from bookkit.measure.profile import load_profile

MEASUREMENTS = Path(__file__).parents[2] / "measurements"
# The judge's kernel with the same reads and writes, and how many arrays it has.
LIKE = {"load": ("dot", 2), "copy": ("copy", 2), "copy_nt": ("copy", 2), "triad": ("triad", 3)}


def fraction(path, **options):
    (result,) = judge(device=path, **options).results
    return result.fraction_of_bound


@pytest.mark.parametrize("name", ["roofs", "roofs-crowded", "gpu"])
def test_no_sample_of_a_profile_is_above_its_own_bound(name):
    path = MEASUREMENTS / f"{name}.json"
    probes, rows = load_profile(path).probes, {False: [], True: []}

    def add(probe, **work):
        threads = {} if name == "gpu" else {"threads": probe.threads}
        rows[probe.role == "cold"].append(
            {"name": f"probe {len(rows[False]) + len(rows[True])}"} | work | threads
        )

    for probe in [*select(probes, "stream"), *select(probes, "cold")]:
        seconds = probe.working_set / probe.best_rate
        add(probe, bytes=probe.working_set, time_s=seconds)
        if probe.kernel in LIKE:
            kernel, arrays = LIKE[probe.kernel]
            length = int(probe.working_set) // (4 * arrays)
            add(probe, kernel=kernel, n=length, dtype="fp32", time_s=seconds)
    for probe in select(probes, "peak"):
        add(probe, flop=probe.amount, dtype=probe.precision, time_s=min(probe.samples))
    fractions = []
    for cold, group in rows.items():
        for keys in {tuple(row) for row in group}:
            alike = [row for row in group if tuple(row) == keys]
            results = judge(alike, device=path, cold=cold).results
            assert len(results) == len(alike)
            fractions += [result.fraction_of_bound for result in results]
    assert max(fractions) == pytest.approx(1, abs=1e-6)


def test_data_just_past_a_cache_are_held_against_the_slope(run):
    path = MEASUREMENTS / "roofs.json"
    assert fraction(path, bytes="96MiB", rate="109GB/s") == pytest.approx(1, abs=0.002)
    _, out, _ = run("--device", path, "--bytes", "96MiB", "--rate", "109GB/s")
    assert out.startswith("Near the bound")
    assert "outgrow L3" in out and "fit in" not in out
    assert fraction(path, bytes="96MiB", rate="109GB/s", cache="8MiB") > 1.7


@pytest.fixture
def close_levels(tmp_path):
    """L3 streams nearly as fast as L2, and an update in place moves 1.8 times a load's bytes."""
    levels = ((32 * KIB, 180e9, 1.4e-9), (MIB, 106e9, 4.5e-9), (8 * MIB, 89e9, 19e-9))
    document = synthetic_profile(threads=(1,), levels=(*levels, (None, 31e9, 150e-9)))
    document["machine"] = {"advertised_cache_bytes": {"L1": 32 * KIB, "L2": MIB, "L3": 32 * MIB}}
    for name, series in list(document["series"].items()):
        if name.startswith("load"):
            faster = {"kernel": "update", "bytes": 1.8 * series["parameters"]["bytes"]}
            document["series"][f"update_{name}"] = series | {
                "parameters": series["parameters"] | faster
            }
    path = tmp_path / "roofs.json"
    path.write_text(json.dumps(document))
    return path


@pytest.mark.parametrize(
    ("kernel", "length", "rate", "level", "expected"),
    [
        ("dot", 2**26, 30, None, 30 / 31),
        ("dot", 2**20, 85, "L3", 85 / 89),
        ("dot", 2**16, 85, "L2", 85 / 106),
        ("triad", 2**26, 45, None, 45 / (31 * 3 / 2)),
        ("copy", 2**26, 45, None, 45 / (31 * 1.8)),
    ],
)
def test_reads_are_held_against_the_read_roof_of_their_level(
    close_levels, kernel, length, rate, level, expected
):
    report = judge(
        device=close_levels, kernel=kernel, shape=length, dtype="fp32", rate=f"{rate}GB/s"
    )
    (result,) = report.to_json()["results"]
    assert (result["level"], result["fraction_of_bound"]) == (level, pytest.approx(expected))
