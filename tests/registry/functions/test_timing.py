"""A speed-up, from `time_interleaved` to a claim."""

import itertools

import pytest

from bookkit import files
from bookkit.errors import ClaimError, InputError
from bookkit.measure import Case, read_timing_file, time_interleaved
from bookkit.registry import Draft, Registry
from bookkit.registry.functions.timing import speedup

RATIOS = [2.0, 2.4, 1.9, 2.1, 2.2, 1.8, 2.3, 9.0, 2.05]


def interleaved(ratios=RATIOS):
    """A run on a made-up clock, on a machine that grows slower from round to round."""
    now = [0.0]
    slowness = [2.0**number for number in range(len(ratios))]

    def case(costs):
        remaining = itertools.cycle(costs)
        return Case(lambda: now.append(now[-1] + next(remaining)), inner_loops=1, warmup_calls=0)

    cases = {
        "old": case(a * b for a, b in zip(ratios, slowness, strict=True)),
        "new": case(slowness),
    }
    with pytest.warns(UserWarning):
        return time_interleaved(cases, repetitions=len(ratios), clock=lambda: now[-1])


@pytest.fixture
def project(tmp_path):
    interleaved().save(tmp_path / "measurements/run.json", command="make run")
    names = {"baseline": "old", "candidate": "new"}
    inputs = {key: {"value": name, "role": "definition"} for key, name in names.items()}
    claim = {"format_version": 1, "id": "c01-gain-001", "kind": "measurement", "statement": "Gain."}
    claim |= {
        "function": "timing.speedup",
        "inputs": inputs | {"run": {"file": "measurements/run.json"}},
    }
    files.write_json(tmp_path / "claims/c01-gain-001.json", claim)
    files.write_json(tmp_path / "claims/lock.json", {"format_version": 1, "claims": {}})
    Draft(tmp_path).save()
    return tmp_path


def test_the_ratio_is_taken_within_rounds_and_has_its_interval(project):
    claim = Registry(project).verify("c01-gain-001")
    # Of nine ratios, the second and the eighth enclose the median with probability 0.96.
    found = [claim.value(name) for name in ("low_speedup", "speedup", "high_speedup")]
    assert found == pytest.approx([1.9, 2.1, 2.4])
    assert (claim.text("speedup"), claim.text("verdict")) == ("2.10×", "faster")
    assert (claim["command"], claim["measurement_contract"]["repetitions"]) == ("make run", 9)


@pytest.mark.parametrize(
    ("scale", "verdict"), [(1 / 2.1, "inconclusive"), (1 / 2.5, "slower"), (1 / 1.85, "faster")]
)
def test_the_verdict_follows_the_interval(scale, verdict):
    run = interleaved([ratio * scale for ratio in RATIOS]).to_json()
    assert speedup(run, "old", "new")["verdict"] == verdict


def test_series_that_cannot_be_paired_are_refused():
    run = interleaved().to_json()
    for names, words in ((("old", "mine"), "it has old, new"), (("old", "old"), "one series")):
        with pytest.raises(InputError, match=words):
            speedup(run, *names)
    with pytest.raises(InputError, match="too few"):
        speedup(interleaved(RATIOS[:5]).to_json(), "old", "new")
    run["series"]["new"]["rounds"] = "others"
    with pytest.raises(InputError, match="same rounds"):
        speedup(run, "old", "new", interleaved=True)
    for series in run["series"].values():
        del series["rounds"]
    with pytest.raises(InputError, match="same rounds"):
        speedup(run, "old", "new")
    assert speedup(run, "old", "new", interleaved=True)["speedup"] == pytest.approx(2.1)


def test_a_draft_is_replaced_and_a_published_run_is_not(project):
    path = project / "measurements/run.json"
    interleaved(RATIOS[:7]).save(path)
    with pytest.raises(ClaimError, match="altered"):
        Registry(project).verify("c01-gain-001")
    Draft(project).save()
    Registry(project).lock()
    with pytest.raises(InputError, match="bookkit supersede c01-gain-001 --run") as refusal:
        interleaved().save(path)
    (spare,) = set(path.parent.iterdir()) - {path}
    assert str(spare) in str(refusal.value)
    assert len(read_timing_file(spare)["series"]["old"]["samples"]) == 9
    assert Registry(project).verify("c01-gain-001").value("round_count") == 7


def test_a_file_of_another_kind_is_left_and_the_run_is_kept(tmp_path):
    (tmp_path / "thesis.json").write_text("{}")
    with pytest.raises(InputError, match="The new run is in"):
        interleaved().save(tmp_path / "thesis.json")
    assert ((tmp_path / "thesis.json").read_text(), len(list(tmp_path.iterdir()))) == ("{}", 2)
