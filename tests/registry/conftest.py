import json
import sys

import pytest

from bookkit import files
from bookkit.registry import Draft, Registry

CONTRACT = {
    "device": "a test device",
    "stack": "a test stack",
    "warmup": "one call",
    "repetitions": 3,
    "statistic": "median elapsed time",
    "traffic_boundary": "DRAM",
}


FUNCTIONS = """
import statistics

from bookkit.registry import claim_function


@claim_function()
def median(run):
    return {"median_seconds": statistics.median(run["series"]["copy"]["samples"])}


@claim_function()
def share(size, time, roof):
    return {"rate_byte_per_second": size / time, "roof_fraction": size / time / roof, "fast": "no"}


@claim_function()
def echo(time):
    return {"some_seconds": time}
"""


class SmallBook:
    """A measurement, a model that rests on it and on the catalogue, and an artifact."""

    def __init__(self, root):
        self.root = root
        files.write_text(root / "_config.yml", "bookkit: {code: analysis}")
        files.write_text(root / "analysis/claims/test.py", FUNCTIONS)
        files.write_json(root / "claims/lock.json", {"format_version": 1, "claims": {}})
        run = {
            "format_version": 1,
            "kind": "timing",
            "protocol": "test",
            "date": "2026-01-01",
            "machine": {},
            "command": "bookkit measure --protocol test",
            "measurement_contract": CONTRACT,
            "series": {"copy": {"samples": [0.003, 0.001, 0.002]}},
        }
        files.write_json(root / "measurements/run.json", run)
        self.add("c01-run-001", "measurement", "test.median", run={"file": "measurements/run.json"})
        self.add_model("c01-share-001")
        self.add(
            "c01-post-001",
            "artifact",
            "published.figures",
            {
                "sources": [{"title": "A post", "cite": "post"}],
                "measurement_contract": dict.fromkeys(CONTRACT),
            },
            time={"value": {"512": 13.04}, "unit": "µs", "role": "published"},
        )
        self.refresh()

    @property
    def registry(self):
        return Registry(self.root)

    def refresh(self, ids=None):
        draft = Draft(self.root, ids)
        draft.save()
        return draft.changes

    def path(self, name):
        return self.root / (name if "/" in name else f"claims/{name}.json")

    def change_code(self, old, new):
        """Edit the claim functions, as a new process would find them."""
        assert old in FUNCTIONS
        self.path("analysis/claims/test.py").write_text(FUNCTIONS.replace(old, new))
        del sys.modules["analysis.claims.test"]

    def add(self, claim_id, kind, function, more=None, **inputs):
        claim = {"format_version": 1, "id": claim_id, "kind": kind, "statement": "[red]A claim."}
        claim |= {"function": function, "inputs": inputs, **(more or {})}
        files.write_json(self.path(claim_id), claim)

    def add_model(self, claim_id, time="claim:c01-run-001#median_seconds", **more):
        self.add(
            claim_id,
            "model",
            "test.share",
            {"assumptions": ["None."], "traffic_boundary": "DRAM", **more},
            size={"value": 1, "unit": "GB", "role": "supposed"},
            time={"ref": time},
            roof={"ref": "device:gh200-gpu#memory_bandwidth"},
        )

    def edit(self, name, path, value):
        """Set the value at a dotted path; `...` deletes it."""
        stored = parent = json.loads(self.path(name).read_text())
        *above, last = (int(key) if key in "012" else key for key in path.split("."))
        for key in above:
            parent = parent[key]
        if value is ...:
            del parent[last]
        else:
            parent[last] = value
        self.path(name).write_text(json.dumps(stored))


@pytest.fixture
def book(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.chdir(tmp_path)
    return SmallBook(tmp_path)
