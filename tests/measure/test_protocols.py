import needs
import pytest
from counted_work import recount

from bookkit.errors import InputError
from bookkit.files import read_json
from bookkit.home import packaged_book
from bookkit.measure import (
    Run,
    protocol_names,
    read_timing_file,
    run_protocol,
    write_timing_file,
)
from bookkit.measure.protocols import roofs
from bookkit.measure.run import load_protocol

# These record enough of what they time for its work or its traffic to be counted again.
COUNTED = """accumulators asynchronous-queue copy-and-product fixed-costs fusion intensity-sweep
matmul-ladder matmul-sizes matmul-waits memory-requests memory-state noise oversubscription
peak-factors process-startup recompute roofs row-pitch thread-scaling tile-shape working-set"""
OPTIONAL_MODULES = {"all-reduce": "torch", "decoding": "transformers", "profiled-encoder": "torch"}
PINNED = sorted(packaged_book().root.glob("measurements/*.json"))


def check_counts(run):
    """Hold each count that a rule covers, and return how many that is."""
    checked = 0
    for name, series in run["series"].items():
        recorded = series.get("parameters", {})
        for amount, count in recount(run["protocol"], name, recorded).items():
            # A stream's arrays are cut to whole blocks, which a small triad's three feel most.
            slack = 0.1 if str(recorded.get("kernel")).startswith("triad") else 1e-5
            assert recorded[amount] == pytest.approx(count, rel=slack), (name, amount)
            checked += 1
    return checked


# The GPU protocols need PyTorch, and have tests of their own.
@pytest.mark.parametrize("name", [name for name in protocol_names() if "gpu" not in name])
def test_every_protocol_has_a_quick_form_that_gives_a_timing_file(name, tmp_path, monkeypatch):
    # This shortens the sweep. The manual's `bookkit measure --quick` runs all of it.
    monkeypatch.setattr(roofs, "available_memory", lambda: 64 * 2**20)
    assert load_protocol(name).__doc__
    if name in OPTIONAL_MODULES:
        needs.module(OPTIONAL_MODULES[name])
    write_timing_file(tmp_path / "run.json", run_protocol(name, quick=True))
    run = read_timing_file(tmp_path / "run.json")
    assert run["protocol"] == name
    assert check_counts(run) or name not in COUNTED.split()


def test_the_pinned_runs_count_their_work_and_traffic_rightly():
    runs = (run for run in map(read_json, PINNED) if run["kind"] == "timing")
    assert sum(map(check_counts, runs)) > 500


def test_a_mistyped_protocol_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean roofs"):
        run_protocol("rofs")


def test_the_contract_tells_series_apart_when_they_were_treated_differently():
    run = Run("none")
    run.record("cold", [1, 2], warmup="none")
    run.record("warm", [1, 2, 3], warmup="one call")
    run.note("cc 1.0")
    contract = run.document("mixed", "a command")["measurement_contract"]
    assert contract["repetitions"] == {"cold": 2, "warm": 3}
    assert contract["warmup"] == "cold: none; warm: one call"
    assert contract["stack"].endswith("; cc 1.0")


@pytest.mark.parametrize("name", ["taken", "0.5", ""])
def test_a_series_name_must_be_new_and_fit_for_a_claim(name):
    run = Run("none")
    run.record("taken", [1], warmup="none")
    with pytest.raises(InputError, match="cannot name a series"):
        run.time(name, int)


def test_a_protocol_that_would_not_fit_in_memory_is_refused():
    with pytest.raises(InputError, match="--quick"):
        Run("none").needs_memory(2**60)
